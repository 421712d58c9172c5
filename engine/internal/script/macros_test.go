package script_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
)

func TestMacrosOutliveRollbacksAndReachViews(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "db")
	db := open(t, store.Options{Path: path, Mode: store.Create})
	db.want("BEGIN; FROM hotspots(); ROLLBACK; BEGIN; FROM hotspots(); ROLLBACK; SELECT count(*) FROM hotspots()", "0")
	db.rows("CREATE VIEW v AS FROM hot_loops(); CREATE MACRO m() AS (SELECT count(*) FROM hotspots())")
	db.close()
	for _, query := range []string{
		"SELECT count(*) FROM v",
		"SELECT m()",
		"BEGIN; FROM v; ROLLBACK; SELECT count(*) FROM v",
		"SELECT x::INT FROM (PIVOT (SELECT 'x' b, m() c) ON b USING sum(c))",
	} {
		db = open(t, store.Options{Path: path})
		db.want(query, "0")
		db.close()
		db = open(t, store.Options{Path: path})
		if got, err := db.Strings(t.Context(), query); err != nil || !slices.Equal(got, []string{"0"}) {
			t.Errorf("%s: got %q, %v", query, got, err)
		}
		db.close()
	}
}

func TestMacrosAreDefinedOnlyWhenNeeded(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: store.Create})
	db.rows("FROM runs; FROM hotspots(); DROP MACRO TABLE hotspots; FROM hotspots()")
	const query = `SELECT function_name FROM duckdb_functions()
		WHERE function_name IN ('hotspots', 'hot_loops') ORDER BY 1`
	defined, err := db.Store().Strings(t.Context(), query)
	if err != nil || !slices.Equal(defined, []string{"hotspots"}) {
		t.Errorf("got %q, %v", defined, err)
	}
	db.want(query, "hot_loops", "hotspots")
}

// BenchmarkMacros runs a first statement on a file, with the macros that it needs and with all of them.
func BenchmarkMacros(b *testing.B) {
	db := open(b, store.Options{Path: filepath.Join(b.TempDir(), "db"), Mode: store.Create})
	db.rows("FROM runs")
	for name, query := range map[string]string{
		"Needed": "SELECT count(*) FROM runs",
		// Naming the list of functions is enough to have all macros defined.
		"All": "SELECT count(*) FROM runs AS duckdb_functions",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := script.NewSession(db.Store()).Strings(b.Context(), query)
				must(b, err)
			}
		})
	}
}
