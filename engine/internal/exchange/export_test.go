package exchange

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/schema"
)

// ExportUntil exports as CSV, and stops as a kill would when a table's file is to take its place.
func ExportUntil(t *testing.T, session *script.Session, dir, table string) {
	t.Helper()
	m := manifest{Version: schema.Format, Format: script.CSV, Rows: map[string]int{}, Hashes: map[string]string{}}
	files := map[string]*atomicfile.File{}
	for _, each := range schema.Tables {
		f, err := atomicfile.Create(filepath.Join(dir, exportName(each, script.CSV)))
		mustSucceed(t, err)
		defer f.Close()
		mustSucceed(t, exportTable(t.Context(), session, each, f.File, m))
		files[each.Name] = f
	}
	mustSucceed(t, os.Remove(files[table].Name()))
	earlier, err := exportedFiles(dir, nil)
	mustSucceed(t, err)
	if err := publishExport(dir, m, files, earlier); !os.IsNotExist(err) {
		t.Fatalf("got %v", err)
	}
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
