package script

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Result is the rows of one statement. They are computed when they are asked
// for, each time, unless Keep has been called or the statement can run only once.
type Result struct {
	// Query is the query or plain SQL that the statement is from.
	Query *queries.Query

	db        *Session
	statement sqltext.Statement
	source    string // a query that gives the rows
	wrapped   int    // the lines of perfql's own in source before the statement
	args      []any
	filters   filters
	columns   []Column
	traits    traits
	table     string // that holds the rows, if one does
	kept      bool
	counted   bool
	count     int
}

// Column is a column of a result. Type is DuckDB's name for it.
type Column struct{ Name, Type string }

// IsFloat reports whether the column holds floating-point numbers.
func (c Column) IsFloat() bool { return c.Type == "DOUBLE" || c.Type == "FLOAT" }

// IsNumber reports whether the column holds numbers of any type.
func (c Column) IsNumber() bool {
	return c.IsFloat() || c.Type == "BIGNUM" || strings.HasSuffix(c.Type, "INT") || strings.HasSuffix(c.Type, "INTEGER") ||
		strings.HasPrefix(c.Type, "DECIMAL") && strings.HasSuffix(c.Type, ")")
}

// run calls work to run SQL that has the result's source in it.
func (r *Result) run(ctx context.Context, statement string, work func(statement string, args []any) error) error {
	if err := r.db.prepare(ctx, statement); err != nil {
		return err
	}
	statement, args := r.bound(statement)
	// Only the rows of a query depend on it, and one that shows the setting must show the user's.
	if r.traits.readsSettings || r.table == "" && !sqltext.IsQuery(r.source) {
		return work(statement, args)
	}
	return r.db.inOrder(ctx, func() error { return work(statement, args) })
}

// runNatively runs SQL, and calls use, which may be nil, if it gives rows.
func (r *Result) runNatively(ctx context.Context, statement string, use func(native, *mapping.Result) error) error {
	return r.run(ctx, statement, func(statement string, args []any) error {
		return r.db.natively(ctx, func(n native) error {
			if use == nil {
				return n.run(statement, args, nil)
			}
			return n.run(statement, args, func(result *mapping.Result) error { return use(n, result) })
		})
	})
}

// query runs SQL through the driver.
func (r *Result) query(ctx context.Context, statement string) (rows *sql.Rows, err error) {
	err = r.run(ctx, statement, func(statement string, args []any) error {
		rows, err = r.db.store.Query(ctx, statement, args...) //nolint:rowserrcheck,sqlclosecheck // the caller's
		return err
	})
	if err != nil && rows != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return rows, err
}

// with runs a statement made of before, the result's source, and after.
func (r *Result) with(ctx context.Context, before, after string, use func(*sql.Rows) error) error {
	rows, err := r.query(ctx, before+"(\n"+r.source+"\n)"+after)
	if err != nil {
		return r.locate(ctx, err, r.wrapped+1)
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		err = use(rows)
	}
	return r.locate(ctx, cmp.Or(err, rows.Err()), r.wrapped+1)
}

// settle holds the rows of a statement that can run only once.
func (r *Result) settle(ctx context.Context) error {
	if !r.traits.runsOnce() {
		return nil
	}
	return r.hold(ctx)
}

// Rows runs the statement.
func (r *Result) Rows(ctx context.Context) (*sql.Rows, error) {
	if err := r.settle(ctx); err != nil {
		return nil, err
	}
	rows, err := r.query(ctx, r.source)
	return rows, r.locate(ctx, err, r.wrapped)
}

// Columns describes the result without computing it, unless the statement can run only once.
func (r *Result) Columns(ctx context.Context) ([]Column, error) {
	if err := r.settle(ctx); err != nil {
		return nil, err
	}
	if r.columns != nil {
		return r.columns, nil
	}
	var columns []Column
	err := r.with(ctx, "DESCRIBE FROM ", "", func(rows *sql.Rows) error {
		var c Column
		var rest sql.NullString
		err := rows.Scan(&c.Name, &c.Type, &rest, &rest, &rest, &rest)
		columns = append(columns, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.columns = columns
	return columns, nil
}

// Count returns how many rows the result has. It keeps the result, unless Write has counted them.
func (r *Result) Count(ctx context.Context) (n int, err error) {
	if !r.counted || r.table != "" && !r.isHeld() { // a filter makes the count of held rows void
		err = r.Keep(ctx)
	}
	return r.count, err
}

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
	row, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	// DuckDB holds a whole answer in memory, so a long result is fetched in pieces.
	const piece = 122_880
	for end := offset + min(n, r.count-offset); offset < end; offset += piece {
		err := r.with(ctx, "SELECT COLUMNS(*)::VARCHAR FROM ", fmt.Sprintf(" LIMIT %d OFFSET %d", min(piece, end-offset), offset), func(rows *sql.Rows) error {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			return use(row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
