package engine

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// Result is the rows of one statement. They are computed when they are asked
// for, each time, unless Keep has been called.
type Result struct {
	// Query is the query or plain SQL that the statement is from.
	Query *queries.Query

	db        *DB
	statement sqltext.Statement
	source    string // a query that gives the rows
	wrapped   int    // the lines of perfql's own in source before the statement
	args      []any
	filters   filters
	columns   []Column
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

// with runs a statement made of before, the result's source, and after.
func (r *Result) with(ctx context.Context, before, after string, use func(*sql.Rows) error) error {
	rows, err := r.db.Query(ctx, before+"(\n"+r.source+"\n)"+after, r.args...)
	if err == nil {
		defer rows.Close()
		for err == nil && rows.Next() {
			err = use(rows)
		}
		if err == nil {
			err = rows.Err()
		}
	}
	if err != nil {
		return r.locate(ctx, err, r.wrapped+1)
	}
	return nil
}

// Rows runs the statement.
func (r *Result) Rows(ctx context.Context) (*sql.Rows, error) {
	rows, err := r.db.Query(ctx, r.source, r.args...)
	if err != nil {
		return nil, r.locate(ctx, err, r.wrapped)
	}
	return rows, nil
}

// Columns describes the result without computing it.
func (r *Result) Columns(ctx context.Context) ([]Column, error) {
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
	r.columns = columns
	return columns, err
}

// KeptTable is the temporary table that holds the result on which Keep was last called.
const KeptTable = "_"

// Keep computes the rows once, into KeptTable, in place of the result kept before.
func (r *Result) Keep(ctx context.Context) error {
	if r.kept {
		return nil
	}
	count := func(rows *sql.Rows) error { return rows.Scan(&r.count) }
	const create = "CREATE OR REPLACE TEMP TABLE " + KeptTable + " AS "
	err := r.with(ctx, create+"FROM ", "", count)
	if err != nil && strings.Contains(err.Error(), "unnamed struct") { // no table can hold one
		err = r.with(ctx, create+"SELECT COLUMNS(*)::VARCHAR FROM ", "", count)
		r.columns = nil
	}
	if err == nil {
		r.source, r.args, r.kept, r.counted = "FROM temp.main."+KeptTable, nil, true, true
	}
	return err
}

// Count returns how many rows the result has. It keeps the result, unless Write has counted them.
func (r *Result) Count(ctx context.Context) (n int, err error) {
	if !r.counted {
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
	for end := min(offset+n, r.count); offset < end; offset += piece {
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
