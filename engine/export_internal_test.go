package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
)

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// loadInMemory returns a database with what it could load of path.
func loadInMemory(t *testing.T, path string) (*DB, error) {
	t.Helper()
	db, err := Open(t.Context(), Options{})
	mustSucceed(t, err)
	t.Cleanup(func() { mustSucceed(t, db.Close()) })
	_, err = db.Load(t.Context(), LoadOptions{}, path)
	return db, err
}

// exportUntil exports as CSV, and stops as a kill would when a table's file is to take its place.
func exportUntil(t *testing.T, db *DB, dir, table string) {
	t.Helper()
	m := manifest{Version: schema.Format, Format: CSV, Rows: map[string]int{}, Hashes: map[string]string{}}
	files := map[string]*atomicfile.File{}
	for _, each := range schema.Tables {
		f, err := atomicfile.Create(filepath.Join(dir, exportName(each, CSV)))
		mustSucceed(t, err)
		defer f.Close()
		mustSucceed(t, db.exportTable(t.Context(), each, f.File, m))
		files[each.Name] = f
	}
	mustSucceed(t, os.Remove(files[table].Name()))
	earlier, err := exportedFiles(dir, nil)
	mustSucceed(t, err)
	if err := publishExport(dir, m, files, earlier); !os.IsNotExist(err) {
		t.Fatalf("got %v", err)
	}
}

func TestUnfinishedExport(t *testing.T) {
	var versions []*DB // with equal numbers of rows
	for _, name := range []string{"old", "killed", "new"} {
		db, err := loadInMemory(t, name+"="+fixture.Tables("comd"))
		mustSucceed(t, err)
		versions = append(versions, db)
	}
	for _, earlier := range []Format{"", CSV, Parquet} {
		for _, table := range []string{"runs", "run_metrics", "loops"} {
			dir := t.TempDir()
			if earlier != "" {
				mustSucceed(t, versions[0].Export(t.Context(), dir, earlier, false))
			}
			exportUntil(t, versions[1], dir, table)
			if _, err := loadInMemory(t, dir); err == nil {
				t.Errorf("over %q, an export that stopped at %s is loaded", earlier, table)
			}
			exportUntil(t, versions[2], dir, "reports")
			mustSucceed(t, versions[2].Export(t.Context(), dir, CSV, false))
			back, err := loadInMemory(t, dir)
			mustSucceed(t, err)
			names, err := back.Strings(t.Context(), "SELECT DISTINCT report FROM functions")
			if err != nil || !slices.Equal(names, []string{"new"}) {
				t.Errorf("got %q, %v", names, err)
			}
		}
	}
}
