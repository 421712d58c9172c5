package page_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/browser"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

// markedUpKernel is a long name that would be an element, if a page took it for markup.
var markedUpKernel = "kernel<img src=x>(" + strings.Repeat("argument, ", 28) + "int)"

// kernelRun takes 10 s besides its kernel and its helper. All but 1 s of the kernel are in a loop.
func kernelRun(label string, threads int, kernel, helper float64) madeup.Run {
	loop := madeup.Loop{ID: 1, First: 10, Last: 20, Times: madeup.Even(threads, kernel-1)}
	return madeup.Run{
		Label: label, Config: fmt.Sprint("threads", threads), Processes: 1, Threads: threads, Wall: kernel + helper + 10,
		Functions: []madeup.Function{
			{Name: markedUpKernel, File: "k.c", Times: madeup.Even(threads, 1), Loops: []madeup.Loop{loop}},
			{Name: "helper", File: "h.c", Times: madeup.Even(threads, helper)},
			{Name: "setup", File: "s.c", Times: madeup.Even(threads, 10)},
		},
	}
}

// savedBuild returns the argument that loads some runs under a name, which is also their compiler flag.
func savedBuild(t *testing.T, name string, runs ...madeup.Run) string {
	e := madeup.Experiment{App: "app", Flags: "GNU C17 13.2.0 -f" + name, Runs: runs}
	return name + "=" + fixture.Write(t, e.Directory())
}

func withBuilds(t *testing.T, builds ...string) *engine.DB {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Load(t.Context(), engine.LoadOptions{}, builds...); err != nil {
		t.Fatal(err)
	}
	return db
}

// openDiff shows the page of the reports old and new, with a gate at 5%.
func openDiff(t *testing.T, db *engine.DB) *browser.Page {
	t.Helper()
	c, err := db.Diff(t.Context(), engine.LoadOptions{}, "old", "new")
	if err != nil {
		t.Fatal(err)
	}
	gate, err := c.Judge(engine.Limits{Run: sql.NullFloat64{Float64: 5, Valid: true}})
	if err != nil {
		t.Fatal(err)
	}
	html, err := page.Diff(t.Context(), db, c, page.DiffOptions{Gate: &gate, Limit: page.RowLimit{Hint: "HINT"}})
	if err != nil {
		t.Fatal(err)
	}
	return browser.Open(t, html)
}

func wantShown(t *testing.T, p *browser.Page, selector string, want ...string) {
	t.Helper()
	if got := p.Texts(selector); !slices.Equal(want, got) {
		t.Errorf("%s:\n%s", selector, cmp.Diff(want, got))
	}
}

func wantSaid(t *testing.T, p *browser.Page, phrases ...string) {
	t.Helper()
	text := p.Text()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in\n%.3000s", phrase, text)
		}
	}
}

func wantAllInView(t *testing.T, p *browser.Page) {
	t.Helper()
	for _, width := range []int64{390, 1000, 1200, 1280} {
		p.Resize(width)
		if overflows := p.Overflows(); len(overflows) > 0 {
			t.Errorf("at %d pixels these overflow: %.500q", width, overflows)
		}
	}
	const widthOfA4 = 688
	p.Emulate("print", "light")
	p.Resize(widthOfA4)
	if overflows := p.Overflows(); len(overflows) > 0 {
		t.Errorf("on paper these overflow: %.500q", overflows)
	}
	p.Emulate("screen", "light")
	p.Resize(1280)
	wantShown(t, p, "img")
}

func TestPageOfADiff(t *testing.T) {
	// The median repeat of the new report is its last.
	repeats := []madeup.Run{kernelRun("slow", 1, 41, 1), kernelRun("fast", 1, 39, 1), kernelRun("middle", 1, 40, 1)}
	p := openDiff(t, withBuilds(t, savedBuild(t, "old", kernelRun("only", 1, 20, 10)), savedBuild(t, "new", repeats...)))

	wantShown(t, p, "h1.worse", "Slower: old → new, 40.0 s → 51.0 s (+27.5%, 1 and 3 repeats)")
	wantShown(t, p, ".gate.fails h2", "The gate fails.")
	wantShown(t, p, ".causes b.worse", "+20.0 s", "+20.0 s")
	wantShown(t, p, ".causes b.better", "-9.00 s")
	wantShown(t, p, ".causes .part > :first-child", "loop 1 at k.c:10-20")
	bars := browser.Evaluate[[]string](p, `[...document.querySelectorAll(".causes i")].map(bar => bar.style.width)`)
	if want := []string{"100%", "100%", "45%"}; !slices.Equal(bars, want) {
		t.Errorf("the bars are %q, want %q", bars, want)
	}
	wantSaid(t, p, "The other way:", "about all of the run's +11.0 s", "-fnew", "only (old) and middle (new)")

	wantSaid(t, p, "coloured by change", "(51 s) of the run; it was 100% (40 s)")

	const functions = "[data-kind=function] "
	wantShown(t, p, functions+"tbody tr:first-child :is(.main, .number)", "+20", "+100.0", "20", "40")
	wantShown(t, p, functions+".note", "Not shown: 1 row within noise; HINT.")
	p.Click(functions + "th.subject")
	wantShown(t, p, functions+"td.main", "-9", "+20")
	p.Click(".causes .name")
	wantShown(t, p, ".causes .whole", markedUpKernel)
	wantAllInView(t, p)
}

