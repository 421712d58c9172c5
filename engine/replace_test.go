package engine_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

// digests returns the count and a hash of the rows of each table that has runs.
func (db database) digests() (digests []string) {
	db.t.Helper()
	for _, table := range schema.Tables[1:] {
		const query = "SELECT '%s', count(*), sum(hash(t)) FROM (SELECT COLUMNS(lambda c: c <> 'rowid') FROM %[1]s) t"
		digests = append(digests, db.rows(fmt.Sprintf(query, table.Name))...)
	}
	return digests
}

func TestReplacingManyGivesWhatAFreshLoadDoes(t *testing.T) {
	t.Parallel()
	experiments := func(seed uint64, names ...string) madeup.Files {
		files := madeup.Files{}
		for i, name := range names {
			maps.Copy(files, madeup.Random(seed+uint64(i), 1, 800, 40).Directory().Under(name))
		}
		return files
	}
	changes := map[string]string{
		"as perfql made it":    "SELECT 1",
		"a unique index":       "CREATE UNIQUE INDEX mine ON thread_functions (report, function, process, thread)",
		"a column named rowid": "ALTER TABLE thread_functions ADD COLUMN rowid BIGINT DEFAULT 7",
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Write(t, experiments(1, "b", "c", "d", "kept"))
			db := open(t, engine.Options{Path: stored(t, dir), Mode: engine.ReadWrite})
			db.rows(change)
			if err := experiments(10, "a", "b", "c").Save(dir); err != nil {
				t.Fatal(err)
			}
			var paths []string
			for _, name := range []string{"a", "b", "c", "d"} {
				paths = append(paths, filepath.Join(dir, name))
			}
			db.load(engine.LoadOptions{Replace: true}, paths...)
			db.close()

			db = open(t, engine.Options{Path: db.Path()})
			db.want("SELECT report FROM reports ORDER BY 1", "a", "b", "c", "d", "kept")
			// With so many, new rows reach the table, and even the file, before the transaction ends.
			db.want("SELECT count(*) > 61440 FROM thread_functions WHERE report <> 'kept'", "true")
			if diff := cmp.Diff(loaded(t, dir).digests(), db.digests()); diff != "" {
				t.Error(diff)
			}
		})
	}
}
