// Package engine is perfql as a library: it loads MAQAO ONE View reports into
// DuckDB, and queries, compares and exports them. The perfql program is built
// on this API and nothing else.
//
// Open a database, in memory or in a file. Load or LoadFS adds reports. Query
// runs SQL and Run a canned or saved query; both return *sql.Rows. Execute runs a
// whole script and hands over each Result, which can be written in several
// formats without passing through Go's memory. Diff compares two reports, and
// Export writes all tables.
//
// A DB is for one goroutine at a time. Several may be open on one file, in one
// process or many: readers share it, and a writer waits its turn.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/duckdb/duckdb-go/v2"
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
	options Options
	pool    *sql.DB
	conn    *sql.Conn // USE, macros and temporary tables belong to one connection

	file      *storeFile // nil in memory
	hasLocal  bool       // the tables exist in memory
	commented bool       // and have their comments
	state     *connState
	inputs    []string
}

// Open opens a database. It makes no network call, and neither does DuckDB
// unless a statement installs an extension or names a URL.
func Open(ctx context.Context, options Options) (*DB, error) {
	options.Wait = cmp.Or(options.Wait, DefaultWait)
	db := &DB{options: options, state: &connState{macros: map[string]int64{}}}
	if options.Path != "" {
		if err := db.openFile(ctx); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	return db, nil
}

// start starts DuckDB, once. That takes as long as parsing a report, so it is
// put off until the first statement, when the parsers are already at work.
func (db *DB) start(ctx context.Context) error {
	if db.conn != nil {
		return nil
	}
	// A file is attached and never opened by its path: the driver takes the path
	// for a URL, and silently drops the options after a # in it.
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"write_buffer_row_group_count": {"1"},
		"temp_directory":               {filepath.Join(os.TempDir(), "perfql-"+rand.Text())},
	}
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		return err
	}
	ctx, db.pool = context.WithoutCancel(ctx), sql.OpenDB(connector)
	if db.conn, err = db.pool.Conn(ctx); err != nil {
		return errors.Join(err, db.pool.Close())
	}
	if db.file == nil {
		return db.createLocal(ctx)
	}
	return nil
}

// Close releases the database. An open transaction is rolled back.
func (db *DB) Close() error {
	if db.conn == nil {
		return nil
	}
	var err error
	if db.file != nil && db.file.attached && db.options.Mode != ReadOnly {
		db.rollback()
		err = db.Release()
	}
	err = errors.Join(err, db.conn.Close(), db.pool.Close())
	if db.file != nil {
		db.file.unlock()
	}
	return err
}

// Path returns the database file as it was given, or "" in memory.
func (db *DB) Path() string { return db.options.Path }

func (db *DB) notify(message string) {
	if db.options.Notify != nil {
		db.options.Notify(message)
	}
}

// exec runs perfql's own SQL.
func (db *DB) exec(ctx context.Context, query string, args ...any) error {
	_, err := db.conn.ExecContext(ctx, query, args...)
	return err
}

// rollback ends the transaction, if there is one.
func (db *DB) rollback() { _ = db.exec(context.Background(), "ROLLBACK") }

// transact runs work in a transaction.
func (db *DB) transact(ctx context.Context, work func() error) error {
	if err := db.exec(ctx, "BEGIN"); err != nil {
		return err
	}
	err := cmp.Or(work(), ctx.Err())
	if err == nil {
		// Interrupted, a commit would leave it unknown whether it took place.
		err = db.exec(context.WithoutCancel(ctx), "COMMIT")
	}
	if err != nil {
		db.rollback()
	}
	return err
}

// each calls scan for every row of a query.
func (db *DB) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Strings returns the first column of a query's rows as text, without the NULLs.
func (db *DB) Strings(ctx context.Context, query string, args ...any) (values []string, err error) {
	err = db.each(ctx, func(rows *sql.Rows) error {
		var value sql.NullString
		err := rows.Scan(&value)
		if value.Valid {
			values = append(values, value.String)
		}
		return err
	}, query, args...)
	return values, err
}
