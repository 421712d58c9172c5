package page_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/browser"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// stored is a database from which a test takes both the page and the canned queries' figures.
type stored struct {
	t  *testing.T
	db *engine.DB
}

func storeExperiments(t *testing.T, experiments map[string]madeup.Experiment) stored {
	t.Helper()
	var inputs []string
	for name, e := range experiments {
		inputs = append(inputs, name+"="+fixture.Write(t, e.Directory()))
	}
	return storeInputs(t, inputs...)
}

func storeInputs(t *testing.T, inputs ...string) stored {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Load(t.Context(), engine.LoadOptions{}, inputs...); err != nil {
		t.Fatal(err)
	}
	return stored{t, db}
}

func (s stored) values(sql string) []string {
	s.t.Helper()
	values, err := s.db.Strings(s.t.Context(), sql)
	if err != nil {
		s.t.Fatal(err)
	}
	return values
}

func (s stored) page(params engine.Params) []byte {
	s.t.Helper()
	html, err := page.Findings(s.t.Context(), s.db, page.Options{Params: params})
	if err != nil {
		s.t.Fatal(err)
	}
	return html
}

// wantFigures checks that the cells under a heading show a query's numbers, to the last digit that they have.
func (s stored) wantFigures(p *browser.Page, within, heading, sql string) {
	s.t.Helper()
	shown := cellsUnder(p, within, heading)
	want := s.values(sql)
	if len(shown) != len(want) || len(want) == 0 {
		s.t.Fatalf("%s shows %q, and the query gives %q", heading, shown, want)
	}
	for i := range want {
		got, err := strconv.ParseFloat(strings.ReplaceAll(shown[i], ",", ""), 64)
		exact, _ := strconv.ParseFloat(want[i], 64)
		_, decimals, _ := strings.Cut(shown[i], ".")
		if err != nil || math.Abs(got-exact) > 0.501*math.Pow10(-len(decimals)) {
			s.t.Errorf("%s shows %s in row %d, and the query gives %s", heading, shown[i], i, want[i])
		}
	}
}

func cellsUnder(p *browser.Page, within, heading string) []string {
	return p.Texts(fmt.Sprintf("%s td[data-label=%q]", within, heading))
}

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the texts differ:\n%s", diff)
	}
}

func wantNoOverflow(t *testing.T, p *browser.Page) {
	t.Helper()
	for _, width := range []int64{390, 900, 1280} {
		p.Resize(width)
		if overflows := p.Overflows(); len(overflows) > 0 {
			t.Errorf("at %d pixels, these overflow: %q", width, overflows)
		}
	}
}

// manyWorkers returns a run in which the last thread but two is the slowest, and the fourth the least busy.
func manyWorkers(processes, threads int) madeup.Experiment {
	n := processes * threads
	work := make([]float64, n)
	waiting := make([]float64, n)
	for i := range work {
		work[i] = 50 + float64(i)/float64(n)
	}
	work[n-3] = 90
	work[3] = 10
	for i := range work {
		waiting[i] = 100 - work[i]
	}
	return madeup.Experiment{App: "wide", Runs: []madeup.Run{{
		Label: "r", Processes: processes, Threads: threads, Wall: 100,
		Functions: []madeup.Function{
			{Name: "work", File: "a.c", Times: work},
			{Name: "opal_progress", Module: "libmpi.so.40", Category: "MPI", Times: waiting},
		},
	}}}
}