func TestEachPairOfADiffHasAView(t *testing.T) {
	p := openDiff(t, withBuilds(t,
		savedBuild(t, "old", kernelRun("t1", 1, 20, 10), kernelRun("t2", 2, 20, 10), kernelRun("t4", 4, 5, 5)),
		savedBuild(t, "new", kernelRun("t1", 1, 10, 10), kernelRun("t2", 2, 50, 10))))

	wantShown(t, p, "h1", "Of 3 configurations: 1 slower, 1 faster, 1 only in the old report")
	wantAllInView(t, p)
	p.Click(".pairs .better a")
	wantShown(t, p, "h1", "Faster: t1, 40.0 s → 30.0 s (-25.0%)")
	wantShown(t, p, "[data-kind=loop] td.main", "-10")
	p.Click("nav a")
	p.Click(".pairs li:first-child a")
	wantShown(t, p, "[data-kind=loop] td.main", "+30")
	wantAllInView(t, p)
	p.Click("#home")
	p.Click(".pairs li:last-child a")
	wantSaid(t, p, "Only in the old report: t4, 20.0 s", "no code to compare")
}

func TestPageOfSeveralBuilds(t *testing.T) {
	// The kernel of build n takes 110 - 2n seconds, so the last is the best.
	var names, builds []string
	for n := range 50 {
		names = append(names, fmt.Sprint("b", n))
		builds = append(builds, savedBuild(t, names[n], kernelRun("run", 1, float64(110-2*n), 5)))
	}
	db := withBuilds(t, builds...)
	drawn := map[int][]string{
		2:  {"b48"},
		9:  {"b48", "b47", "b46", "b45", "b44", "b43", "b42", "b41"},
		15: {"b48", "b47", "b46", "b45", "b38", "b37", "b36", "b35"},
		50: {"b48", "b47", "b46", "b45", "b3", "b2", "b1", "b0"},
	}
	for sides, links := range drawn {
		t.Run(fmt.Sprint(sides), func(t *testing.T) {
			m, err := db.Compare(t.Context(), engine.LoadOptions{}, names[50-sides:]...)
			if err != nil {
				t.Fatal(err)
			}
			html, err := page.Compare(t.Context(), db, m, page.RowLimit{Hint: "HINT"})
			if err != nil {
				t.Fatal(err)
			}
			p := browser.Open(t, html)
			wantShown(t, p, "#top h1", "The best is b49")
			wantSaid(t, p, "b49 is fastest, at 27 s", "-fb48", "HINT shows all")
			wantShown(t, p, ".sides a", links...)
			if isSaid := strings.Contains(p.Text(), "have none (41 of them)"); isSaid != (sides == 50) {
				t.Errorf("that 41 sides have no graph is said: %v", isSaid)
			}
			wantShown(t, p, ".matrix .best[data-label=b49]", "27*", "12*", "11*")
			wantShown(t, p, ".matrix [data-label=b48]", "29", "+7.4%", "14", "13", "5~", "10~")
			wantAllInView(t, p)
			p.Click(".sides a")
			wantSaid(t, p, "b48 against b49", "The old run is b49 at 27 s, and the new one is b48 at 29 s.")
			wantSaid(t, p, "(29 s) of the run; it was 100% (27 s)")
			wantAllInView(t, p)
		})
	}
}

func TestSidesWithinNoiseShareTheFirstPlace(t *testing.T) {
	db := withBuilds(t, savedBuild(t, "a", kernelRun("run", 1, 30.1, 5)), savedBuild(t, "b", kernelRun("run", 1, 30, 5)),
		savedBuild(t, "c", kernelRun("run", 1, 60, 5)))
	m, err := db.Compare(t.Context(), engine.LoadOptions{}, "a", "b", "c")
	if err != nil {
		t.Fatal(err)
	}
	html, err := page.Compare(t.Context(), db, m, page.RowLimit{})
	if err != nil || !strings.Contains(string(html), "2 of 3 sides share the first place") {
		t.Errorf("the headline names no tie: %v", err)
	}
}

func TestPagesOfComparisonsMaskStoredLabels(t *testing.T) {
	ctx := t.Context()
	db := withBuilds(t, savedBuild(t, "old", kernelRun("x", 1, 20, 5), kernelRun("y", 1, 21, 5)),
		savedBuild(t, "new", kernelRun("x", 1, 40, 5), kernelRun("y", 1, 41, 5)))
	for _, table := range schema.Tables[1:] {
		if _, err := db.Strings(ctx, "UPDATE "+table.Name+" SET run = run || ' API_TOKEN=hunter2'; SELECT 1"); err != nil {
			t.Fatal(err)
		}
	}
	wantMasked := func(html []byte, err error) {
		t.Helper()
		text := string(html)
		if err != nil || strings.Contains(text, "hunter2") || !strings.Contains(text, "x API_TOKEN=") {
			t.Errorf("the label of the median repeat is missing, or not masked: %v", err)
		}
	}
	c, err := db.Diff(ctx, engine.LoadOptions{}, "old", "new")
	if err != nil {
		t.Fatal(err)
	}
	wantMasked(page.Diff(ctx, db, c, page.DiffOptions{}))
	m, err := db.Compare(ctx, engine.LoadOptions{}, "old", "new")
	if err != nil {
		t.Fatal(err)
	}
	wantMasked(page.Compare(ctx, db, m, page.RowLimit{}))
}

func TestLongCountsOfADiffStayInView(t *testing.T) {
	counted := func(name, instructions string) string {
		profile := "# callgrind format\nevents: Ir\nfl=k.c\nfn=kernel\n1 " + instructions + "\n"
		return name + "=" + fixture.Write(t, madeup.Files{"callgrind.out": profile})
	}
	p := openDiff(t, withBuilds(t, counted("old", "100000000000"), counted("new", "300000000000")))
	wantShown(t, p, ".causes b", "+200,000,000,000 instructions")
	wantAllInView(t, p)
}
