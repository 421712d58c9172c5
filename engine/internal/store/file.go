package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/filelock"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// storeFile is the database on disk. It is locked while it is attached.
type storeFile struct {
	path     string // absolute, with links resolved
	name     string // as the user gave it
	readOnly bool
	wait     time.Duration
	notify   func(message string)

	attached  bool
	held      *holders
	toldOfLog bool // a reader has said that it passes a stale log by
}

func (db *DB) openFile(ctx context.Context) error {
	db.file = &storeFile{
		path:     RealPath(db.options.Path),
		name:     db.options.Path,
		readOnly: db.options.Mode == ReadOnly,
		wait:     db.options.Wait,
		notify:   db.Notify,
	}
	switch _, err := os.Stat(db.file.path); {
	case err == nil:
		return db.Attach(ctx)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case db.options.Mode == Create:
		return nil
	}
	return fmt.Errorf("%s: %w", db.options.Path, ErrNoDatabase)
}

// IsUnmade reports whether the database is yet to be made, and so is known to be empty.
func (db *DB) IsUnmade() bool {
	if db.file == nil {
		return db.conn == nil
	}
	_, err := os.Stat(db.file.path)
	return errors.Is(err, fs.ErrNotExist)
}

// Attach takes the file's lock and makes its tables the default ones.
func (db *DB) Attach(ctx context.Context) error {
	if err := db.start(ctx); err != nil || db.file == nil || db.file.attached {
		return err
	}
	info, err := os.Stat(db.file.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && db.options.Mode == Create:
		err = db.create(ctx)
	case err == nil && (!info.Mode().IsRegular() || info.Size() == 0):
		err = db.notOurs()
	case err == nil && db.options.Mode != ReadOnly:
		// Opening for writing would fold a log into the file, whoever's it is: look first.
		if err = db.attachAs(ctx, false); err == nil {
			err = db.Release()
		}
	}
	if err != nil {
		return err
	}
	return db.attachAs(ctx, db.options.Mode != ReadOnly)
}

func (db *DB) attachAs(ctx context.Context, write bool) error {
	err := db.file.whenUnlocked(ctx, write, func() error { return db.attachLocked(ctx, write) })
	switch {
	case err == nil:
	case isNotADatabase(err):
		return db.notOurs()
	case isFromNewerDuckDB(err):
		return fmt.Errorf("%s was written by a newer DuckDB than this perfql has; upgrade perfql", db.options.Path)
	default:
		return fmt.Errorf("cannot open %s: %w", db.options.Path, err)
	}
	db.file.attached = true
	if write {
		err = db.file.makeWALFolder()
	}
	if err == nil {
		err = db.checkFormat(ctx, write)
	}
	if err != nil {
		return errors.Join(err, db.Release())
	}
	return db.Exec(context.WithoutCancel(ctx), "USE "+Stored)
}

// attachLocked has DuckDB open the file, whose lock is held, and pins that lock.
func (db *DB) attachLocked(ctx context.Context, write bool) error {
	path, err := db.file.pathToAttach(write)
	if err != nil {
		return err
	}
	if path != db.file.path {
		defer os.Remove(path)
	}
	if write {
		if err := db.Exec(ctx, commitToFile); err != nil {
			return err
		}
	}
	// Small row groups are written while the next reports are parsed, and a nightly load rewrites little.
	const attach = "ATTACH %s AS %s (TYPE DUCKDB, READ_ONLY %t, ROW_GROUP_SIZE 61440)"
	if err := db.Exec(ctx, fmt.Sprintf(attach, sqltext.Quote(path), Stored, !write)); err != nil {
		return err
	}
	if err := db.file.held.lock.Pin(); err != nil {
		return errors.Join(err, db.Exec(context.WithoutCancel(ctx), "DETACH "+Stored))
	}
	return nil
}

// create builds an empty database under another name and links it into place,
// so that no kill and no rival ever sees half of one.
func (db *DB) create(ctx context.Context) error {
	draft := atomicfile.Sibling(db.file.path)
	defer os.Remove(walPath(draft))
	defer os.Remove(draft)
	// This storage version halves the file, and needs DuckDB 1.3 to read it.
	err := db.Exec(ctx, "ATTACH "+sqltext.Quote(draft)+" AS draft (TYPE DUCKDB, STORAGE_VERSION 'v1.3.0')")
	if err == nil {
		err = db.Transact(ctx, func() error {
			if err := db.file.makeWALFolder(); err != nil {
				return err
			}
			return db.Exec(ctx, tableDefinitions("draft")+tableComments("draft")+fmt.Sprintf(`
				CREATE TABLE draft.main.%[1]s AS SELECT %[2]d AS version;
				COMMENT ON TABLE draft.main.%[1]s IS 'One row: how perfql laid out this file.';
				COMMENT ON COLUMN draft.main.%[1]s.version IS 'The format version. Do not change it.'`, schema.FormatTable, schema.Format))
		})
		if err == nil {
			err = db.Exec(ctx, "CHECKPOINT draft")
		}
		err = errors.Join(err, db.Exec(context.WithoutCancel(ctx), "DETACH draft"))
	}
	if err == nil {
		err = db.file.publish(draft)
	}
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", db.options.Path, err)
	}
	return nil
}

// publish gives a new database the file's name, unless a rival has made one.
// A log that is there was left by a database that is gone.
func (f *storeFile) publish(draft string) error {
	// The lock keeps rivals from the new file until that log is out of the way.
	lock, err := filelock.Take(draft, true)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := lock.Pin(); err != nil {
		return err
	}
	err = os.Link(draft, f.path)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil { // a file system without hard links
		err = os.Rename(draft, f.path)
	}
	if err != nil {
		return err
	}
	return f.setLogAside()
}

// Release lets go of the database file's lock until the next call that needs
// it, so that an idle program keeps no other waiting. Within a transaction that
// has used the file it fails, and the lock stays.
func (db *DB) Release() error {
	if db.file == nil || !db.file.attached {
		return nil
	}
	ctx := context.Background()
	var first, second int64
	for _, id := range []*int64{&first, &second} {
		if err := db.conn.QueryRowContext(ctx, "SELECT current_transaction_id()::BIGINT").Scan(id); err != nil {
			return err
		}
	}
	if first == second {
		return errors.New("a transaction is open")
	}
	if err := db.Exec(ctx, "USE "+Local+"; DETACH DATABASE IF EXISTS "+Stored); err != nil {
		return fmt.Errorf("cannot close %s: %w", db.options.Path, err)
	}
	if db.file.attached = false; db.options.Mode != ReadOnly {
		db.file.removeWALFolder()
	}
	db.file.unlock()
	return nil
}
