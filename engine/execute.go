package engine

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Query runs SQL with database/sql's arguments. The canned queries are there as
// table macros. Of several statements, the last one's rows are returned.
func (db *DB) Query(ctx context.Context, query string, args ...any) (rows *sql.Rows, err error) {
	err = db.withMacros(ctx, query, func() error {
		rows, err = db.conn.QueryContext(ctx, query, args...) //nolint:rowserrcheck,sqlclosecheck // the caller's
		return err
	})
	return rows, err
}

// Run runs a canned or saved query, given by its name or its file, and returns
// its last result. params are the query's own, and report, app, run and top.
func (db *DB) Run(ctx context.Context, name string, params Params) (*sql.Rows, error) {
	q, err := queries.Find(name)
	if err != nil {
		return nil, err
	}
	var last *Result
	err = db.Execute(ctx, Script{Query: q, Params: params}, func(r *Result) error {
		last = r
		return r.Keep(ctx)
	})
	if err != nil {
		return nil, err
	}
	if last == nil {
		return nil, fmt.Errorf("%s has no statement that returns rows", name)
	}
	return last.Rows(ctx)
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
	values, filters, err := db.bindings(ctx, script)
	if err != nil {
		return err
	}
	statements, _ := sqltext.Split(script.Query.Text)
	for i, s := range statements {
		s.Line += max(script.FirstLine, 1) - 1
		r := &Result{Query: script.Query, db: db, statement: s, source: s.Text, filters: filters}
		r.args = db.arguments(ctx, s.Text, values, script.Query.IsCanned())
		hasRows := sqltext.IsQuery(s.Text)
		if !hasRows {
			if hasRows, err = r.command(ctx); err != nil {
				return r.locate(ctx, err, 0)
			}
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

// command runs a statement that cannot be a subquery. If it gives rows, they are kept.
func (r *Result) command(ctx context.Context) (hasRows bool, err error) {
	if err := r.db.guardCopy(r.source); err != nil {
		return false, err
	}
	rows, err := r.db.Query(ctx, r.source, r.args...) //nolint:sqlclosecheck // it misses the defer when a closure uses rows
	if err != nil {
		return false, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil || len(types) == 0 || len(types) == 1 && (types[0].Name() == "Count" || types[0].Name() == "Success") {
		return false, cmp.Or(err, rows.Err())
	}
	var definitions []string
	for _, t := range types {
		definitions = append(definitions, sqltext.QuoteName(t.Name())+" "+t.DatabaseTypeName())
	}
	r.source, r.args = "FROM temp.main."+spoolTable, nil
	return true, r.db.spool(ctx, strings.Join(definitions, ", "), func(add func([]any) error) error {
		values, targets := make([]any, len(types)), make([]any, len(types))
		for i := range values {
			targets[i] = &values[i]
		}
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			if err := add(values); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// guardCopy refuses a COPY onto the database file: DuckDB would overwrite it, even read-only.
func (db *DB) guardCopy(statement string) error {
	var first, previous sqltext.Token
	for t := range sqltext.Code(statement) {
		first = cmp.Or(first, t)
		if db.file != nil && first.Is("copy") && previous.Is("to") && (t.Kind == sqltext.String || t.Kind == sqltext.Name) {
			if path := strings.ReplaceAll(strings.Trim(t.Text, `'"`), "''", "'"); db.isDatabase(path) {
				return db.CheckOutput(path)
			}
		}
		previous = t
	}
	return nil
}

const spoolTable = "_perfql_spool"

// spool puts rows that Go holds into a temporary table, so that they take the same path as any result.
func (db *DB) spool(ctx context.Context, columns string, fill func(add func([]any) error) error) error {
	if err := db.exec(ctx, "CREATE OR REPLACE TEMP TABLE "+spoolTable+" ("+columns+")"); err != nil {
		return err
	}
	var appender *duckdb.Appender
	err := db.conn.Raw(func(conn any) (err error) {
		c, _ := conn.(*duckdb.Conn)
		appender, err = duckdb.NewAppender(c, "temp", "main", spoolTable)
		return err
	})
	if err != nil {
		return err
	}
	var row []driver.Value
	err = fill(func(values []any) error {
		row = row[:0]
		for _, v := range values {
			row = append(row, v)
		}
		return appender.AppendRow(row...)
	})
	return errors.Join(err, appender.Close())
}

// SQLError is a statement that failed.
type SQLError struct {
	File    string // "" unless the statement is from a file
	Line    int    // where the fault is, as near as DuckDB tells
	Message string
}

func (e *SQLError) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// locate turns an error into one about the statement as the user wrote it,
// which stood after so many lines of perfql's own.
func (r *Result) locate(ctx context.Context, err error, wrapped int) error {
	cause, ok := errors.AsType[*duckdb.Error](err)
	if ctx.Err() != nil || !ok {
		return cmp.Or(ctx.Err(), err)
	}
	// A syntax error may otherwise point at the parenthesis that perfql added.
	if cause.Type == duckdb.ErrorTypeParser && wrapped > 0 {
		statement, err := r.db.conn.PrepareContext(ctx, r.statement.Text)
		if own, ok := errors.AsType[*duckdb.Error](err); ok {
			cause, wrapped = own, 0
		} else if err == nil {
			defer statement.Close()
		}
	}
	e := &SQLError{File: r.Query.File, Line: r.statement.Line, Message: strings.TrimSpace(cause.Msg)}
	if m := regexp.MustCompile(`(?s)\n+LINE (\d+): ([^\n]*)\n( *)\^\s*$`).FindStringSubmatchIndex(e.Message); m != nil {
		number, text, indent := e.Message[m[2]:m[3]], e.Message[m[4]:m[5]], m[7]-m[6]
		n, _ := strconv.Atoi(number)
		if e.Message, n = e.Message[:m[0]], n-wrapped-1; n >= 0 && n <= strings.Count(r.statement.Text, "\n") {
			e.Line += n
			shown := strconv.Itoa(e.Line)
			e.Message += fmt.Sprintf("\n\nLINE %s: %s\n%*s", shown, text, indent+len(shown)-len(number)+1, "^")
		}
	}
	if strings.Contains(e.Message, "read-only mode") {
		e.Message += "\nTo change the file, give --write. CREATE TEMP works without it."
	}
	return e
}
