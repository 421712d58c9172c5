package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// compare sets builds side by side, and leaves the rows in the table builds.
func (db database) compare(reports ...string) *engine.Matrix {
	db.t.Helper()
	m, err := db.Compare(db.t.Context(), engine.LoadOptions{}, reports...)
	if err != nil {
		db.t.Fatal(err)
	}
	if _, err := m.Result(db.t.Context()); err != nil {
		db.t.Fatal(err)
	}
	db.rows("CREATE OR REPLACE TEMP TABLE builds AS FROM _")
	return m
}

func sideNames(m *engine.Matrix) string {
	var names []string
	for _, side := range m.Sides {
		names = append(names, side.Name)
	}
	return strings.Join(names, ", ")
}

// timed returns a build of one run, whose functions have the given times.
func timed(flags string, times map[string]float64) madeup.Experiment {
	run := madeup.Run{Label: "r", Processes: 1, Threads: 1}
	for name, time := range times {
		run.Functions = append(run.Functions, madeup.Function{Name: name, File: "a.c", Times: []float64{time}})
		run.Wall += time
	}
	return madeup.Experiment{App: "app", Flags: flags, Runs: []madeup.Run{run}}
}

func TestCompareMarksTheBestAndTheNoise(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{
		"a": timed("GNU C 13 -g -O1", map[string]float64{"hot": 50, "steady": 20, "equal": 5, "rare": 1}),
		"b": timed("GNU C 13 -g -O2", map[string]float64{"hot": 30, "steady": 20.1, "equal": 5}),
		"c": timed("GNU C 13 -g -O3", map[string]float64{"hot": 30.2, "steady": 20, "equal": 5}),
	})
	m := db.compare("a", "b", "c")
	db.want("SELECT name, a, b, c, best, status FROM builds WHERE kind IN ('run', 'function')",
		"wall time|76|55.1|55.2|b, c|differs", "hot|50|30|30.2|b, c|differs", "rare|1|NULL|NULL|NULL|partial",
		"steady|20|20.1|20|NULL|noise", "equal|5|5|5|NULL|same")
	if diff := cmp.Diff([]engine.Fact{{Name: "flags", Values: []string{"-O1", "-O2", "-O3"}}}, m.Setup); diff != "" {
		t.Error(diff)
	}
}

func TestCompareNamesNoBestWhereASideLacksTheCode(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{
		"a": timed("", map[string]float64{"f": 1, "g": 50}), "b": timed("", map[string]float64{"f": 1, "g": 30}),
		"c": timed("", map[string]float64{"f": 1}), "other": timed("", map[string]float64{"h": 1}),
	})
	if notes := db.compare("a", "b", "c").Notes; len(notes) > 0 {
		t.Errorf("the notes are %q", notes)
	}
	db.want("SELECT best, status FROM builds WHERE name = 'g'", "NULL|differs")
	wantText(t, db.compare("a", "b", "other").Notes[0], "different programs: no other side has a function of other")
}

func TestCompareTakesRepeatsAsSamples(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{
		"base": repeats(10, 10.1, 10.2, 10.3, 10.4), "noisy": repeats(8, 9, 11.5, 12, 13),
		"slow": repeats(12, 12.1, 12.2, 12.3, 12.4),
	})
	db.compare("base", "noisy", "slow")
	db.want("SELECT base, noisy, slow, best FROM builds WHERE kind = 'run'", "10.2|11.5|12.2|base, noisy")
}

func TestCompareFindsItsSides(t *testing.T) {
	files := madeup.Files{}
	for i, name := range []string{"v10", "v2", "Name"} {
		for path, content := range timed("", map[string]float64{"f": float64(i + 1)}).Directory() {
			files[name+"/"+path] = content
		}
	}
	folder := fixture.Write(t, files)
	db := experiments(t, map[string]madeup.Experiment{"solver": madeup.Solver()})
	db.load(engine.LoadOptions{}, "nightly="+fixture.Write(t, repeats(1).Directory()))
	db.load(engine.LoadOptions{}, "nightly="+fixture.Write(t, repeats(2).Directory()))
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"nightly"}, "nightly, nightly@2"},
		{[]string{"solver"}, "solver:t1, solver:t4"},
		{[]string{"solver:t4", "nightly@latest", "nightly@2"}, "solver, nightly@2, nightly@2 (2)"},
		{[]string{folder}, "Name (2), v2, v10"},
	} {
		if got := sideNames(db.compare(c.args...)); got != c.want {
			t.Errorf("%v gives %s, want %s", c.args, got, c.want)
		}
	}
	_, err := db.Compare(t.Context(), engine.LoadOptions{}, "nightly@1")
	wantError(t, err, "only one build")
}

func TestDiffTellsOfRealInlining(t *testing.T) {
	db := open(t, engine.Options{})
	db.diff(fixture.Real(t, "2026.0/mg/omp-g++"), fixture.Real(t, "2026.0/mg/omp-aocc"))
	// The reports give rprj3 0.765 s, and mg3P 0.805 s.
	db.want("SELECT name LIKE 'mg3P% with rprj3 inlined', status, old_s, new_s FROM changes "+
		"WHERE kind = 'function' AND name SIMILAR TO '.*(rprj3|mg3P).*'", "true|noise|0.765|0.805")
}

func TestRealDiffsAreTheirOwnMirror(t *testing.T) {
	opposites := strings.NewReplacer("slower", "faster", "faster", "slower", "added", "removed", "removed", "added")
	for _, pair := range [][2]string{
		{"cp2k-html/master", "cp2k-html/chebyshev"}, {"mg/omp-g++", "mg/omp-aocc"}, {"mg/stability-g++", "mg/stability-aocc"},
	} {
		db := loaded(t, "a="+fixture.Real(t, "2026.0/"+pair[0]), "b="+fixture.Real(t, "2026.0/"+pair[1]))
		var forward, backward []string
		for _, c := range db.diff("a", "b").Changes {
			forward = append(forward, fmt.Sprintf("%s %s %.6f %.6f", c.Kind, c.Status, c.Old.Float64, c.New.Float64))
		}
		for _, c := range db.diff("b", "a").Changes {
			status := opposites.Replace(c.Status)
			backward = append(backward, fmt.Sprintf("%s %s %.6f %.6f", c.Kind, status, c.New.Float64, c.Old.Float64))
		}
		if !slices.ContainsFunc(forward, func(row string) bool { return strings.HasPrefix(row, "loop ") }) {
			t.Errorf("%v: no loops were compared", pair)
		}
		slices.Sort(forward)
		slices.Sort(backward)
		if diff := cmp.Diff(forward, backward); diff != "" {
			t.Errorf("%v:\n%s", pair, diff)
		}
	}
}
