package script

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Query runs SQL with database/sql's arguments. The canned queries are there as
// table macros. Of several statements, the last one's rows are returned.
func (db *Session) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	// Each is prepared in its turn, since one may undo what was made ready for the next.
	statements, _ := sqltext.Split(query)
	for i, s := range statements {
		if err := db.prepareStored(ctx, s.Text, db.traitsOf(s.Text, args)); err != nil {
			return nil, err
		}
		if i == len(statements)-1 {
			return db.store.Query(ctx, s.Text, args...)
		}
		if err := db.store.Exec(ctx, s.Text); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the SQL is empty")
}

// Run runs a canned or saved query, given by its name or its file, and returns
// its last result. params are the query's own, and report, app, run and top.
// What Result.Explain has to say goes to Options.Notify.
func (db *Session) Run(ctx context.Context, name string, params Params) (*sql.Rows, error) {
	q, err := queries.Find(name)
	if err != nil {
		return nil, err
	}
	var last *Result
	err = db.Execute(ctx, Script{Query: q, Params: params}, func(r *Result) error {
		if last != nil {
			last.Discard()
		}
		last = r
		return r.Keep(ctx)
	})
	if err != nil {
		return nil, err
	}
	if last == nil {
		return nil, fmt.Errorf("%s has no statement that returns rows", name)
	}
	defer last.Discard()
	remark, err := last.Explain(ctx)
	if err != nil {
		return nil, err
	}
	if remark != "" {
		db.store.Notify(remark)
	}
	return last.Rows(ctx) //nolint:sqlclosecheck // the caller closes them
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
func (db *Session) Execute(ctx context.Context, script Script, use func(*Result) error) error {
	values, filters, err := db.bindings(ctx, script)
	if err != nil {
		return err
	}
	statements, _ := sqltext.Split(script.Query.Text)
	for i, s := range statements {
		s.Line += max(script.FirstLine, 1) - 1
		r := &Result{Query: script.Query, db: db, statement: s, source: s.Text, filters: filters}
		hasRows, err := r.start(ctx, values)
		if err != nil {
			return err
		}
		if !hasRows {
			continue
		}
		if err := r.filter(ctx, i == len(statements)-1); err != nil {
			return err
		}
		if err := use(r); err != nil {
			return err
		}
	}
	return nil
}

// start readies a query, and runs any other statement.
func (r *Result) start(ctx context.Context, values Params) (hasRows bool, err error) {
	r.db.dropUnwanted(ctx)
	r.args, r.traits = r.db.arguments(ctx, r.source, values, r.Query.IsCanned())
	if !r.Query.IsCanned() {
		if err := r.db.prepareStored(ctx, withConstants(r.source, r.args), r.traits); err != nil {
			return false, r.locate(ctx, err, 0)
		}
	}
	if err := r.guardPipe(ctx); err != nil {
		return false, err
	}
	if sqltext.ListsTables(r.source) {
		r.hideOwnTables()
	}
	if sqltext.IsQuery(r.source) {
		return true, nil
	}
	if err := r.db.guardCopy(withConstants(r.source, r.args)); err != nil {
		return false, err
	}
	return r.capture(ctx)
}

// guardPipe refuses a PIVOT or SUMMARIZE that would use up a pipe in looking for its columns.
func (r *Result) guardPipe(ctx context.Context) error {
	if r.traits.summarizes && r.traits.namesPipe {
		const message = "SUMMARIZE reads its input twice, and a pipe can be read once; " +
			"put the input into a table first: CREATE TEMP TABLE t AS FROM ..."
		return &SQLError{File: r.Query.File, Line: r.statement.Line, Message: message}
	}
	if !r.traits.pivots || !r.traits.namesPipe {
		return nil
	}
	text, _ := r.bound(r.source)
	count, err := r.db.parse(ctx, text)
	if err != nil || count == 1 {
		return r.locate(ctx, err, 0)
	}
	const message = "this PIVOT reads its input twice, and a pipe can be read once; " +
		"list its columns with IN, or put the input into a table first: CREATE TEMP TABLE t AS FROM ..."
	return &SQLError{File: r.Query.File, Line: r.statement.Line, Message: message}
}

// parse returns how many statements DuckDB makes of one.
func (db *Session) parse(ctx context.Context, statement string) (count int, err error) {
	err = db.natively(ctx, func(n native) (err error) {
		count, err = n.parse(statement)
		return err
	})
	return count, err
}

// guardCopy refuses a COPY onto the database file: DuckDB would overwrite it, even read-only.
func (db *Session) guardCopy(statement string) error {
	var first, previous sqltext.Token
	for t := range sqltext.Code(statement) {
		first = cmp.Or(first, t)
		isQuoted := t.Kind == sqltext.String || t.Kind == sqltext.Name
		if first.Is("copy") && previous.Is("to") && isQuoted && db.store.IsDatabase(t.Unquoted()) {
			return db.store.CheckOutput(t.Unquoted())
		}
		if !t.Is("(") {
			previous = t
		}
	}
	return nil
}