func TestTheSlowestOf128RanksIsShown(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, map[string]madeup.Experiment{"wide": manyWorkers(128, 3)})
	s.values(`INSERT INTO activity BY NAME SELECT app, report, run, 0 AS from_s, 100 AS to_s, 384 AS active_threads
		FROM runs; SELECT 1`)
	p := browser.Open(t, s.page(nil))

	const ranks = ".balance table:nth-of-type(2)"
	const threads = ".balance table:nth-of-type(3)"
	wantTexts(t, p.Texts(ranks+" td.subject"),
		"rank 127", "rank 126", "rank 125", "rank 124", "rank 123", "rank 122", "rank 0", "rank 1")
	named := p.Texts(threads + " td.subject")
	wantTexts(t, []string{named[0], named[len(named)-1]}, "thread 5381 of rank 127", "thread 5003 of rank 1")
	const ends = ` FROM load_balance() WHERE level = 'rank' AND (rank < 2 OR rank > 121) ORDER BY useful_s DESC`
	s.wantFigures(p, ranks, "Useful time (s)", "SELECT useful_s"+ends)
	s.wantFigures(p, ranks, "In MPI (s)", "SELECT mpi_s"+ends)
	s.wantFigures(p, ranks, "Balance of its threads (%)", "SELECT 100 * load_balance"+ends)
	s.wantFigures(p, ".balance", "Load balance (%)",
		"SELECT 100 * load_balance FROM load_balance() WHERE level = 'run'")
	wantAll(t, p.Text(), "least busy are left out: 120.", "least busy are left out: 376.",
		"All 128 ranks, in their order", "193 of the 384 threads", "mean of 384")

	// The picture of ranks has useful time up to 63.7 s of 100 in its last column, and 36.7 s in its second.
	isUseful := func(rank int, seconds float64) bool {
		return browser.Evaluate[bool](p, fmt.Sprintf(
			`document.querySelector(".strip path[data-part=program]").isPointInFill({x: %d.5, y: 100 - %v})`,
			rank, seconds))
	}
	if !isUseful(127, 62) || isUseful(127, 66) || !isUseful(1, 35) || isUseful(1, 39) {
		t.Error("the picture does not have the useful time of the ranks")
	}

	wantTexts(t, p.Texts(".hotspots td.subject"), "work", "Code in libmpi.so.40, near opal_progress")
	wantTexts(t, p.Texts(".loops, .regions, .scaling"))
	wantNoOverflow(t, p)
}

// manyLoops returns a run with 20 functions whose names have 300 characters. Each has a loop, and one is cold.
func manyLoops() madeup.Experiment {
	run := madeup.Run{Label: "r", Processes: 1, Threads: 2, Wall: 400_000}
	for i := range 20 {
		loop := madeup.Loop{ID: 100 + i, First: 10 + i, Last: 40, Times: madeup.Even(2, 1000*float64(25-i)+0.25)}
		if i == 19 {
			loop.Times = madeup.Even(2, 1)
		}
		if i != 1 {
			loop.Vectorized = 4
			loop.NoScalar = 1.1
			loop.Stride1 = 1
		}
		run.Functions = append(run.Functions, madeup.Function{
			Name: fmt.Sprintf("%s%02d", strings.Repeat("k", 298), i), File: strings.Repeat("f", 60) + ".c",
			Times: madeup.Even(2, 10), Loops: []madeup.Loop{loop},
		})
	}
	return madeup.Experiment{App: "long", Runs: []madeup.Run{run}}
}

