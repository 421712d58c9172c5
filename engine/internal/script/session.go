package script

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Session runs statements on a database, and remembers what they have left on its connection.
type Session struct {
	store *store.DB
	// macros has the transaction in which each was defined, or store.NoTransaction if no rollback can undo it.
	macros map[string]int64
	held   heldTables
	// defined has the traits of the views, macros and prepared statements made here.
	defined traits

	// These note what a statement has named. Until then, DuckDB need not be asked about it.
	mayBeInTransaction   bool
	mayBeUnordered       bool
	mayHaveOtherDatabase bool
	// mayHaveOwnState is set by a statement that is no query. It may have begun a transaction, or hidden a table.
	mayHaveOwnState bool

	twin *Session
}

// NewSession returns the session of a database. A database must have no other.
func NewSession(db *store.DB) *Session {
	return &Session{store: db, macros: map[string]int64{}}
}

// Store returns the database that the statements run on.
func (s *Session) Store() *store.DB { return s.store }

// Query runs SQL with database/sql's arguments. Of several statements, the last one's rows are returned.
func (s *Session) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	// Each is prepared in its turn, since one may undo what was made ready for the next.
	statements, _ := sqltext.Split(query)
	for i, statement := range statements {
		s.mayHaveOwnState = s.mayHaveOwnState || !sqltext.IsQuery(statement.Text)
		found := s.traitsOf(statement.Text, args)
		if err := s.prepareWithViews(ctx, statement.Text, found); err != nil {
			return nil, err
		}
		if i == len(statements)-1 {
			return s.store.Query(ctx, statement.Text, args...)
		}
		if err := s.store.Exec(ctx, statement.Text); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the SQL is empty")
}

// Each calls scan for every row of a query, which may call macros.
func (s *Session) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.Query(ctx, query, args...) //nolint:rowserrcheck // Package store reads and checks them.
	if err != nil {
		return err
	}
	return store.ScanAll(rows, scan)
}

// Strings returns the first column of a query's rows as text, without the NULLs. The query may call macros.
func (s *Session) Strings(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, err := s.Query(ctx, query, args...) //nolint:rowserrcheck // Package store reads and checks them.
	if err != nil {
		return nil, err
	}
	return store.ScanStrings(rows)
}

// ResultOf returns the rows of perfql's own SQL as a result. The query describes them to whoever shows them.
func (s *Session) ResultOf(q *queries.Query, source string) *Result {
	return &Result{Query: q, session: s, source: source}
}

// transaction returns the number of the transaction that a statement has begun, or store.NoTransaction.
func (s *Session) transaction(ctx context.Context) (int64, error) {
	if !s.mayBeInTransaction {
		return store.NoTransaction, nil
	}
	return s.store.Transaction(ctx)
}

// InTransaction reports whether a statement has begun a transaction that none has ended.
func (s *Session) InTransaction(ctx context.Context) bool {
	transaction, err := s.transaction(ctx)
	return transaction != store.NoTransaction || store.IsAborted(err)
}

const orderSetting = "preserve_insertion_order"

// inOrder runs work with rows kept in their order. With the setting off, DuckDB
// honours only a statement's outermost ORDER BY, and perfql's SQL is around the user's.
func (s *Session) inOrder(ctx context.Context, work func() error) error {
	if !s.mayBeUnordered {
		return work()
	}
	ordered, err := s.store.Integer(ctx, "SELECT current_setting('"+orderSetting+"')::BIGINT")
	if err != nil || ordered == 1 {
		// If the transaction is aborted, the work fails too, and its error has a place.
		return work()
	}
	if err := s.store.Exec(ctx, "SET "+orderSetting+" = true"); err != nil {
		return err
	}
	workErr := work()
	restoreErr := s.store.Exec(context.WithoutCancel(ctx), "SET "+orderSetting+" = false")
	return cmp.Or(workErr, restoreErr)
}
