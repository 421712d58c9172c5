package engine

import (
	"context"
	"database/sql"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/queries"
)

// Params gives values to parameters, as text. A value is bound as a number where
// it is one and the statement wants no text; in single quotes it is always text.
type Params map[string]string

// Query runs SQL with database/sql's arguments. The canned queries are there as
// table macros. Of several statements, the last one's rows are returned.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.session.Query(ctx, query, args...)
}

// Strings returns the first column of a query's rows as text, without the NULLs.
func (db *DB) Strings(ctx context.Context, query string, args ...any) (values []string, err error) {
	return db.session.Strings(ctx, query, args...)
}

// Run runs a canned or saved query, given by its name or its file, and returns
// its last result. params are the query's own, and report, app, run and top.
// What Result.Explain has to say goes to Options.Notify.
func (db *DB) Run(ctx context.Context, name string, params Params) (*sql.Rows, error) {
	rows, err := db.session.Run(ctx, name, script.Params(params))
	return rows, publicError(err)
}

// Script is statements to execute.
type Script struct {
	Query *queries.Query
	// Params must each be a parameter of the query, or one of queries.Filters.
	Params Params
	// Defaults are used where the query has such a parameter and Params does not set it.
	Defaults Params
	// FirstLine is the line of Query.File on which Query.Text starts, if not the first.
	FirstLine int
}

// Execute runs a script's statements in order and stops at the first error. It
// calls use for each one that gives rows; a query only runs if use asks for them.
func (db *DB) Execute(ctx context.Context, script Script, use func(*Result) error) error {
	err := db.session.Execute(ctx, script.internal(), publicUse(use))
	return publicError(err)
}

func (s Script) internal() script.Script {
	return script.Script{
		Query:     s.Query,
		Params:    script.Params(s.Params),
		Defaults:  script.Params(s.Defaults),
		FirstLine: s.FirstLine,
	}
}

func publicUse(use func(*Result) error) func(*script.Result) error {
	return func(r *script.Result) error { return use(publicResult(r)) }
}

// InTransaction reports whether a statement has begun a transaction that none has ended. Close rolls it back.
func (db *DB) InTransaction(ctx context.Context) bool {
	return db.session.InTransaction(ctx)
}
