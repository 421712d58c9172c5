package script

import (
	"context"
	"database/sql"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/queries"
)

// Session runs statements on a database, and remembers what they have left on its connection.
type Session struct {
	store *store.DB
	state *connState
}

// NewSession returns the session of a database. A database must have no other.
func NewSession(db *store.DB) *Session {
	return &Session{store: db, state: &connState{macros: map[string]int64{}}}
}

// Store returns the database that the statements run on.
func (db *Session) Store() *store.DB { return db.store }

// Each calls scan for every row of a query, which may call macros.
func (db *Session) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	return store.ScanAll(rows, scan)
}

// Strings returns the first column of a query's rows as text, without the NULLs. The query may call macros.
func (db *Session) Strings(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return store.ScanStrings(rows)
}

// ResultOf returns the rows of perfql's own SQL as a result. The query describes them to whoever shows them.
func (db *Session) ResultOf(q *queries.Query, source string) *Result {
	return &Result{Query: q, db: db, source: source}
}

// natively calls work with the connection, and interrupts DuckDB if ctx ends meanwhile.
func (db *Session) natively(ctx context.Context, work func(native) error) error {
	return db.store.WithHandle(ctx, func(handle mapping.Connection) error { return work(native{handle}) })
}
