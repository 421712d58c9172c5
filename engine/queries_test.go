package engine_test

import (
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

// experiments returns a database with each experiment under its name.
func experiments(t testing.TB, all map[string]madeup.Experiment) database {
	t.Helper()
	db := open(t, engine.Options{})
	for name, e := range all {
		db.load(engine.LoadOptions{}, name+"="+fixture.Write(t, e.Directory()))
	}
	return db
}

// repeats returns an experiment in which main takes the whole of each wall time.
func repeats(walls ...float64) madeup.Experiment {
	e := madeup.Experiment{App: "app"}
	for i, wall := range walls {
		e.Runs = append(e.Runs, madeup.Run{Label: fmt.Sprint("r", i), Config: "base", Processes: 1, Threads: 1, Wall: wall,
			Functions: []madeup.Function{{Name: "main", Times: []float64{wall}}}})
	}
	return e
}

func TestEveryQueryIsAMacroAndSaysWhatItLacks(t *testing.T) {
	full := experiments(t, map[string]madeup.Experiment{"solver": madeup.Solver(), "repeats": repeats(1, 2, 3)})
	full.load(engine.LoadOptions{}, fixture.Tables())
	full.rows("INSERT INTO activity BY NAME SELECT app, report, run, 0 AS from_s, 1 AS to_s, 1 AS active_threads FROM runs")
	full.addChains()
	full.store("nightly", repeats(10), repeats(10.1), repeats(10.2), repeats(20), repeats(20.1), repeats(20.2))
	poor := loaded(t, fixture.File(t, "poor", "Name|Module|Coverage (%)\nf|a|100\n"))
	for _, name := range queries.CannedNames() {
		q, macro := queries.Canned(name), strings.ReplaceAll(name, "-", "_")+"()"
		// run returns a query's rows, its columns and its remark.
		run := func(db database) (n int, columns []string, remark string) {
			err := db.Execute(t.Context(), engine.Script{Query: q}, func(r *engine.Result) (err error) {
				if remark, err = r.Explain(t.Context()); err == nil {
					n, err = r.Count(t.Context())
				}
				columns = db.rows("SELECT column_name FROM (DESCRIBE _)")
				return err
			})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return n, columns, remark
		}
		n, columns, _ := run(full)
		if full.want("SELECT count(*) FROM "+macro, fmt.Sprint(n)); n == 0 {
			t.Errorf("%s has no rows", name)
		}
		if n, _, remark := run(poor); n == 0 && remark == "" {
			t.Errorf("%s has no rows, and does not say why", name)
		}
		for _, table := range schema.Tables {
			for _, c := range table.Columns() {
				columns = append(columns, c.Name)
			}
		}
		for _, p := range q.Params {
			if slices.Contains(columns, p.Name) {
				t.Errorf("%s: the parameter %s would shadow a column", name, p.Name)
			}
		}
	}
}
