package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/browser"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// amdahl returns a run with 90 s of work that the threads share, and a setup that one thread does alone.
func amdahl(threads int, setup float64) madeup.Run {
	shared := 90 / float64(threads)
	return madeup.Run{
		Label: fmt.Sprint("t", threads), Processes: 1, Threads: threads, Wall: setup + shared,
		Functions: []madeup.Function{
			{Name: "work", File: "work.c", Times: madeup.Even(threads, shared)},
			{Name: "setup", File: "setup.c", Times: []float64{setup}},
		},
	}
}

// scalingReports returns a report for each number of threads from 1 to n.
func scalingReports(n int) map[string]madeup.Experiment {
	reports := map[string]madeup.Experiment{}
	for threads := 1; threads <= n; threads++ {
		reports[fmt.Sprint("n", threads)] = madeup.Experiment{App: "sweep", Runs: []madeup.Run{amdahl(threads, 10)}}
	}
	return reports
}

// openScaling opens the view that has the scaling.
func openScaling(t *testing.T, html []byte) *browser.Page {
	t.Helper()
	p := browser.Open(t, html)
	p.Click("#applications a")
	return p
}

func TestTenScalingReportsMakeOneCurve(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, scalingReports(10))
	p := openScaling(t, s.page(nil))

	wantTexts(t, p.Texts(".scaling h2"), "Strong scaling to 10 workers")
	wantAll(t, p.Texts(".points tbody tr")[0], "1 worker (baseline)")
	s.wantFigures(p, ".points", "Speed-up (×)", "SELECT 100 / (10 + 90 / n) FROM range(1, 11) t(n)")
	for heading, column := range map[string]string{
		"Speed-up (×)": "speedup", "Efficiency (%)": "100 * efficiency", "Wall time (s)": "wall_s",
		"Lost in all (s)": "lost_s", "To idle workers (s)": "serial_s",
	} {
		s.wantFigures(p, ".points", heading, "SELECT "+column+" FROM scaling()")
	}
	wantTexts(t, p.Texts(".blame td"), "setup", "9", "one thread runs it", "setup.c:1-999")
	s.wantFigures(p, ".blame", "Lost (s)", "SELECT max(lost_s) FROM function_scaling() WHERE workers = 10")

	if n := browser.Evaluate[int](p, `document.querySelectorAll(".scaling .chart circle").length`); n != 10 {
		t.Errorf("the curve has %d points", n)
	}

	const isBeside = `document.querySelector(".blame").getBoundingClientRect().left
		>= document.querySelector(".scaling .chart").getBoundingClientRect().right`
	if !browser.Evaluate[bool](p, isBeside) {
		t.Error("the code to blame is not beside the curve")
	}
	wantNoOverflow(t, p)
	p.Resize(390)
	if browser.Evaluate[bool](p, isBeside) {
		t.Error("the code to blame is not under the curve")
	}

	// Whichever run is diagnosed, the curve is whole.
	for _, params := range []engine.Params{{"run": "t4"}, {"report": "n4"}} {
		html := string(s.page(params))
		wantAll(t, html, "Strong scaling to 10 workers", "1 worker (baseline)", ">7 workers<", "blame at 4 workers")
	}
}

func TestALongCurveKeepsEveryPointAndItsBaseline(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, scalingReports(53))
	p := openScaling(t, s.page(engine.Params{"mode": "weak"}))
	wantTexts(t, p.Texts(".scaling h2"), "Weak scaling to 53 workers")
	s.wantFigures(p, ".points", "Speed-up (×)",
		"SELECT speedup FROM scaling(mode := 'weak') WHERE workers < 50 OR workers = 53")
	wantAll(t, p.Text(), "left out of this table: 3.")
	drawn := browser.Evaluate[string](p, `document.querySelector(".scaling .chart svg").ariaLabel`)
	wantAll(t, drawn, "53 points", "first 1 at 1")
}

func TestAnotherBuildIsNotBlamedForScaling(t *testing.T) {
	t.Parallel()
	reports := scalingReports(3)
	for name, e := range reports {
		e.Flags = "GNU C17 13.2.0 -O3"
		reports[name] = e
	}
	reports["debug"] = madeup.Experiment{App: "sweep", Flags: "GNU C17 13.2.0 -O0", Runs: []madeup.Run{amdahl(8, 70)}}
	html := string(storeExperiments(t, reports).page(nil))
	wantAll(t, html, "blame at 3 workers", ">8 workers<", "Its build is not that of the baseline.")
}

func TestEachSeriesOfAnApplicationIsShown(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, map[string]madeup.Experiment{
		"good": {App: "sweep", Runs: []madeup.Run{amdahl(1, 2), amdahl(2, 2), amdahl(4, 2)}},
		"poor": {App: "sweep", Runs: []madeup.Run{amdahl(2, 40), amdahl(8, 40)}},
	})
	p := openScaling(t, s.page(nil))
	wantTexts(t, p.Texts(".scaling h2"), "Strong scaling to 8 workers", "Strong scaling to 4 workers")
	s.wantFigures(p, ".blame", "Lost (s)", "SELECT unnest([40 - 40 / 4, 2 - 2 / 4])")
	if html := string(s.page(engine.Params{"report": "good"})); strings.Contains(html, "scaling to 8 workers") {
		t.Error("the page of one report has the series of another")
	}
}

func TestCodeThatExplainsLittleOfTheLossIsSaidTo(t *testing.T) {
	t.Parallel()
	// Ideally four threads take 25 s. The setup loses 7.5 s, and 20 s more pass without samples.
	stalled := amdahl(4, 10)
	stalled.Wall += 20
	runs := []madeup.Run{amdahl(1, 10), stalled}
	s := storeExperiments(t, map[string]madeup.Experiment{"n": {App: "sweep", Runs: runs}})
	wantAll(t, string(s.page(nil)), "These explain less than half of the 27.5 s that the run loses.")
}

func TestAnOlderVersionHasItsOwnCurve(t *testing.T) {
	t.Parallel()
	sweep := func(threads int) string {
		e := madeup.Experiment{App: "sweep", Runs: []madeup.Run{amdahl(1, 10), amdahl(threads, 10)}}
		return "n=" + fixture.Write(t, e.Directory())
	}
	s := storeInputs(t, sweep(4))
	if _, err := s.db.Load(t.Context(), engine.LoadOptions{}, sweep(8)); err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(s.page(engine.Params{"report": "n@1"})), "scaling to 4 workers")
	wantAll(t, string(s.page(nil)), "scaling to 8 workers")
}
