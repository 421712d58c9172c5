package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns an attached database, which is closed when the test ends.
func open(t *testing.T, options store.Options) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() }) // The test may have closed it.
	must(t, db.Attach(t.Context()))
	return db
}

// newFile returns the path of a closed database in which statements have run.
func newFile(t *testing.T, statements string) string {
	t.Helper()
	db := open(t, store.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: store.Create})
	must(t, db.Exec(t.Context(), statements))
	must(t, db.Close())
	return db.Path()
}

func wantStrings(t *testing.T, db *store.DB, query string, want ...string) {
	t.Helper()
	got, err := db.Strings(t.Context(), query)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestFileIsMadeWhenFirstNeeded(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "what? #1")
	must(t, os.Mkdir(dir, 0o700))
	db, err := store.Open(t.Context(), store.Options{Path: filepath.Join(dir, "db"), Mode: store.Create})
	must(t, err)
	if !db.IsUnmade() {
		t.Error("Open made the file")
	}
	wantStrings(t, db, "SELECT count(*) FROM reports", "0")
	must(t, db.Close())
	left, err := filepath.Glob(filepath.Join(filepath.Dir(dir), "*", "*"))
	if err != nil || db.IsUnmade() || !slices.Equal(left, []string{db.Path()}) {
		t.Errorf("the folders hold %q (%v)", left, err)
	}
}

func TestMissingFile(t *testing.T) {
	t.Parallel()
	path := newFile(t, "SELECT 1")
	db := open(t, store.Options{Path: path, Mode: store.ReadWrite})
	must(t, db.Release())
	must(t, os.Remove(path))
	if err := db.Attach(t.Context()); !errors.Is(err, store.ErrNoDatabase) {
		t.Errorf("once the file is gone: got %v", err)
	}
	if _, err := store.Open(t.Context(), store.Options{Path: path}); !errors.Is(err, store.ErrNoDatabase) {
		t.Errorf("got %v", err)
	}
	nowhere, err := store.Open(t.Context(), store.Options{Path: path + "/below", Mode: store.Create})
	must(t, err)
	defer nowhere.Close()
	wantError(t, nowhere.Attach(t.Context()), "cannot create")
}

func TestWriterWaitsForReaders(t *testing.T) {
	t.Parallel()
	path := newFile(t, "CREATE TABLE mine AS SELECT 1")
	first := open(t, store.Options{Path: path})
	second := open(t, store.Options{Path: path})
	must(t, first.Release())

	writer := store.Options{Path: path, Mode: store.ReadWrite, Wait: -1}
	if _, err := store.Open(t.Context(), writer); !errors.Is(err, store.ErrLocked) {
		t.Errorf("without waiting: got %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	writer.Wait = time.Hour
	writer.Notify = func(string) { cancel() }
	if _, err := store.Open(ctx, writer); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}

	var remark string
	writer.Notify = func(message string) {
		remark = message
		must(t, second.Release())
	}
	db := open(t, writer)
	must(t, db.Exec(t.Context(), "INSERT INTO mine VALUES (2)"))
	must(t, db.Release())
	wantStrings(t, first, "FROM mine", "1", "2")
	if !strings.Contains(remark, "locked by this program") {
		t.Errorf("the writer said %q", remark)
	}
}

func TestOpenTransactionKeepsTheLockAndIsRolledBack(t *testing.T) {
	t.Parallel()
	path := newFile(t, "CREATE TABLE mine AS SELECT 1")
	db := open(t, store.Options{Path: path, Mode: store.ReadWrite})
	must(t, db.Exec(t.Context(), "BEGIN; INSERT INTO mine VALUES (2)"))
	wantError(t, db.Release(), "a transaction is open")
	must(t, db.Close())
	wantStrings(t, open(t, store.Options{Path: path}), "FROM mine", "1")
}

func TestTransactUndoesWhatFailsOrIsCancelled(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	must(t, db.Exec(t.Context(), "CREATE TABLE mine (outcome VARCHAR)"))
	for _, outcome := range []string{"failed", "cancelled", "done"} {
		ctx, cancel := context.WithCancel(t.Context())
		err := db.Transact(ctx, func() error {
			must(t, db.Exec(ctx, "INSERT INTO mine VALUES (?)", outcome))
			switch outcome {
			case "failed":
				return os.ErrInvalid
			case "cancelled":
				cancel()
			}
			return nil
		})
		cancel()
		if (err == nil) != (outcome == "done") {
			t.Errorf("%s: got %v", outcome, err)
		}
	}
	wantStrings(t, db, "FROM mine", "done")
}

func TestOutputsThatWouldDestroySomething(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{Path: newFile(t, "SELECT 1")})
	dir := t.TempDir()
	must(t, os.Symlink(db.Path(), dir+"/symbolic"))
	must(t, os.Link(db.Path(), dir+"/hard"))
	for _, path := range []string{db.Path(), db.Path() + ".wal", dir + "/symbolic", dir + "/hard"} {
		wantError(t, db.CheckOutput(path), "is the database")
	}

	table := store.RealPath(fixture.File(t, "table.csv", "x"))
	inFolder := store.RealPath(fixture.File(t, "part.csv", "x"))
	archive := store.RealPath(fixture.File(t, "all.tar", "x"))
	db.Protect("", table, filepath.Dir(inFolder), archive+"/report")
	for _, path := range []string{table, inFolder, archive} {
		wantError(t, db.CheckOutput(path), "is an input")
	}
	must(t, db.CheckOutput(inFolder+".new"))
	must(t, db.CheckOutput(fixture.File(t, "other.csv", "x")))
}

func TestLoadingLeavesTheSettingsAsTheyWere(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	must(t, db.Exec(t.Context(), "SET threads = 6; SET memory_limit = '2GiB'"))
	restore, err := db.ShareCores(t.Context())
	must(t, err)
	wantStrings(t, db, "SELECT current_setting('threads')", "3")
	restore()
	dropCache := db.CacheDropper(t.Context())
	must(t, dropCache())
	wantStrings(t, db, "SELECT current_setting('threads') || ', ' || current_setting('memory_limit')", "6, 2.0 GiB")
}
