package exchange

import (
	"os"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
)

// ExportUntil exports as CSV, and stops as a kill would when a table's file is to take its place.
func ExportUntil(t *testing.T, session *script.Session, dir, table string) {
	t.Helper()
	e, err := newExport(session, dir, script.CSV, false)
	if err != nil {
		t.Fatal(err)
	}
	defer e.discard()
	if err := e.writeDrafts(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(e.drafts[table].Name()); err != nil {
		t.Fatal(err)
	}
	if err := e.publish(t.Context()); !os.IsNotExist(err) {
		t.Fatalf("got %v", err)
	}
}
