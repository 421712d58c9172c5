package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/perfql/perfql/internal/instance"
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
	conn    *sql.Conn // There is only one, since USE, macros and temporary tables belong to it.
	twin    *sql.Conn // nil until Twin is called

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
	connector, err := instance.New()
	if err != nil {
		return err
	}
	// A start that was interrupted would leave a connection without its tables.
	ctx = context.WithoutCancel(ctx)
	db.pool = sql.OpenDB(connector)
	db.conn, err = db.pool.Conn(ctx)
	if err != nil {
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
	if db.file == nil && db.holdsOnlyMemory() {
		// Freeing takes as long as a query, and a program that is about to end need not wait for it.
		err := db.conn.Close()
		go db.pool.Close()
		return err
	}
	var err error
	if db.file != nil && db.file.attached && db.options.Mode != ReadOnly {
		db.rollback()
		err = db.Release()
	}
	if db.twin != nil {
		err = errors.Join(err, db.twin.Close())
	}
	err = errors.Join(err, db.conn.Close(), db.pool.Close())
	if db.file != nil {
		db.file.unlock()
	}
	return err
}

// holdsOnlyMemory reports whether DuckDB is known to have no file that it must finish or remove when it stops.
func (db *DB) holdsOnlyMemory() bool {
	const query = `SELECT current_setting('temp_directory'), current_setting('enable_logging')::BOOLEAN OR count(path) > 0
		FROM duckdb_databases()`
	var spillFolder string
	var hasFiles bool
	err := db.conn.QueryRowContext(context.Background(), query).Scan(&spillFolder, &hasFiles)
	if err != nil || hasFiles {
		return false
	}
	_, err = os.Stat(spillFolder)
	return errors.Is(err, fs.ErrNotExist)
}

// Path returns the database file as it was given, or "" in memory.
func (db *DB) Path() string { return db.options.Path }

// Notify passes on a remark that is neither data nor an error.
func (db *DB) Notify(message string) {
	if db.options.Notify != nil {
		db.options.Notify(message)
	}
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
