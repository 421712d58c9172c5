package engine_test

import (
	"database/sql"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func percent(limit float64) sql.NullFloat64 { return sql.NullFloat64{Float64: limit, Valid: true} }
func onRun(limit float64) engine.Limits     { return engine.Limits{Run: percent(limit)} }
func onCode(limit float64) engine.Limits    { return engine.Limits{Code: percent(limit)} }

// taking returns a function with a time for each repeat. Its name may follow a module and a bar.
func taking(name string, times ...float64) madeup.Function {
	if module, function, found := strings.Cut(name, "|"); found {
		return madeup.Function{Module: module, Name: function, Times: times}
	}
	return madeup.Function{Name: name, Times: times}
}

// gated returns the repeats of a serial program, whose wall time is that of its functions.
func gated(app string, functions ...madeup.Function) madeup.Experiment {
	e := madeup.Experiment{App: app}
	for repeat := range functions[0].Times {
		run := madeup.Run{Label: "r" + strings.Repeat("x", repeat), Config: "c", Processes: 1, Threads: 1}
		for _, f := range functions {
			f.Times = f.Times[repeat : repeat+1]
			if f.Total() > 0 {
				run.Wall += f.Total()
				run.Functions = append(run.Functions, f)
			}
		}
		e.Runs = append(e.Runs, run)
	}
	return e
}

// wantVerdict matches a pattern against "passes: ", "fails: " or "error: " and the reasons.
func (db database) wantVerdict(old, next string, limits engine.Limits, pattern string) {
	db.t.Helper()
	c, err := db.Diff(db.t.Context(), engine.LoadOptions{}, old, next)
	if err != nil {
		db.t.Fatal(err)
	}
	verdict, err := c.Judge(limits)
	got := "fails: " + strings.Join(verdict.Reasons, "\n")
	if verdict.Passed {
		got = "passes: " + strings.Join(verdict.Reasons, "\n")
	} else if err != nil {
		got = "error: " + err.Error()
	}
	if !regexp.MustCompile("(?s)^" + pattern).MatchString(got) {
		db.t.Errorf("%s to %s: got %q, want %q", old, next, got, pattern)
	}
}

func TestGateOnCode(t *testing.T) {
	t.Parallel()
	db := experiments(t, map[string]madeup.Experiment{
		"base":    gated("app", taking("f", 100), taking("g", 90), taking("h", 10)),
		"swapped": gated("app", taking("f", 110), taking("g", 60), taking("h", 30)),
		"added":   gated("app", taking("f", 100), taking("g", 82), taking("h", 10), taking("fresh", 8)),
		"jitter":  gated("app", taking("f", 101.5), taking("g", 90), taking("h", 10), taking("stray", 0.01)),
		"spread":  gated("app", taking("f", 106), taking("g", 96), taking("h", 16)),
	})
	both := engine.Limits{Run: percent(5), Code: percent(4)}
	db.wantVerdict("base", "swapped", onRun(5), "passes")
	db.wantVerdict("base", "swapped", both, `fails: h grew by 20.0 s, which is 10.0% of the run.*\nf grew by 10.0 s.*\+0.0%`)
	db.wantVerdict("base", "swapped", onCode(10), "passes: no function")
	db.wantVerdict("base", "added", onCode(3.9), "fails: fresh is added and takes 8.00 s, which is 4.0%")
	db.wantVerdict("base", "jitter", onCode(0), "passes: f grew.*within noise\nstray.*within noise$")
	db.wantVerdict("base", "spread", onCode(4), "passes")
	db.wantVerdict("base", "spread", both, `fails: base -> spread is \+9.0%.*no function`)
	db.wantVerdict("base", "base", engine.Limits{}, "error: the gate needs a limit")
	db.wantVerdict("base", "base", onCode(-1), "error: a limit is")
}

func TestGateOnCodeNeedsSignificance(t *testing.T) {
	t.Parallel()
	steady := taking("f", 10, 10.1, 10.2, 10.3, 10.4)
	db := experiments(t, map[string]madeup.Experiment{
		"base":      gated("app", steady),
		"slow":      gated("app", taking("f", 12, 12.1, 12.2, 12.3, 12.4)),
		"noisy":     gated("app", taking("f", 8, 9, 11.5, 12, 13)),
		"added":     gated("app", steady, taking("g", 2, 2, 2, 2, 2)),
		"sometimes": gated("app", steady, taking("g", 2, 0, 2, 0, 2)),
	})
	db.wantVerdict("base", "slow", onCode(5), `fails.*p = 0.0079`) // 2 of the 252 ways to split ten times
	db.wantVerdict("base", "noisy", onCode(5), "passes: f grew.*not significantly")
	db.wantVerdict("base", "added", onCode(5), "fails: g is added.*p = 0.0079")
	db.wantVerdict("base", "sometimes", onCode(5), "passes: g is added.*not significantly")
}

func TestGateOnCodeInOtherUnits(t *testing.T) {
	t.Parallel()
	db := twoProfiles(t)
	db.wantVerdict("a", "b", onCode(5), "fails: f grew by 6.00 s, which is 50.0%") // of the wall time of 12 s
	db.rows("UPDATE functions SET max_thread_s = NULL, time_s = NULL, avg_thread_s = NULL WHERE report = 'b'")
	db.wantVerdict("a", "b", onCode(5), "fails: f grew by 12.0 s, which is 150.0%") // of 8 s over all threads
	db.rows("UPDATE runs SET unit = 'cycles'")
	db.wantVerdict("a", "b", onCode(5), "fails: f grew by 12.0 cycles, which is 150.0%")
	db.rows("UPDATE runs SET event = report")
	db.wantVerdict("a", "b", onCode(5), "error: .*share also grows")
	db.wantVerdict("a", "b", onRun(5), "passes")
}

func TestGateWithoutSymbols(t *testing.T) {
	t.Parallel()
	db := experiments(t, map[string]madeup.Experiment{
		"named":    gated("app", taking("f", 60), taking("g", 40)),
		"stripped": gated("other", taking("Unknown function", 103)),
		"bare":     gated("other", taking("f", 100)),
		"lib":      gated("app", taking("f", 30), taking("libx.so.1|0x10", 70)),
		"moved":    gated("app", taking("f", 30), taking("libx.so.2|0x20", 70)),
		"debug":    gated("app", taking("f", 30), taking("libx.so.1|x", 30), taking("libx.so.1|y", 40)),
		"lib-slow": gated("app", taking("f", 20), taking("libx.so.1|0x20", 80)),
		"app-slow": gated("app", taking("f", 40), taking("libx.so.1|0x20", 60)),
	})
	db.rows("DELETE FROM functions WHERE report = 'bare'")
	db.wantVerdict("named", "stripped", onCode(5), "passes.*stripped has no symbols")
	db.wantVerdict("named", "stripped", onCode(2), `fails.*\+3.0%`)
	db.wantVerdict("named", "stripped", engine.Limits{Run: percent(5), Code: percent(2)}, "passes")
	db.wantVerdict("stripped", "named", onCode(2), "passes")
	db.wantVerdict("bare", "named", onCode(2), "passes.*bare lists no functions")
	db.wantVerdict("bare", "stripped", onCode(2), "fails")
	db.wantVerdict("lib", "moved", onCode(2), "passes: no function")
	db.wantVerdict("lib", "debug", onCode(2), "passes: no function")
	db.wantVerdict("debug", "lib", onCode(2), "passes: no function")
	db.wantVerdict("lib", "lib-slow", onCode(2), "fails: libx.so.1 as a whole grew by 10.0 s")
	db.wantVerdict("lib", "app-slow", onCode(2), "fails: f grew")
}

func TestGateRefusesRunsThatMeanNothing(t *testing.T) {
	t.Parallel()
	db := experiments(t, map[string]madeup.Experiment{"a": madeup.Solver(), "b": madeup.Solver(), "zero": madeup.Solver()})
	db.rows("UPDATE runs SET wall_s = 0 WHERE report = 'zero'; DELETE FROM runs WHERE report = 'b' AND run = 't4'")
	for _, limits := range []engine.Limits{onRun(5), onCode(5)} {
		db.wantVerdict("a", "zero", limits, "error: .*new run took 0 s")
		db.wantVerdict("zero", "a", limits, "error: .*old run took 0 s")
		db.wantVerdict("zero", "zero", limits, "error")
		db.wantVerdict("a", "b", limits, "passes: .*\nt4 is not judged")
	}
	c := db.diff("a", "a")
	c.Changes = nil
	_, err := c.Judge(onRun(5))
	wantError(t, err, "no pair of runs")
}

func TestGateTellsProgramsApart(t *testing.T) {
	t.Parallel()
	common := func(app, own string) madeup.Experiment {
		return gated(app, taking(own, 50), taking("main", 10), taking("_start", 1), taking("MAIN__", 1),
			taking("std::vector<int>::size()", 5), taking("libm.so.6|exp", 20), taking("Unknown function", 1))
	}
	in := func(file string, f madeup.Function, loops ...madeup.Loop) madeup.Function {
		f.File = file
		f.Loops = loops
		return f
	}
	loop := madeup.Loop{ID: 1, First: 10, Last: 20, Times: []float64{90}}
	python := gated("python3.9", taking("_PyEval_EvalFrameDefault", 10))
	db := experiments(t, map[string]madeup.Experiment{
		"ocean": common("app", "tide"), "atmos": common("app", "wind"), "renamed": common("app2", "tide"),
		"flat":       gated("app", taking("main", 88), taking("stray", 0.5)),
		"other-flat": gated("other", taking("main", 88)),
		"a-one":      gated("a.out", in("main.c", taking("main", 5))),
		"a-two":      gated("a.out", in("main.c", taking("main", 4))),
		"sea-gcc":    gated("gcc", in("sea.c", taking("main", 5))),
		"sea-icx":    gated("icx", in("sea.c", taking("main", 4))),
		"calls":      gated("O1", in("main.c", taking("main", 1)), in("main.c", taking("kernel", 1), loop)),
		"inlined":    gated("O3", in("main.c", taking("main", 2), loop)),
		"fft":        gated("fft", taking("fft", 90), taking("libhdf5.so|H5Dwrite", 10)),
		"sort":       gated("sort", taking("sort", 2), taking("libhdf5.so|H5Dwrite", 0.1)),
		"thin":       gated("thin", taking("setup", 2), taking("libmd.so|force", 90)),
		"thin2":      gated("thin2", taking("prepare", 2), taking("libmd.so|force", 80)),
		"lines":      gated("x", in("main.c", taking("fft", 1), loop)),
		"lines2":     gated("y", in("main.c", taking("sort", 1), loop)),
		"new-name":   gated("x", in("main.c", taking("transform", 1), loop)),
		"train":      python, "train2": python, "plot": python,
	})
	db.rows(`UPDATE runs SET command = '<executable> -u ' || report || '/' || rtrim(report, '2') || '.py'
		WHERE report IN ('train', 'train2', 'plot')`)
	for sides, isOne := range map[[2]string]bool{
		{"ocean", "atmos"}: false, {"ocean", "renamed"}: true,
		{"ocean", "flat"}: true, {"ocean", "other-flat"}: false, {"flat", "other-flat"}: false,
		{"a-one", "a-two"}: false, {"a-one", "a-one"}: true, {"sea-gcc", "sea-icx"}: true,
		{"calls", "inlined"}: true, {"fft", "sort"}: false, {"thin", "thin2"}: true,
		{"lines", "lines2"}: false, {"lines", "new-name"}: true,
		{"train", "train2"}: true, {"train", "plot"}: false, {"train", "ocean"}: false,
	} {
		want := "error: the gate cannot judge different programs"
		if isOne {
			want = "passes"
		}
		db.wantVerdict(sides[0], sides[1], onRun(50), want)
		db.wantVerdict(sides[1], sides[0], onRun(50), want)
		notes := strings.Join(db.diff(sides[0], sides[1]).Notes, "\n")
		if strings.Contains(notes, "different programs") == isOne {
			t.Errorf("%s: the notes are %q", sides, notes)
		}
	}
	db.wantVerdict("calls", "inlined", onCode(1), "passes")
}

func TestGateTellsProgramsApartByTheirRegions(t *testing.T) {
	t.Parallel()
	db := open(t, engine.Options{})
	db.wantVerdict(fixture.Tables("picongpu"), fixture.Tables("gromacs"), onRun(5), "error: .*different programs")
	db.wantVerdict(fixture.Tables("picongpu"), fixture.Tables("picongpu"), onRun(5), "passes")
}

func TestGateKeepsTwoExecutablesApart(t *testing.T) {
	t.Parallel()
	coupled := func(ocean, atmos float64) madeup.Experiment {
		return gated("model", taking("ocean|main", ocean), taking("atmos|main", atmos))
	}
	db := experiments(t, map[string]madeup.Experiment{
		"even": coupled(50, 50), "uneven": coupled(90, 10), "air": coupled(1, 99), "sea": coupled(99, 1),
	})
	for _, table := range []string{"runs", "functions", "thread_functions"} {
		db.rows("UPDATE " + table + " SET app = report")
	}
	db.wantVerdict("even", "uneven", onCode(5), "fails.*main in ocean grew by 40.0 s")
	db.wantVerdict("air", "sea", onCode(5), "fails.*main in ocean grew by 98.0 s")
}

func TestGateNamesWorkBeforeWaiting(t *testing.T) {
	t.Parallel()
	db := experiments(t, map[string]madeup.Experiment{
		"a": gated("app", taking("f", 10), taking("libgomp.so.1|gomp_barrier_wait", 10)),
		"b": gated("app", taking("f", 15), taking("libgomp.so.1|gomp_barrier_wait", 30)),
	})
	db.wantVerdict("a", "b", onCode(5), `(?s)fails.*f grew by 5.00 s.*gomp_barrier_wait \(waiting\) grew`)
}

func TestGateOnRealPrograms(t *testing.T) {
	t.Parallel()
	db := open(t, engine.Options{})
	const different = "error: the gate cannot judge different programs"
	for _, c := range []struct{ old, next, want string }{
		{"2.20/titanic/python3.9", "2.20/pytorch-mnist", different + ".*titanic.py"},
		{"2.20/titanic/python3.9", "2.20/titanic/python3.12", `passes.*-8.8%`}, // 75.20 and 68.56 s
		{"2.16/nbody/opt0-gcc", "2.13/baseline", different},
		{"2.13/s13-O1.txt", "2.13/s13-O2.txt", `passes.*-75.3%`}, // 0.73 and 0.18 s
		{"2.13/baseline", "2.13/baseline", "passes"},
	} {
		db.wantVerdict(fixture.Real(t, c.old), fixture.Real(t, c.next), onRun(5), c.want)
	}
}

func TestDiffOnTheFirstNight(t *testing.T) {
	t.Parallel()
	db := experiments(t, map[string]madeup.Experiment{"nightly": madeup.Solver()})
	for old, want := range map[string]bool{"nightly@prev": true, "nightly@prev:t1": true, "nightly@2": false, "nigthly@prev": false} {
		_, err := db.Diff(t.Context(), engine.LoadOptions{}, old, "nightly")
		if err == nil || errors.Is(err, engine.ErrNoEarlierVersion) != want {
			t.Errorf("%s: got %v", old, err)
		}
	}
}
