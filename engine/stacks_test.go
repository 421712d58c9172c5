package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
)

func (db database) folded(query string) (string, error) {
	var out strings.Builder
	ctx := db.t.Context()
	err := db.Execute(ctx, engine.Script{Query: queries.Plain("", query)}, func(r *engine.Result) error {
		return r.Write(ctx, &out, engine.WriteOptions{Format: engine.Folded})
	})
	return out.String(), err
}

func (db database) exportStacks(format engine.Format) (dir string) {
	db.t.Helper()
	dir = db.t.TempDir()
	if err := db.Export(db.t.Context(), dir, format, false); err != nil {
		db.t.Fatal(err)
	}
	return dir
}

// withPaths has the runs t1 of 100 s, with two call paths that make up 90%, and t4 with none.
func withPaths(t *testing.T) database {
	db := experiments(t, map[string]madeup.Experiment{"s": madeup.Solver()})
	db.rows(`DELETE FROM call_paths; DELETE FROM call_frames;
		INSERT INTO call_frames (app, report, run, frame, module, function, short_name, file, line) VALUES
			('solver', 's', 't1', 1, 'app --password=hunter2hunter2', 'main', 'main', 'm.c', 7),
			('solver', 's', 't1', 2, 'lib', 'f(int)', 'f', 'f.c', 9);
		INSERT INTO call_paths (app, report, run, stack, frames, callers_known, coverage_pct, cost) VALUES
			('solver', 's', 't1', ['main', 'f'], [1, 2], true, 60, 60), ('solver', 's', 't1', ['main'], [1], true, 30, 30)`)
	return db
}

func TestStacksOfAResult(t *testing.T) {
	db := open(t, engine.Options{})
	for query, want := range map[string]string{
		"SELECT ['a;b', 'c' || chr(10) || 'd', NULL, 'loop 7'] AS stack, 3 AS cost": "a:b;c d;[unknown];loop_7 3\n",
		"SELECT ['#a'] AS stack, unnest([1, 2]) AS cost":                            "_#a 3\n",
		"SELECT ['a'] AS stack, 0.25 AS cost":                                       "a 250000\n",
		"SELECT ['a'] AS stack, NULL::DOUBLE AS cost, 50 AS coverage_pct":           "a 500000000\n",
	} {
		if got, err := db.folded(query); got != want || err != nil {
			t.Errorf("%s: got %q, %v", query, got, err)
		}
	}
	db = withPaths(t)
	if got, err := db.folded("FROM call_paths"); got != "main 30000000000\nmain;f 60000000000\n" {
		t.Errorf("got %q, %v", got, err)
	}
	const ofT1 = " FROM runs WHERE run = 't1'"
	for query, want := range map[string]string{
		"FROM functions":                                       "needs the columns stack",
		"SELECT stack FROM call_paths":                         "cost or coverage_pct",
		"SELECT *, [app] AS stack FROM runs":                   "several runs",
		"SELECT [app] AS stack, cost FROM runs":                "report and run too",
		"SELECT run, [app] AS stack, -1 AS cost" + ofT1:        "cannot cost -1",
		"SELECT run, [app] AS stack, 1e30 AS cost" + ofT1:      "64 bits",
		"SELECT run, [app] AS stack, NULL::INT AS cost" + ofT1: "some are NULL",
	} {
		_, err := db.folded(query)
		wantError(t, err, want)
	}
}

func TestExportGivesEachRunItsStacks(t *testing.T) {
	db := withPaths(t)
	dir := db.exportStacks(engine.Folded)
	first := filepath.Join(dir, "s_t1.folded")
	if got := fixture.Read(t, first); got != "[not listed] 10000000000\nmain 30000000000\nmain;f(int) 60000000000\n" {
		t.Errorf("got %q", got)
	}
	wantText(t, fixture.Read(t, filepath.Join(dir, "s_t4.folded")), "\ngomp_barrier_wait 16000000000\n")
	if err := db.Export(t.Context(), dir, engine.Folded, false); err != nil {
		t.Errorf("the same export again: %v", err)
	}
	if err := os.WriteFile(first, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, db.Export(t.Context(), dir, engine.Folded, false), "s_t1.folded is there already")

	p, err := profile.ParseData([]byte(fixture.Read(t, filepath.Join(db.exportStacks(engine.Pprof), "s_t1.pprof"))))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"time/nanoseconds", "f(int) f.c:9", "main m.c:7", "<masked>"} {
		wantText(t, p.String(), part)
	}
}

func TestPprofShowsTheSharesOfARealReport(t *testing.T) {
	db := loaded(t, fixture.Real(t, "2026.0/mg/mpi-gfortran"))
	files, _ := filepath.Glob(filepath.Join(db.exportStacks(engine.Pprof), "*"))
	runs := db.rows("SELECT run FROM runs")
	if len(files) != len(runs) {
		t.Fatalf("got %q for the runs %q", files, runs)
	}
	row := regexp.MustCompile(`(?m)^ *\S+ +([0-9.]+)% +\S+% +\S+ +\S+% +(.*)$`)
	for _, run := range runs {
		file, _ := filepath.Glob(filepath.Join(filepath.Dir(files[0]), "*_"+run+".pprof"))
		top, err := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-top", "-nodecount=5", file[0]).Output()
		rows := row.FindAllStringSubmatch(string(top), -1)
		if err != nil || len(rows) != 5 {
			t.Fatalf("%v\n%s", err, top)
		}
		if program, _, _ := strings.Cut(string(top), "\n"); !strings.HasPrefix(program, "File: mg") {
			t.Errorf("the program is not first: %s", program)
		}
		for _, r := range rows {
			db.want("SELECT sum(coverage_pct) FROM functions WHERE run = '"+run+"' AND function = '"+r[2]+"'", r[1])
		}
	}
}