func TestTablesOfCodeWithLongNames(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, map[string]madeup.Experiment{"long": manyLoops()})
	s.values(`INSERT INTO regions BY NAME SELECT app, report, run, 'long' AS module, '0x' || i AS address,
		'<b>solve' AS function, '<b>solve' AS short_name, 'r.c' AS file, 7 AS line, 9000 AS time_s, 1000 * i AS sync_s,
		MAP {} AS extra FROM runs, range(7) t(i); SELECT 1`)
	p := browser.Open(t, s.page(nil))

	s.wantFigures(p, ".hotspots", "Time (s)", "SELECT clock_s FROM hotspots() LIMIT 12")
	s.wantFigures(p, ".hotspots", "Of the wall time (%)", "SELECT wall_pct FROM hotspots() LIMIT 12")
	wantTexts(t, cellsUnder(p, ".hotspots", "Where"), s.values("SELECT location FROM hotspots() LIMIT 12")...)
	p.Click("#whole-names")
	wantTexts(t, p.Texts(".hotspots .whole"), s.values("SELECT function FROM hotspots() LIMIT 12")...)
	s.wantFigures(p, ".loops", "Time (s)", "SELECT clock_s FROM hot_loops() LIMIT 15")
	s.wantFigures(p, ".loops", "Most to gain (s)", "SELECT gain_s FROM bottlenecks() LIMIT 14")
	wantTexts(t, cellsUnder(p, ".loops", "Advice"), s.values("SELECT remedy FROM bottlenecks() LIMIT 14")...)
	wantAll(t, p.Texts(".loops tbody tr")[1], "Loop 101", "no static analysis of it")
	s.wantFigures(p, ".regions", "Waiting (s)", "SELECT sync_s FROM imbalance() LIMIT 5")
	s.wantFigures(p, ".regions", "Speed-up if balanced (×)", "SELECT speedup FROM imbalance() LIMIT 5")
	wantAll(t, p.Text(), "cost less are left out: 8.", "4 of them hot, are left out: 5.", "wait less are left out: 2.",
		"<b>solve", "r.c:7, long:0x6")

	const misaligned = `[...document.querySelectorAll("td:not(.prose)")].filter(cell => {
		const heading = cell.closest("table").rows[0].cells[cell.cellIndex].getBoundingClientRect();
		const box = cell.getBoundingClientRect();
		return Math.abs(box.left - heading.left) + Math.abs(box.right - heading.right) > 1;
	}).length`
	if n := browser.Evaluate[int](p, misaligned); n > 0 {
		t.Errorf("%d cells are not under their heading", n)
	}

	times := cellsUnder(p, ".loops", "Time (s)")
	browser.Evaluate[bool](p, `(document.querySelector(".loops th button").focus(), true)`)
	p.Type(kb.ArrowRight + " ")
	wantTexts(t, cellsUnder(p, ".loops", "Time (s)"), times...)
	p.Type(" ")
	slices.Reverse(times)
	wantTexts(t, cellsUnder(p, ".loops", "Time (s)"), times...)
	p.Type(kb.Enter)
	slices.Reverse(times)
	wantTexts(t, cellsUnder(p, ".loops", "Time (s)"), times...)

	wantNoOverflow(t, p)
	p.Resize(390)
	const apart = `[...document.querySelectorAll(".loops tbody tr")].filter(row => {
		const [loop, time] = [...row.cells].map(cell => cell.getBoundingClientRect());
		return time.left < loop.right || time.top > loop.top + 20 || time.right > 390;
	}).length`
	if n := browser.Evaluate[int](p, apart); n > 0 {
		t.Errorf("%d loops do not have their time beside them", n)
	}
}

func TestAProfileWithoutSecondsHasSharesAndCosts(t *testing.T) {
	t.Parallel()
	const profile = "# callgrind format\nevents: Ir\nob=/bin/tool\nfl=a.c\nfn=hot\n3 750000000000000\n" +
		"fn=cold\n9 250000000000000\n"
	p := browser.Open(t, storeInputs(t, fixture.File(t, "callgrind.out.1", profile)).page(nil))
	wantTexts(t, p.Texts(".hotspots td.subject"), "hot", "cold")
	wantTexts(t, p.Texts(".hotspots td.main"), "75.0", "25.0")
	wantTexts(t, cellsUnder(p, ".hotspots", "Cost (instructions)"), "750,000,000,000,000", "250,000,000,000,000")
	wantTexts(t, p.Texts(".balance, .activity, .loops"))
	wantNoOverflow(t, p)
}

func TestASecretInAStoredModuleIsNotInTheDetails(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, map[string]madeup.Experiment{"solver": madeup.Solver()})
	s.values("UPDATE functions SET module = 'libgomp.so --password=hunter2' WHERE module LIKE 'libgomp%'; SELECT 1")
	html := string(s.page(nil))
	wantAll(t, html, "Code in libgomp.so --password=")
	if strings.Contains(html, "hunter2") {
		t.Error("the page has the secret")
	}
}

func TestActivityHasEachPhase(t *testing.T) {
	t.Parallel()
	s := storeExperiments(t, map[string]madeup.Experiment{"solver": madeup.Solver()})
	s.values(`INSERT INTO activity BY NAME SELECT app, report, run, slice.* FROM runs,
		(VALUES (0, 20, 1.25), (20, 50, 3.75)) slice(from_s, to_s, active_threads) WHERE run = 't4'; SELECT 1`)
	p := browser.Open(t, s.page(nil))
	drawn := browser.Evaluate[string](p, `document.querySelector(".activity svg").ariaLabel`)
	wantAll(t, drawn, "1.25 at 0", "3.75 at 20")
	wantNoOverflow(t, p)
}
