package exchange_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/ingest"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
)

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// loadInMemory returns a database with what it could load of path.
func loadInMemory(t *testing.T, path string) (*script.Session, error) {
	t.Helper()
	db, err := store.Open(t.Context(), store.Options{})
	mustSucceed(t, err)
	t.Cleanup(func() { mustSucceed(t, db.Close()) })
	_, err = ingest.Load(t.Context(), db, nil, ingest.Options{}, path)
	return script.NewSession(db), err
}

func TestUnfinishedExport(t *testing.T) {
	t.Parallel()
	// These have equal numbers of rows, so that only their hashes tell them apart.
	var versions []*script.Session
	for _, name := range []string{"old", "killed", "new"} {
		db, err := loadInMemory(t, name+"="+fixture.Tables("comd"))
		mustSucceed(t, err)
		versions = append(versions, db)
	}
	for _, c := range []struct {
		earlier script.Format
		table   string
	}{{"", "runs"}, {"", "run_metrics"}, {script.CSV, "loops"}, {script.Parquet, "runs"}} {
		dir := t.TempDir()
		if c.earlier != "" {
			mustSucceed(t, exchange.Export(t.Context(), versions[0], dir, c.earlier, false))
		}
		exchange.ExportUntil(t, versions[1], dir, c.table)
		if _, err := loadInMemory(t, dir); err == nil {
			t.Errorf("over %q, an export that stopped at %s is loaded", c.earlier, c.table)
		}
		exchange.ExportUntil(t, versions[2], dir, "reports")
		mustSucceed(t, exchange.Export(t.Context(), versions[2], dir, script.CSV, false))
		back, err := loadInMemory(t, dir)
		mustSucceed(t, err)
		names, err := back.Strings(t.Context(), "SELECT DISTINCT report FROM functions")
		if err != nil || !slices.Equal(names, []string{"new"}) {
			t.Errorf("got %q, %v", names, err)
		}
	}
}
