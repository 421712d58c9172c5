package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
)

func TestCloseFinishesTheFilesOfADatabaseInMemory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	attached := filepath.Join(dir, "other")
	spill := filepath.Join(dir, "spill")
	leftBy := map[string]string{
		attached + ".wal": "ATTACH " + sqltext.Quote(attached) + " AS other; CREATE TABLE other.t AS SELECT 1",
		spill: "SET temp_directory = " + sqltext.Quote(spill) + "; SET threads = 1; SET memory_limit = '8MiB';" +
			"CREATE TEMP TABLE t AS SELECT hash(range) FROM range(2000000)",
	}
	for path, statements := range leftBy {
		db := open(t, store.Options{})
		must(t, db.Exec(t.Context(), statements))
		_, err := os.Stat(path)
		must(t, err)
		must(t, db.Close())
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}
