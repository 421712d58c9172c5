package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func (db database) why(params engine.Params) []engine.Diagnosis {
	db.t.Helper()
	all, err := db.Why(db.t.Context(), params)
	if err != nil {
		db.t.Fatal(err)
	}
	return all
}

// emptyRun returns a database with the run x of the report r and the application a, and no code.
func emptyRun(t *testing.T) database {
	t.Helper()
	db := loaded(t, "r="+fixture.File(t, "poor", "Name|Module|Coverage (%)\nf|a|100\n"))
	db.rows("DELETE FROM functions; UPDATE runs SET app = 'a', run = 'x'")
	return db
}

func wantWhy[Value any](t *testing.T, got, want Value) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-3)); diff != "" {
		t.Error(diff)
	}
}

func TestWhyDiagnosesTheLargestRunOrTheOneNamed(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"solver": madeup.Solver(), "plain": repeats(5)})
	all := db.why(nil)
	wantWhy(t, []string{all[0].Report, all[0].Run, all[1].Report}, []string{"solver", "t4", "plain"})
	budget := map[string]float64{}
	for _, part := range all[0].Budget {
		budget[part.Part] = *part.TimeS
	}
	wantWhy(t, budget, map[string]float64{"program": 27.5, "math-library": 2.5, "sync": 4, "idle": 15, "unsampled": 1})
	wantWhy(t, *all[0].MostToGain.GainPct, 2**all[0].MostToGain.GainS)
	wantWhy(t, len(db.why(engine.Params{"top": "1"})), 1)

	named := db.why(engine.Params{"run": "t1", "top": "1"})[0]
	wantWhy(t, []float64{*named.WallS, float64(len(named.Costs)), *named.Costs[0].TimeS}, []float64{100, 1, 70})
}

func TestWhyShowsThreeToFiveCostsAndSharesWithoutSeconds(t *testing.T) {
	for shares, want := range map[string]int{"90 2 2 2": 3, "80 9 5 3 2": 4, "30 20 10 10 10 10": 5} {
		table := "Name|Module|Coverage (%)\n"
		for i, share := range strings.Fields(shares) {
			table += fmt.Sprintf("f%d|a|%s\n", i, share)
		}
		d := loaded(t, fixture.File(t, "poor", table)).why(nil)[0]
		wantWhy(t, []int{len(d.Costs), d.MoreCosts}, []int{want, 1})
		wantWhy(t, d.Budget[1].Part, "not listed")
		if d.WallS != nil || d.Budget[0].TimeS != nil || d.Costs[0].TimeS != nil {
			t.Errorf("%+v has seconds", d)
		}
	}
}

func TestWhyOfAFunctionOrALoop(t *testing.T) {
	folder := fixture.Write(t, madeup.Solver().Directory())
	db := loaded(t, folder)
	function := db.why(engine.Params{"function": "compute"})[0].Code[0]
	wantWhy(t, []float64{*function.TimeS, *function.Threads.MinS, *function.Threads.MeanS}, []float64{26.5, 18.5, 22.5})
	wantWhy(t, []int64{*function.Loops[0].LoopID, *function.Loops[1].LoopID}, []int64{2, 1})
	loop := db.why(engine.Params{"loop": "2"})[0].Code[0]
	wantWhy(t, []float64{*loop.TimeS, *loop.WallPct, *loop.Threads.MinS}, []float64{24, 48, 16})
	wantWhy(t, loop.Page, nil)

	files := madeup.Solver().Directory()
	const page = "RESULTS/solver_one_html/loops/solver_2.html"
	files[page] = "<html></html>"
	loop = loaded(t, fixture.Write(t, files)).why(engine.Params{"loop": "2"})[0].Code[0]
	wantText(t, filepath.ToSlash(*loop.Page), page)

	_, err := db.Why(t.Context(), engine.Params{"function": "compote"})
	wantError(t, err, `did you mean "compute"?`)
	_, err = db.Why(t.Context(), engine.Params{"loop": "7"})
	wantError(t, err, "the hottest are 2, 1")
	for _, params := range []engine.Params{{"loop": "x"}, {"top": "0"}, {"fun": "f"}, {"loop": "1", "function": "f"}} {
		_, err = db.Why(t.Context(), params)
		if _, ok := errors.AsType[*engine.ParamError](err); !ok {
			t.Errorf("%v gave %v", params, err)
		}
	}
}

