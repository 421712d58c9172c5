package engine_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// sweep returns an experiment with a run for each number of workers, among which main's work is shared.
func sweep(work float64, workers ...int) madeup.Experiment {
	e := madeup.Experiment{App: "app"}
	for _, n := range workers {
		wall := work / float64(n)
		e.Runs = append(e.Runs, madeup.Run{Label: fmt.Sprint("t", n), Processes: 1, Threads: n, Wall: wall,
			Functions: []madeup.Function{{Name: "main", Times: madeup.Even(n, wall)}}})
	}
	return e
}

func (db database) store(name string, versions ...madeup.Experiment) {
	for _, e := range versions {
		db.load(engine.LoadOptions{}, name+"="+fixture.Write(db.t, e.Directory()))
	}
}

// explained runs a query, and returns the reports in its rows, in their order, and its remark.
// It leaves the rows in the table answer.
func (db database) explained(q *queries.Query, params engine.Params) (reports, remark string) {
	db.t.Helper()
	ctx := db.t.Context()
	err := db.Execute(ctx, engine.Script{Query: q, Params: params}, func(r *engine.Result) error {
		err := r.Keep(ctx)
		if err == nil {
			remark, err = r.Explain(ctx)
		}
		return err
	})
	if err != nil {
		db.t.Fatalf("%s with %v: %v", q.Name, params, err)
	}
	var names []string
	for _, name := range db.rows("CREATE OR REPLACE TEMP TABLE answer AS FROM _; SELECT report FROM answer") {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " "), remark
}

// everything returns a database with one report, n, in which every canned query finds rows.
func everything(t *testing.T) database {
	db := experiments(t, map[string]madeup.Experiment{"n": madeup.Solver(), "repeats": repeats(0.1, 0.2, 0.3)})
	db.load(engine.LoadOptions{}, fixture.Tables("picongpu"), fixture.Tables("gromacs"))
	db.rows("INSERT INTO activity BY NAME SELECT app, report, run, 0 AS from_s, 1 AS to_s, 1 AS active_threads FROM runs")
	db.addChains()
	db.rows("DELETE FROM reports WHERE report <> 'n'")
	for _, table := range schema.Tables {
		if table.Name != "reports" {
			db.rows("UPDATE " + table.Name + " SET run = report || run, report = 'n' WHERE report <> 'n'")
		}
	}
	return db
}

// copyReport stores a report's rows again under another name.
func (db database) copyReport(from, to string) {
	for _, table := range schema.Tables {
		db.rows(fmt.Sprintf("INSERT INTO %s SELECT * REPLACE ('%s' AS report) FROM %[1]s WHERE report = '%[3]s'", table.Name, to, from))
	}
	family, version, _ := strings.Cut(to, "@")
	db.rows(fmt.Sprintf("UPDATE reports SET family = '%s', version = %s WHERE report = '%s'", family, cmp.Or(version, "1"), to))
}

func TestEveryQuerySeesItsVersions(t *testing.T) {
	db := everything(t)
	db.copyReport("n", "n@10")
	db.copyReport("n", "n@9")
	for _, name := range queries.CannedNames() {
		if name == "changes" {
			continue // Copies do not change. Its own tests show that it sees every version.
		}
		seen, older := "n@10", true
		if slices.Contains([]string{"audit", "history", "overview"}, name) {
			seen, older = "n n@9 n@10", false
		}
		canned := queries.Canned(name)
		macro := queries.Plain("", "FROM "+queries.MacroName(name)+"()")
		for _, q := range []*queries.Query{canned, macro} {
			got, remark := db.explained(q, nil)
			if got != seen || strings.Contains(remark, "left out 2 older versions") != older {
				t.Errorf("%s sees %q, and says %q", name, got, remark)
			}
			if got, remark = db.explained(q, engine.Params{"report": "n@prev"}); got != "n@9" || remark != "" {
				t.Errorf("%s sees %q for n@prev, and says %q", name, got, remark)
			}
		}
		if older {
			if got, remark := db.explained(canned, engine.Params{"versions": "all"}); got != "n n@9 n@10" || remark != "" {
				t.Errorf("%s sees %q of all versions, and says %q", name, got, remark)
			}
		}
	}
}

