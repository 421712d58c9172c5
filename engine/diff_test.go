package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// diff compares two reports, and leaves the rows in the table changes.
func (db database) diff(old, next string) *engine.Comparison {
	db.t.Helper()
	c, err := db.Diff(db.t.Context(), engine.LoadOptions{}, old, next)
	if err == nil {
		_, err = c.Result(db.t.Context())
	}
	if err == nil {
		db.rows("CREATE OR REPLACE TEMP TABLE changes AS FROM _")
		return c
	}
	db.t.Fatal(err)
	return nil
}

func wantGate(t *testing.T, c *engine.Comparison, percent float64, pass bool, reason string) {
	t.Helper()
	passed, verdicts, err := c.Gate(percent)
	if err != nil || passed != pass {
		t.Errorf("%s to %s: the gate gives %t, %v", c.Old, c.New, passed, err)
	}
	wantText(t, strings.Join(verdicts, "\n"), reason)
}

func TestDiffAcrossBuilds(t *testing.T) {
	build := func(app, libm string, wall float64, functions ...madeup.Function) madeup.Experiment {
		functions = append(functions, madeup.Function{Name: "exp", Module: libm, Times: []float64{1}})
		return madeup.Experiment{App: app, Runs: []madeup.Run{{Label: "r", Processes: 1, Threads: 1, Wall: wall, Functions: functions}}}
	}
	f := func(name string, time float64, loops ...madeup.Loop) madeup.Function {
		return madeup.Function{Name: name, File: "a.cpp", Times: []float64{time}, Loops: loops}
	}
	loop := func(id, line int, time float64) madeup.Loop {
		return madeup.Loop{ID: id, First: line, Last: line + 5, Times: []float64{time}}
	}
	db := experiments(t, map[string]madeup.Experiment{
		"gcc": build("app-gcc", "libm-2.28.so", 30, f("resid(double*) [clone .isra.0]", 1, loop(7, 10, 9)), f("f", 1), f("f._omp_fn.0", 4),
			f("g(int)", 3), f("g(float)", 8), f("gone", 3)),
		"clang": build("app-clang", "libm.so.6", 40, f("resid(double*)", 1, loop(42, 13, 18)), f("f", 5),
			f("g(int)", 8), f("g(float)", 1), f("fresh", 6)),
	})
	db.diff("gcc", "clang")
	db.want("SELECT status, old_s, new_s, delta_pct, p_value FROM changes WHERE kind = 'run'", "slower|30|40|33.33|NULL")
	db.want("SELECT name, status, old_s, new_s FROM changes WHERE kind = 'function'",
		"resid(double*)|slower|10|19", "g(float)|faster|8|1", "fresh|added|NULL|6", "g(int)|slower|3|8", "gone|removed|3|NULL", "exp|same|1|1", "f|same|5|5")
	db.want("SELECT status, old_s, new_s FROM changes WHERE kind = 'loop'", "slower|9|18")
	db.want("SELECT status FROM changes WHERE kind = 'module'", "slower", "same")
}

func TestDiffPairsRunsByConfiguration(t *testing.T) {
	swapped := madeup.Solver()
	swapped.Runs[0], swapped.Runs[1] = swapped.Runs[1], swapped.Runs[0]
	swapped.Runs[0].Label, swapped.Runs[1].Label, swapped.Runs[0].Wall = "t1", "t4", 60
	db := experiments(t, map[string]madeup.Experiment{"a": madeup.Solver(), "b": swapped})
	db.diff("a", "b")
	db.want("SELECT old_s, new_s FROM changes WHERE kind = 'run' ORDER BY 1", "50|60", "100|100")
	wantText(t, strings.Join(db.diff("a:t1", "a:t4").Setup, "\n"), "workers: 1 -> 4")
}

func TestDiffKeepsRegionsOnOneLineApart(t *testing.T) {
	db := open(t, engine.Options{})
	db.diff(fixture.Tables("picongpu"), fixture.File(t, "moved", strings.ReplaceAll(fixture.Read(t, fixture.Tables("picongpu")), ":0x", ":0x1")))
	db.want("SELECT status, count(*) FROM changes WHERE kind = 'region' GROUP BY 1", "same|56")
}

func TestDiffWithTiesAndUnequalRepeats(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": repeats(20, 20, 20, 21, 22), "b": repeats(22, 22, 23)})
	for _, sides := range [][2]string{{"a", "b"}, {"b", "a"}} {
		db.diff(sides[0], sides[1])
		db.want("SELECT status, p_value FROM changes WHERE kind = 'run'", "noise|0.1071") // twice 3 of the 56 ways
	}
}

func TestGate(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{
		"base": repeats(10, 10.1, 10.2, 10.3, 10.4), "slow": repeats(12, 12.1, 12.2, 12.3, 12.4), "noisy": repeats(8, 9, 11.5, 12, 13),
		"three": repeats(10, 10.1, 10.2), "three-slow": repeats(12, 12.1, 12.2),
	})
	wantGate(t, db.diff("base", "slow"), 5, false, "+19.6%")
	db.want("SELECT p_value FROM changes WHERE kind = 'run'", "0.00794") // 2 of the 252 ways to split ten times
	wantGate(t, db.diff("base", "slow"), 20, true, "within")
	wantGate(t, db.diff("slow", "base"), 0, true, "-16.4%")
	wantGate(t, db.diff("base", "noisy"), 5, true, "not significantly")
	db.want("SELECT status FROM changes WHERE kind = 'run'", "noise")
	wantGate(t, db.diff("three", "three-slow"), 5, false, "threshold alone")
}

func TestDiffTakesEachRunsSamplePeriod(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": repeats(1), "b": repeats(1.2)})
	const status = "SELECT status FROM changes WHERE kind = 'function'"
	db.diff("a", "b")
	db.want(status, "noise") // At 5 ms, these are 200 and 240 samples.
	db.rows("UPDATE runs SET sample_period_s = 0.001")
	db.diff("a", "b")
	db.want(status, "slower")
}

func TestDiffAndModulesAgree(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": {App: "a", Runs: []madeup.Run{{
		Label: "r", Processes: 1, Threads: 2, Wall: 10,
		Functions: []madeup.Function{{Name: "f", Times: []float64{5, 1}}, {Name: "g", Times: []float64{2, 4}}},
	}}}})
	db.diff("a", "a")
	db.want("SELECT old_s, clock_s FROM changes, modules() WHERE kind = 'module'", "7.00|7.00")
}

func TestAFunctionTakesNoLongerThanItsRun(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": {App: "a", Runs: []madeup.Run{{
		Label: "r", Processes: 1, Threads: 2, Wall: 10,
		Functions: []madeup.Function{{Name: "f._omp_fn.0", Times: []float64{9, 1}}, {Name: "f._omp_fn.1", Times: []float64{1, 9}}},
	}}}})
	db.diff("a", "a")
	db.want("SELECT name, old_s FROM changes WHERE kind = 'function'", "f|10")
}

func TestDiffOfWhatIsNotStored(t *testing.T) {
	_, err := open(t, engine.Options{}).Diff(t.Context(), engine.LoadOptions{}, "nightly:t1", "other")
	if !errors.Is(err, engine.ErrNotStored) || strings.Contains(err.Error(), "--") {
		t.Errorf("got %v", err)
	}
}
