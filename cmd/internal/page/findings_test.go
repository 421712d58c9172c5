package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/browser"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// findingsOf loads experiments under their names, and returns their page.
func findingsOf(t *testing.T, experiments map[string]madeup.Experiment, options page.Options) []byte {
	t.Helper()
	files := madeup.Files{}
	for name, e := range experiments {
		for path, content := range e.Directory() {
			files[name+"/"+path] = content
		}
	}
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Load(t.Context(), engine.LoadOptions{}, fixture.Write(t, files)); err != nil {
		t.Fatal(err)
	}
	html, err := page.Findings(t.Context(), db, options)
	if err != nil {
		t.Fatal(err)
	}
	return html
}

// partlySerial returns a run of 100 s on four threads, of which one runs a function alone for some seconds.
// Shared among all, that would save three quarters of them.
func partlySerial(app, function string, seconds float64) madeup.Experiment {
	return madeup.Experiment{App: app, Runs: []madeup.Run{{
		Label: "r", Processes: 1, Threads: 4, Wall: 100,
		Functions: []madeup.Function{
			{Name: "work", File: "a.c", Times: madeup.Even(4, 100-seconds)},
			{Name: function, File: "a.c", Times: []float64{seconds}},
		},
	}}}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.1500s", part, text)
		}
	}
}

func TestFiftyOneApplications(t *testing.T) {
	t.Parallel()
	experiments := map[string]madeup.Experiment{}
	for i := range 51 {
		experiments[fmt.Sprint("report", i)] = partlySerial(fmt.Sprintf("app%02d", i), fmt.Sprint("setup", i), float64(10+i))
	}
	experiments["second"] = partlySerial("app50", "older", 20)
	p := browser.Open(t, findingsOf(t, experiments, page.Options{Failures: []string{"broken.csv:3: no number"}}))

	lines := p.Texts("#applications > li")
	if len(lines) != 51 || len(p.Texts("#applications .bar")) != 51 {
		t.Fatalf("there are %d lines", len(lines))
	}
	wantAll(t, lines[0], "app50", "45%", "setup50", "1 other run")
	wantAll(t, lines[50], "app00", "7.5%")
	wantAll(t, p.Text(), "51 applications in 52 reports", "broken.csv:3")

	p.Click("#filter")
	p.Type("SECOND")
	wantAll(t, strings.Join(p.Texts("#applications a, #filter-count"), "|"), "1 of 51 match|app50")

	// The keyboard leads to the application, and from there to its other run.
	p.Type("\t\r")
	wantAll(t, p.Text(), "60.0 s (60%)", "At most 45.0 s (45%) to gain", "Idle workers 45.0 s", "broken.csv:3")
	if shown := p.Texts("h1"); !slices.Equal(shown, []string{"app50"}) {
		t.Errorf("the headings are %q", shown)
	}
	p.Click(".lines a")
	wantAll(t, p.Text(), "second: 4 workers", "At most 15.0 s (15%) to gain")
	p.Click("#home")
	wantAll(t, p.Text(), "Most to gain first")

	p.Emulate("screen", "dark")
	if color := browser.Evaluate[string](p, `getComputedStyle(document.body).backgroundColor`); color != "rgb(20, 24, 31)" {
		t.Errorf("a dark page is %s", color)
	}
	// A4 is 688 pixels wide within the margins. On paper, the views follow the first, in dark on light.
	browser.Evaluate[bool](p, `dispatchEvent(new Event("beforeprint"))`)
	p.Emulate("print", "dark")
	p.Resize(688)
	// The filter has left one application, with two runs.
	const printed = `[getComputedStyle(document.body).backgroundColor, document.documentElement.scrollWidth,
		[...document.querySelectorAll("h1")].filter(h => h.checkVisibility()).length].join()`
	if got := browser.Evaluate[string](p, printed); got != "rgb(255, 255, 255),688,3" {
		t.Errorf("on paper, the colour, the width and the views are %s", got)
	}
}

