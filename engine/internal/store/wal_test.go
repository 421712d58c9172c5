package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
)

const countLogged = "SELECT count(*) FROM duckdb_tables() WHERE table_name = 'logged'"

// withLog returns a database as a kill leaves it, with a log that makes the table logged.
// The file was last written so long after the log.
func withLog(t *testing.T, after time.Duration) string {
	t.Helper()
	live := open(t, store.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: store.Create})
	must(t, live.Exec(t.Context(), "SET checkpoint_threshold = '1GB'; CREATE TABLE logged AS SELECT 1"))
	path := fixture.File(t, "db", fixture.Read(t, live.Path()))
	must(t, os.WriteFile(path+".wal", []byte(fixture.Read(t, live.Path()+".wal")), 0o600))
	logged := time.Now().Add(-24 * time.Hour)
	must(t, os.Chtimes(path+".wal", logged, logged))
	must(t, os.Chtimes(path, logged, logged.Add(after)))
	return path
}

func TestCommitLeavesNoLog(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: store.Create})
	must(t, db.Exec(t.Context(), "CREATE TABLE logged AS SELECT 1"))
	alone := fixture.File(t, "db", fixture.Read(t, db.Path()))
	wantStrings(t, open(t, store.Options{Path: alone}), countLogged, "1")
}

func TestLogNewerThanItsFileIsApplied(t *testing.T) {
	t.Parallel()
	path := withLog(t, -time.Hour)
	for _, mode := range []store.Mode{store.ReadOnly, store.ReadWrite} {
		db := open(t, store.Options{Path: path, Mode: mode})
		wantStrings(t, db, countLogged, "1")
		must(t, db.Close())
	}
}

func TestLogOlderThanItsFileIsNotApplied(t *testing.T) {
	t.Parallel()
	path := withLog(t, time.Hour)
	log := fixture.Read(t, path+".wal")
	var remarks []string
	notify := func(message string) { remarks = append(remarks, message) }

	reader := open(t, store.Options{Path: path, Notify: notify})
	must(t, reader.Release())
	wantStrings(t, reader, countLogged, "0")
	must(t, reader.Close())
	if len(remarks) != 1 || fixture.Read(t, path+".wal") != log {
		t.Errorf("a reader must say so once and leave the log; it said %q", remarks)
	}

	wantStrings(t, open(t, store.Options{Path: path, Mode: store.ReadWrite, Notify: notify}), countLogged, "0")
	aside, err := filepath.Glob(path + ".wal.stale-*")
	if err != nil || len(aside) != 1 || fixture.Read(t, aside[0]) != log {
		t.Fatalf("set aside are %q (%v)", aside, err)
	}
	if len(remarks) != 2 || !strings.Contains(remarks[1], filepath.Base(aside[0])) {
		t.Errorf("a writer must say where the log is; it said %q", remarks[1:])
	}
}

func TestLogOfARemovedFileDoesNotReachANewOne(t *testing.T) {
	t.Parallel()
	path := withLog(t, -time.Hour)
	must(t, os.Remove(path))
	wantStrings(t, open(t, store.Options{Path: path, Mode: store.Create}), countLogged, "0")
	if aside, _ := filepath.Glob(path + ".wal.stale-*"); len(aside) != 1 {
		t.Errorf("set aside are %q", aside)
	}
}