func TestWhyFollowsCallsThroughOutlinedParts(t *testing.T) {
	db := emptyRun(t)
	db.rows(`
		INSERT INTO functions BY NAME SELECT 'a' app, 'r' report, 'x' run, MAP {} extra, MAP {} categories, *
		FROM (VALUES ('a', 'f', 'f', 'f', 10), ('a', 'f._omp_fn.0', 'f', 'f', 20))
			t(module, function, short_name, code_key, coverage_pct);
		INSERT INTO loops BY NAME SELECT 'a' app, 'r' report, 'x' run, MAP {} extra, *
		FROM (VALUES ('a', 'f', 1, 5), ('b', 'g', 1, 6)) t(module, function, loop_id, coverage_pct);
		INSERT INTO call_frames (app, report, run, frame, module, function, short_name, file, line, role)
		SELECT 'a', 'r', 'x', * FROM (VALUES
			(1, 'a', 'main', 'main', 'm.c', 7, 'program'), (2, 'libgomp', 'start', 'start', NULL, NULL, 'sync'),
			(3, 'a', 'f._omp_fn.0', 'f', 'f.c', 9, 'program'),
			(4, 'libm', 'nearest', 'nearest', NULL, NULL, 'math-library'),
			(5, 'a', 'f', 'f', 'f.c', 3, 'program'));
		INSERT INTO call_paths (app, report, run, stack, frames, callers_known, coverage_pct)
		SELECT 'a', 'r', 'x', [], * FROM (VALUES
			([1, 5, 2, 3], true, 20), ([1, 2, 3, 4], true, 10), ([5], false, 10), ([1], true, 60))`)
	code := db.why(engine.Params{"function": "f._omp_fn.0"})[0].Code[0]
	wantWhy(t, []float64{*code.CoveragePct, *code.WithCalleesPct, *code.ExplainedPct}, []float64{30, 40, 75})
	wantWhy(t, code.Callers, []engine.Call{{Name: "main", Location: new("m.c:7"), SharePct: 75, CoveragePct: 30}})
	wantWhy(t, code.Callees, []engine.Call{{Name: "libm", Location: new("f.c:9"), SharePct: 25, CoveragePct: 10}})
	wantWhy(t, len(db.why(engine.Params{"loop": "1"})[0].Code), 2)
}

func TestWhyMasksSecretsThatWereStored(t *testing.T) {
	db := emptyRun(t)
	db.rows(`UPDATE runs SET app = 'a --password=hunter22', run = 'x --token=hunter22'`)
	text, err := json.Marshal(db.why(nil))
	if err != nil || strings.Contains(string(text), "hunter22") || !strings.Contains(string(text), "masked") {
		t.Errorf("got %s, %v", text, err)
	}
}

// Why reads through a second connection while it can, which must never see other rows than the first.
func TestWhySeesWhatItsConnectionSees(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": madeup.Solver()})
	wantCosts := func(when string, want bool) {
		t.Helper()
		all, err := db.Why(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		kinds := map[string]bool{}
		for _, cost := range all[0].Costs {
			kinds[cost.Kind] = true
		}
		if kinds["program"] != want || kinds["library"] != want {
			t.Errorf("%s, the kinds are %v", when, kinds)
		}
	}
	wantCosts("at first", true)
	db.rows("BEGIN; DELETE FROM functions; DELETE FROM categories")
	wantCosts("in a transaction", false)
	db.rows("ROLLBACK")
	wantCosts("after it", true)
}
