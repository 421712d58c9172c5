// Package browser lets tests use a page as a reader does, in Chromium.
package browser

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Page is a tab with a page in it.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open shows a page at a width of 1,280 pixels. It skips the test if Chromium is not installed.
// The test fails if the page makes a request, or if its script throws an error or is refused.
func Open(t testing.TB, html []byte) *Page {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			requests.Add(1)
		}
		_, _ = w.Write(html) // The test sees it if the page does not arrive.
	}))
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		faults := Evaluate[[]string](p, `faults.concat(performance.getEntriesByType("resource").map(r => r.name))`)
		if len(faults) > 0 || requests.Load() > 0 {
			t.Errorf("the page made %d requests, and has the faults %q", requests.Load(), faults)
		}
		closeTab()
		stop()
		cancel()
		server.Close()
	})
	p.watchForFaults()
	p.Resize(1280)
	p.must(chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	return p
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Evaluate returns the value of an expression in the page.
func Evaluate[T any](p *Page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	p.must(err)
	return value
}