func TestLongAndHostileNames(t *testing.T) {
	t.Parallel()
	const hostile = `</script><img src=x onerror="window.ran=1"><!--`
	long := "solve(" + strings.Repeat("argument,", 32) + "last_one)"
	experiments := map[string]madeup.Experiment{
		"a": partlySerial(strings.Repeat("A", 300), long, 50),
		"b": partlySerial("b", hostile, 40),
		"c": partlySerial("c", "assemble(std::vector<dou...", 30),
	}
	p := browser.Open(t, findingsOf(t, experiments, page.Options{Failures: []string{hostile}}))
	for _, width := range []int64{1280, 390} {
		p.Resize(width)
		for _, link := range []string{"#run-3", "#run-2", "#run-1"} {
			p.Click("#home")
			overflows := p.Overflows()
			p.Click(`a[href="` + link + `"]`)
			if overflows = append(overflows, p.Overflows()...); len(overflows) > 0 {
				t.Errorf("at %d pixels, these overflow in or before %s: %q", width, link, overflows)
			}
			if link == "#run-3" {
				wantAll(t, p.Text(), "the report cuts this name short")
			}
		}
	}
	if strings.Contains(p.Texts(".costs")[0], "last_one") {
		t.Error("the whole name is shown unasked")
	}
	p.Click(".costs .name")
	wantAll(t, p.Texts(".costs")[0], long)
	p.Click(".costs .name")
	browser.Evaluate[bool](p, `document.getElementById("whole-names").focus() ?? true`)
	p.Type(" ")
	wantAll(t, p.Texts(".costs")[0], long)

	p.Click("#home")
	wantAll(t, p.Text(), hostile)
	if browser.Evaluate[bool](p, `window.ran === 1 || document.querySelector("img") !== null`) {
		t.Error("a name became markup")
	}
}

func TestEachSideOfAComparisonIsShown(t *testing.T) {
	t.Parallel()
	both := partlySerial("app", "before", 40)
	both.Runs = append(both.Runs, partlySerial("app", "after", 20).Runs...)
	both.Runs[0].Label = "gcc"
	both.Runs[1].Label = "clang"
	html := string(findingsOf(t, map[string]madeup.Experiment{"builds": both}, page.Options{}))
	wantAll(t, html, "run gcc", "<b>before</b>", "run clang", "<b>after</b>")
}

func TestTheRunFilterChoosesTheFindings(t *testing.T) {
	t.Parallel()
	solver := map[string]madeup.Experiment{"solver": madeup.Solver()}
	html := string(findingsOf(t, solver, page.Options{Params: engine.Params{"RUN": "t1", "mode": "weak"}}))
	wantAll(t, html, "run t1: 1 worker, 100", "The code to blame at 4 workers")
	if strings.Contains(html, "run t4") {
		t.Error("the page diagnoses the other run")
	}
}

func TestTopCountsWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	three := map[string]madeup.Experiment{
		"a": partlySerial("a", "f", 10), "b": partlySerial("b", "g", 30), "c": partlySerial("c", "h", 20),
	}
	wantAll(t, string(findingsOf(t, three, page.Options{Params: engine.Params{"top": "1"}})), "<b>g</b>", "leaves out: 2.")
}

func TestDifferentBuildsDoNotScale(t *testing.T) {
	t.Parallel()
	one := madeup.Solver()
	one.Runs = one.Runs[:1]
	four := madeup.Solver()
	four.Runs = four.Runs[1:]
	for flags, scales := range map[string]bool{one.Flags: true, "GNU C17 13.2.0 -O0": false} {
		four.Flags = flags
		html := string(findingsOf(t, map[string]madeup.Experiment{"one": one, "four": four}, page.Options{}))
		if strings.Contains(html, "The code to blame") != scales {
			t.Errorf("with %s, the page blames code: %t", flags, !scales)
		}
	}
}

func TestDoubtsHaveWhatTheCheckFinds(t *testing.T) {
	t.Parallel()
	e := partlySerial("app", "setup", 50)
	e.Runs[0].Wall = 20
	wantAll(t, string(findingsOf(t, map[string]madeup.Experiment{"a": e}, page.Options{})),
		"<h2>Doubts</h2>", "The figures contradict each other")
}