func TestFilterByVersion(t *testing.T) {
	db := open(t, engine.Options{})
	db.store("n", repeats(1), repeats(2), repeats(3))
	db.store("me@host", repeats(4), repeats(5))
	db.want("SELECT family, version FROM reports ORDER BY ALL", "me@host|1", "me@host|2", "n|1", "n|2", "n|3")
	for _, c := range []struct{ pattern, latest, all, remark string }{
		{"n", "n@3", "n n@2 n@3", "left out 2 older versions"},
		{"n@1", "n", "n", ""},
		{"n@2", "n@2", "n@2", ""},
		{"n@latest", "n@3", "n@3", ""},
		{"n@*", "n n@2 n@3", "n n@2 n@3", ""},
		{"*host", "me@host@2", "me@host me@host@2", "left out 1 older version;"},
		{"*@prev", "me@host n@2", "me@host n@2", ""},
	} {
		params := engine.Params{"report": c.pattern}
		latest, remark := db.explained(queries.Canned("concentration"), params)
		all, _ := db.explained(queries.Canned("overview"), params)
		if latest != c.latest || all != c.all || !strings.Contains(remark, c.remark) || c.remark == "" && remark != "" {
			t.Errorf("%s: got %q, of all %q, and the remark %q", c.pattern, latest, all, remark)
		}
	}
	if got, remark := db.explained(queries.Plain("", "FROM modules(versions := 'all')"), nil); got != "me@host me@host@2 n n@2 n@3" || remark != "" {
		t.Errorf("got %q, and the remark %q", got, remark)
	}
	_, err := db.Run(t.Context(), "hotspots", engine.Params{"report": "n@4"}) //nolint:rowserrcheck,sqlclosecheck // it fails
	wantError(t, err, "the versions are n@1, n@2")
	_, err = db.Run(t.Context(), "hotspots", engine.Params{"versions": "every"}) //nolint:rowserrcheck,sqlclosecheck // it fails
	wantError(t, err, "latest or all, not every")
}

func TestScalingSeesTheLatestForEachNumberOfWorkers(t *testing.T) {
	const points = "SELECT report, workers, speedup, baseline FROM scaling()"
	db := open(t, engine.Options{})
	db.store("n", sweep(80, 1), sweep(80, 4), sweep(40, 4))
	db.want(points, "n|1|1|n:t1", "n@3|4|8|n:t1")
	db.explained(queries.Canned("scaling"), engine.Params{"report": "n@2"})
	db.want("SELECT report, speedup, baseline FROM answer", "n@2|4|n:t1")

	db = open(t, engine.Options{})
	db.store("n", sweep(80, 1, 2, 4), sweep(40, 4))
	db.want(points, "n|1|1|n:t1", "n|2|2|n:t1", "n@2|4|8|n:t1")
	db.want("SELECT report, workers FROM function_scaling()", "n@2|4", "n|2", "n|1")
	db.store("n", sweep(20, 1, 2))
	db.explained(queries.Canned("scaling"), engine.Params{"report": "n@1"})
	db.want("SELECT workers, speedup, baseline FROM answer", "1|1|n:t1", "2|2|n:t1", "4|4|n:t1")
}

func TestDiffAndRemoveNeedOneVersion(t *testing.T) {
	db := open(t, engine.Options{})
	db.store("n", sweep(80, 1, 2), sweep(40, 1, 2))
	for _, name := range []string{"n", "n:t1"} {
		_, err := db.Diff(t.Context(), engine.LoadOptions{}, name, "n@2")
		wantError(t, err, "n@1", "n@latest")
	}
	db.diff("n@1:t2", "n@latest:t1")
	db.want("SELECT old_s, new_s FROM changes WHERE kind = 'run'", "40|40")
	_, err := db.Remove(t.Context(), "n")
	wantError(t, err, "n@1", "n@latest")
	for _, step := range [][2]string{{"n@1", "n"}, {"n", "n@2"}} {
		if removed, err := db.Remove(t.Context(), step[0]); err != nil || !slices.Equal(removed, step[1:]) {
			t.Errorf("removing %s: got %q, %v", step[0], removed, err)
		}
	}
}
