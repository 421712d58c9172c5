// Package engine is perfql as a library: it loads MAQAO ONE View reports into
// DuckDB, and queries, compares and exports them. The perfql program is built
// on this API and nothing else.
//
// Open a database, in memory or in a file. Load or LoadFS adds reports. Query
// runs SQL and Run a canned or saved query; both return *sql.Rows. Execute runs a
// whole script and hands over each Result, which can be written in several
// formats without passing through Go's memory. Why diagnoses reports, Diff
// compares two, and Export writes all tables.
//
// A DB is for one goroutine at a time. Several may be open on one file, in one
// process or many: readers share it, and a writer waits its turn.
//
// This package only declares the API. The work is done below it, in internal:
// store has the connection and the file, catalog knows the stored reports by
// name and version, ingest stores reports, script runs SQL, exchange writes and
// reads exports, stacks writes call paths for viewers, and compare matches the code of reports.
package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/perfql/perfql/engine/internal/exchange"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/stacks"
	"github.com/perfql/perfql/engine/internal/store"
)

// Mode is what may be done to a database file.
type Mode uint8

// The modes.
const (
	// ReadOnly never changes the file. Reports loaded are seen beside the stored ones until Close.
	ReadOnly Mode = iota
	// ReadWrite changes a file that exists.
	ReadWrite
	// Create is ReadWrite, and makes the file when it is first needed.
	Create
)

// DefaultWait is how long one holder of a database's lock is waited for.
const DefaultWait = time.Minute

// Options says which database to open.
type Options struct {
	// Path is the database file. Without one, the database is in memory.
	Path string
	Mode Mode
	// Wait is how long to wait for one holder of a lock: DefaultWait if 0, not at all if negative.
	Wait time.Duration
	// Notify, if set, receives remarks that are neither data nor errors.
	Notify func(message string)
}

// DB is an open database.
type DB struct {
	store   *store.DB
	session *script.Session
}

// Open opens a database. It makes no network call, and neither does DuckDB
// unless a statement installs an extension or names a URL.
func Open(ctx context.Context, options Options) (*DB, error) {
	db, err := store.Open(ctx, store.Options{
		Path:   options.Path,
		Mode:   store.Mode(options.Mode),
		Wait:   cmp.Or(options.Wait, DefaultWait),
		Notify: options.Notify,
	})
	if err != nil {
		return nil, err
	}
	return &DB{store: db, session: script.NewSession(db)}, nil
}

// Close releases the database. An open transaction is rolled back.
func (db *DB) Close() error {
	return db.store.Close()
}

// Path returns the database file as it was given, or "" in memory.
func (db *DB) Path() string {
	return db.store.Path()
}

// Release lets go of the database file's lock until the next call that needs
// it, so that an idle program keeps no other waiting. Within a transaction that
// has used the file it fails, and the lock stays.
func (db *DB) Release() error {
	return db.store.Release()
}

// Protect adds files that CheckOutput refuses, as it does the reports that were loaded.
func (db *DB) Protect(paths ...string) {
	db.store.Protect(paths...)
}

// CheckOutput refuses a path at which writing would destroy the database or an input.
func (db *DB) CheckOutput(path string) error {
	return db.store.CheckOutput(path)
}

// Export writes each of perfql's tables to a file in dir, as Parquet (the
// default) or CSV. Loading dir gives the same rows back. It replaces only files
// that are as an export left them, and none until all are written.
//
// As Folded or Pprof, it writes the call paths of each run to a file, and replaces none that has other content.
func (db *DB) Export(ctx context.Context, dir string, format Format, raw bool) error {
	if stacks.Writes(script.Format(format)) {
		return publicError(stacks.Export(ctx, db.session, dir, script.Format(format)))
	}
	return publicError(exchange.Export(ctx, db.session, dir, script.Format(format), raw))
}
