package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/schema"
)

// insertReport returns SQL that puts one row for a report into every table of a catalog.
func insertReport(catalog, name string) string {
	samples := map[schema.Type]string{
		schema.Timestamp: "'2024-01-01'", schema.TextMap: "MAP {}", schema.DoubleMap: "MAP {}",
		schema.TextList: "[]", schema.BigIntList: "[]",
	}
	statements := ""
	for _, table := range schema.Tables {
		values := store.ColumnList(table, func(c schema.Column) string {
			if c.Name == "report" {
				return "'" + name + "'"
			}
			if sample, ok := samples[c.Type]; ok {
				return sample
			}
			return "'1'"
		})
		statements += fmt.Sprintf("INSERT INTO %s.main.%s VALUES (%s);", catalog, table.Name, values)
	}
	return statements
}

func wantReports(t *testing.T, db *store.DB, want ...string) {
	t.Helper()
	for _, table := range schema.Tables {
		wantStrings(t, db, "SELECT report FROM "+table.Name+" ORDER BY 1", want...)
	}
}

func TestRowsOfAReportChangeTogether(t *testing.T) {
	t.Parallel()
	path := newFile(t, insertReport(store.Stored, "a")+insertReport(store.Stored, "b"))
	db := open(t, store.Options{Path: path, Mode: store.ReadWrite})
	must(t, db.CheckWritable())
	must(t, db.CreateLocal(t.Context()))
	must(t, db.Exec(t.Context(), insertReport(db.Target(true), "temporary")))
	must(t, db.Rename(t.Context(), db.Target(false), "a", "c"))
	wantReports(t, db, "b", "c", "temporary")

	must(t, db.Relocate(t.Context(), store.Stored, []store.Location{{Name: "c", Place: "/moved"}}))
	wantStrings(t, db, "SELECT report || path FROM reports WHERE file_stamp IS NULL", "c/moved")

	must(t, db.Remove(t.Context(), []string{"b", "temporary"}))
	wantReports(t, db, "c")
}

func TestReaderRenamesInMemory(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{Path: newFile(t, insertReport(store.Stored, "a"))})
	if err := db.CheckWritable(); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("got %v", err)
	}
	must(t, db.CreateLocal(t.Context()))
	must(t, db.Rename(t.Context(), db.Target(false), "a", "a@2"))
	// A report in memory hides the stored one of its name.
	must(t, db.Exec(t.Context(), insertReport(store.Local, "a")))
	wantReports(t, db, "a", "a@2")
}
