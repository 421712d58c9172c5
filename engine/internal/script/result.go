package script

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Result is the rows of one statement. They are computed when they are asked
// for, each time, unless Keep has been called or the statement can run only once.
type Result struct {
	// Query is the query or plain SQL that the statement is from.
	Query *queries.Query

	session   *Session
	statement sqltext.Statement
	filters   filters
	traits    traits

	// source is a query that gives the rows, with args for its parameters.
	source string
	args   arguments
	// linesBefore is how many lines of perfql's own come before the statement in source.
	linesBefore int

	// table is the temporary table that holds the rows, if one does.
	table  string
	isKept bool

	// These remember what has been found out about the rows.
	columns   []Column
	count     int
	isCounted bool
}

// Column is a column of a result. Type is DuckDB's name for it.
type Column struct{ Name, Type string }

// IsFloat reports whether the column holds floating-point numbers.
func (c Column) IsFloat() bool { return c.Type == "DOUBLE" || c.Type == "FLOAT" }

// IsNumber reports whether the column holds numbers of any type.
func (c Column) IsNumber() bool {
	isInteger := strings.HasSuffix(c.Type, "INT") || strings.HasSuffix(c.Type, "INTEGER") || c.Type == "BIGNUM"
	isDecimal := strings.HasPrefix(c.Type, "DECIMAL") && strings.HasSuffix(c.Type, ")")
	return isInteger || isDecimal || c.IsFloat()
}

// enclosed returns the source in parentheses between two pieces of SQL, which adds one line before it.
// The source has lines of its own, so that DuckDB's errors quote nothing but the user's text.
func (r *Result) enclosed(before, after string) string {
	return before + "(\n" + r.source + "\n)" + after
}

// wrap makes the source a subquery of a new one.
func (r *Result) wrap(before, after string) {
	r.source = r.enclosed(before, after)
	r.linesBefore++
}

// bind returns SQL that has the result's source in it, with its arguments. DuckDB binds
// a statement with parameters twice and allows none in a PIVOT, so there they become constants.
// They do in a canned query too, whose binding is much of its time.
func (r *Result) bind(statement string) (string, arguments) {
	if r.traits.bindsOnce() || r.Query.IsCanned() {
		return r.args.inline(statement), nil
	}
	return statement, r.args
}

// run readies the connection for SQL that has the result's source in it, and calls work to run it.
func (r *Result) run(ctx context.Context, statement string, work func(statement string, args arguments) error) error {
	if err := r.session.prepare(ctx, statement); err != nil {
		return err
	}
	statement, args := r.bind(statement)
	// Order matters only to the rows of a query, and one that shows the setting must show the user's.
	isQuery := r.table != "" || sqltext.IsQuery(r.source)
	if !isQuery || r.traits.readsSettings {
		return work(statement, args)
	}
	return r.session.inOrder(ctx, func() error { return work(statement, args) })
}

// query runs SQL that has the result's source in it through the driver.
func (r *Result) query(ctx context.Context, statement string) (*sql.Rows, error) {
	var rows *sql.Rows
	err := r.run(ctx, statement, func(statement string, args arguments) error {
		var err error
		//nolint:rowserrcheck,sqlclosecheck // The caller reads and closes them.
		rows, err = r.session.store.Query(ctx, statement, args.forDriver()...)
		return err
	})
	if err != nil && rows != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return rows, err
}

// scanEnclosed calls scan for each row of a statement made of before, the source in parentheses, and after.
func (r *Result) scanEnclosed(ctx context.Context, before, after string, scan func(*sql.Rows) error) error {
	rows, err := r.query(ctx, r.enclosed(before, after)) //nolint:rowserrcheck // Package store reads and checks them.
	if err == nil {
		err = store.ScanAll(rows, scan)
	}
	return r.locate(ctx, err, r.linesBefore+1)
}

// Rows runs the statement.
func (r *Result) Rows(ctx context.Context) (*sql.Rows, error) {
	if err := r.holdIfRunsOnce(ctx); err != nil {
		return nil, err
	}
	rows, err := r.query(ctx, r.source)
	return rows, r.locate(ctx, err, r.linesBefore)
}

// Columns describes the result without computing it, unless the statement can run only once.
func (r *Result) Columns(ctx context.Context) ([]Column, error) {
	if err := r.holdIfRunsOnce(ctx); err != nil {
		return nil, err
	}
	if r.columns != nil {
		return r.columns, nil
	}
	var columns []Column
	err := r.scanEnclosed(ctx, "DESCRIBE FROM ", "", func(rows *sql.Rows) error {
		var c Column
		var unused sql.NullString
		err := rows.Scan(&c.Name, &c.Type, &unused, &unused, &unused, &unused)
		columns = append(columns, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.columns = columns
	return columns, nil
}

// Session returns the session that the result belongs to.
func (r *Result) Session() *Session { return r.session }

// Count returns how many rows the result has. It keeps the result, unless Write has counted them.
func (r *Result) Count(ctx context.Context) (int, error) {
	isFilteredSinceHeld := r.table != "" && !r.isHeld()
	if r.isCounted && !isFilteredSinceHeld {
		return r.count, nil
	}
	err := r.Keep(ctx)
	return r.count, err
}

// rowsPerFetch bounds the memory that Text needs, since DuckDB holds the whole answer to a query.
const rowsPerFetch = 122_880

// Text keeps the result, and calls use for n rows from offset on, with each
// value as DuckDB prints it. The slice is reused.
func (r *Result) Text(ctx context.Context, offset, n int, use func([]sql.NullString) error) error {
	if err := r.Keep(ctx); err != nil {
		return err
	}
	columns, err := r.Columns(ctx)
	if err != nil {
		return err
	}
	row := make([]sql.NullString, len(columns))
	targets := make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	scan := func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return use(row)
	}
	end := offset + min(n, r.count-offset)
	for start := offset; start < end; start += rowsPerFetch {
		limit := fmt.Sprintf(" LIMIT %d OFFSET %d", min(rowsPerFetch, end-start), start)
		if err := r.scanEnclosed(ctx, "SELECT COLUMNS(*)::VARCHAR FROM ", limit, scan); err != nil {
			return err
		}
	}
	return nil
}
