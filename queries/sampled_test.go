package queries_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
)

func TestCallersThatWereNeverSampledArePassedOver(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"r": repeats(10, 11, 12)})
	statements := []string{
		"SELECT app, report, run, function FROM _functions() ORDER BY ALL",
		"SELECT run, module, functions FROM _modules() ORDER BY ALL",
	}
	answers := func() (all []string) {
		for _, statement := range statements {
			all = append(all, db.rows(statement)...)
		}
		for _, name := range []string{"overview", "hotspots", "concentration", "modules", "audit"} {
			all = append(all, db.canned(name)...)
		}
		return all
	}
	// The run adds up to a little more than rounding explains, unless the callers count as rounded rows.
	db.rows("UPDATE functions SET coverage_pct = 100.1")
	before := answers()
	db.rows(`INSERT INTO functions BY NAME
		SELECT app, report, run, 'libstart.so' AS module, 'caller' || i AS function, function AS short_name,
		       0 AS cost, 0 AS coverage_pct, 0 AS time_s, 0 AS active_threads, MAP {} AS extra
		FROM runs, range(50) AS callers(i)`)
	if after := answers(); !slices.Equal(before, after) {
		t.Errorf("the callers changed the answers from\n%q\nto\n%q", before, after)
	}
	db.want("SELECT count(*) FROM _sampled()", "3")

	// A share that rounds to nothing, or threads that are unknown, do not make a function unsampled.
	db.rows("UPDATE functions SET active_threads = 1 WHERE function = 'caller1'")
	db.rows("UPDATE functions SET active_threads = NULL WHERE function = 'caller2'")
	db.want("SELECT DISTINCT function FROM _sampled() ORDER BY ALL", "caller1", "caller2", "main")
}

// canned returns the rows of a canned query with its defaults.
func (db database) canned(name string) []string {
	db.t.Helper()
	return db.rowsOf(queries.Canned(name))
}
