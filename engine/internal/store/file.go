package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/perfql/perfql/internal/sqltext"
)

// storeFile is the database on disk. It is locked while it is attached.
type storeFile struct {
	// path is absolute, with links resolved, and name is as the user gave it.
	path string
	name string

	readOnly bool
	wait     time.Duration
	notify   func(message string)

	attached bool
	held     *holders
	// toldOfLog is set once a reader has said that it does not apply a stale log.
	toldOfLog bool
}

// openFile attaches the file if it exists. In the mode Create, one that does not is made when it is first needed.
func (db *DB) openFile(ctx context.Context) error {
	db.file = &storeFile{
		path:     RealPath(db.options.Path),
		name:     db.options.Path,
		readOnly: db.options.Mode == ReadOnly,
		wait:     db.options.Wait,
		notify:   db.Notify,
	}
	_, err := os.Stat(db.file.path)
	switch {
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

// Attach starts DuckDB, takes the file's lock and makes its tables the default ones, unless that is done already.
func (db *DB) Attach(ctx context.Context) error {
	if err := db.start(ctx); err != nil {
		return err
	}
	if db.file == nil || db.file.attached {
		return nil
	}
	if err := db.checkBeforeAttach(ctx); err != nil {
		return err
	}
	return db.attachAs(ctx, db.options.Mode != ReadOnly)
}

// checkBeforeAttach makes a file that is missing, if the mode allows, and refuses one that DuckDB might damage.
func (db *DB) checkBeforeAttach(ctx context.Context) error {
	info, err := os.Stat(db.file.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && db.options.Mode == Create:
		return db.create(ctx)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", db.options.Path, ErrNoDatabase)
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() == 0:
		return db.notOurs()
	case db.options.Mode == ReadOnly:
		return nil
	}
	// Opening for writing would fold a log into the file even if that is not perfql's, so it is read first.
	if err := db.attachAs(ctx, false); err != nil {
		return err
	}
	return db.Release()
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

// Release lets go of the database file's lock until the next call that needs
// it, so that an idle program keeps no other waiting. Within a transaction that
// has used the file it fails, and the lock stays.
func (db *DB) Release() error {
	if db.file == nil || !db.file.attached {
		return nil
	}
	ctx := context.Background()
	transaction, err := db.Transaction(ctx)
	if err != nil {
		return err
	}
	if transaction != NoTransaction {
		return errors.New("a transaction is open")
	}
	if err := db.Exec(ctx, "USE "+Local+"; DETACH DATABASE IF EXISTS "+Stored); err != nil {
		return fmt.Errorf("cannot close %s: %w", db.options.Path, err)
	}
	db.file.attached = false
	if db.options.Mode != ReadOnly {
		db.file.removeWALFolder()
	}
	db.file.unlock()
	return nil
}
