package store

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

// Options says which database to open.
type Options struct {
	// Path is the database file. Without one, the database is in memory.
	Path string
	Mode Mode
	// Wait is how long to wait for one holder of a lock.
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
	formats   formats
	inputs    []string
}

// Open opens a database. It makes no network call, and neither does DuckDB
// unless a statement installs an extension or names a URL.
func Open(ctx context.Context, options Options) (*DB, error) {
	db := &DB{options: options}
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
		return db.CreateLocal(ctx)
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

// Notify passes on a remark that is neither data nor an error.
func (db *DB) Notify(message string) {
	if db.options.Notify != nil {
		db.options.Notify(message)
	}
}

// Exec runs perfql's own SQL.
func (db *DB) Exec(ctx context.Context, query string, args ...any) error {
	_, err := db.conn.ExecContext(ctx, query, args...)
	return err
}

// rollback ends the transaction, if there is one.
func (db *DB) rollback() { _ = db.Exec(context.Background(), "ROLLBACK") }

// Transact runs work in a transaction.
func (db *DB) Transact(ctx context.Context, work func() error) error {
	if err := db.Exec(ctx, "BEGIN"); err != nil {
		return err
	}
	err := cmp.Or(work(), ctx.Err())
	if err == nil {
		// Interrupted, a commit would leave it unknown whether it took place.
		err = db.Exec(context.WithoutCancel(ctx), "COMMIT")
	}
	if err != nil {
		db.rollback()
	}
	return err
}

// Each calls scan for every row of a query.
func (db *DB) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	return ScanAll(rows, scan)
}

// ScanAll calls scan for every row, and closes the rows.
func ScanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Query runs SQL as it stands, and defines no macro for it.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := db.Attach(ctx); err != nil {
		return nil, err
	}
	return db.conn.QueryContext(ctx, query, args...)
}

// Strings returns the first column of a query's rows as text, without the NULLs.
func (db *DB) Strings(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return ScanStrings(rows)
}

// ScanStrings returns the first column of the rows as text, without the NULLs, and closes the rows.
func ScanStrings(rows *sql.Rows) ([]string, error) {
	var values []string
	err := ScanAll(rows, func(rows *sql.Rows) error {
		var value sql.NullString
		err := rows.Scan(&value)
		if value.Valid {
			values = append(values, value.String)
		}
		return err
	})
	return values, err
}

// Integer returns the one whole number that a query gives.
func (db *DB) Integer(ctx context.Context, query string) (int64, error) {
	var n int64
	err := db.conn.QueryRowContext(ctx, query).Scan(&n)
	return n, err
}

// Count returns the number of rows in a table or a subquery.
func (db *DB) Count(ctx context.Context, source string) (int, error) {
	n, err := db.Integer(ctx, "SELECT count(*) FROM "+source)
	return int(n), err
}

// ExecCount runs a statement, and returns how many rows it changed.
func (db *DB) ExecCount(ctx context.Context, statement string, args ...any) (int, error) {
	result, err := db.conn.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// HasFile reports whether the database is a file, and not only in memory.
func (db *DB) HasFile() bool { return db.file != nil }

// FilePath returns the absolute path of the database file with links resolved, or "" in memory.
func (db *DB) FilePath() string {
	if db.file == nil {
		return ""
	}
	return db.file.path
}
