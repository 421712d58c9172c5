package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

func browser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); cancel() })
	return ctx
}

func TestPage(t *testing.T) {
	t.Parallel()
	const hostile = `</text><img src=x onerror="window.ran=1"><script>window.ran=1</script>`
	e := madeup.Solver()
	for _, run := range e.Runs {
		run.Functions[1].Name = hostile
	}
	dir := t.TempDir()
	perfql(t, "report", hostile[:28]+"="+fixture.Write(t, e.Directory()), fixture.Tables(), "-o", dir+"/page.html")
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()

	ctx := browser(t)
	if err := chromedp.Do(ctx, chromedp.Navigate(server.URL+"/page.html")); err != nil {
		t.Fatal(err)
	}
	const gains = `[...document.querySelectorAll("#findings tbody tr")].map(r => +r.cells[gain.cellIndex].dataset.value)`
	text := evaluate[string](ctx, t, `document.body.textContent`)
	ran := evaluate[bool](ctx, t, `window.ran === 1 || document.querySelector("img[onerror]") !== null`)
	curves := evaluate[int](ctx, t, `document.querySelectorAll("figure svg, figure img").length`)
	frames := evaluate[int](ctx, t, `document.querySelectorAll(".flame .loop").length`)
	before := evaluate[[]float64](ctx, t, `var gain = [...document.querySelectorAll("#findings th")].find(th => th.textContent === "gain_s"); `+gains)
	after := evaluate[[]float64](ctx, t, `gain.click(); `+gains)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(380, 800)); err != nil {
		t.Fatal(err)
	}
	fits := evaluate[bool](ctx, t, `document.documentElement.scrollWidth <= 380`)
	if !strings.Contains(text, "loop 2 in compute") || !strings.Contains(text, "window.ran") || ran || !fits || curves != 2 || frames == 0 {
		t.Errorf("a name ran: %t; fits a phone: %t; %d curves; %d loops; text: %.400s", ran, fits, curves, frames, text)
	}
	slices.Reverse(before)
	if slices.Reverse(after); slices.IsSorted(before) || !slices.IsSorted(after) {
		t.Errorf("a click turns %v into %v", before, after)
	}
	if urls := evaluate[[]string](ctx, t, `performance.getEntriesByType("resource").map(r => r.name).concat(
		[...document.querySelectorAll("[src], [href]")].map(e => e.getAttribute("src") ?? e.getAttribute("href")))
		.filter(url => !/^(data:|#)/.test(url))`); len(urls) > 0 {
		t.Errorf("the page asks for %q", urls)
	}
}

func evaluate[T any](ctx context.Context, t *testing.T, script string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](script))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestPageMasksStoredLabels(t *testing.T) {
	t.Parallel()
	db, file := t.TempDir()+"/db", t.TempDir()+"/page.html"
	perfql(t, "load", fixture.Write(t, madeup.Solver().Directory()), "--db", db)
	var asAnEarlierReleaseStoredIt string
	for _, table := range schema.Tables[1:] {
		asAnEarlierReleaseStoredIt += "UPDATE " + table.Name + " SET run = 'solve --token hunter' || run;"
	}
	perfql(t, "query", asAnEarlierReleaseStoredIt, "--db", db, "--write")
	perfql(t, "report", "--db", db, "-o", file)
	page := fixture.Read(t, file)
	if strings.Contains(page, "hunter") || !strings.Contains(page, "solve --token") || !strings.Contains(page, "compute.c:20-30") {
		t.Errorf("the page shows a secret, or has lost a run:\n%.3000s", page)
	}
}
