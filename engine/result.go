package engine

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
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

// filter applies report, app, run and top. A result without such a column is
// left alone, unless it is the script's last.
func (r *Result) filter(ctx context.Context, last bool) error {
	if len(r.filters.values) == 0 && r.filters.top < 0 {
		return nil
	}
	has := func(string) bool { return true }
	if _, byRun := r.filters.values["run"]; !r.Query.IsCanned() || byRun {
		columns, err := r.Columns(ctx)
		if err != nil {
			return err
		}
		has = func(name string) bool {
			return slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name })
		}
	}
	for column := range r.filters.values {
		if last && !has(column) {
			return &ParamError{fmt.Sprintf("the result has no column %s to filter by", column)}
		}
	}
	where, args := r.filters.where(has)
	r.source, r.args, r.wrapped = r.narrowTables()+"FROM (\n"+r.source+"\n) WHERE "+where, append(r.args, args...), r.wrapped+1
	if r.filters.top >= 0 {
		r.source += fmt.Sprint(" LIMIT ", r.filters.top)
	}
	return nil
}

// narrowTables returns a WITH clause that hides the other reports from a query
// which treats each on its own. DuckDB pushes no filter into a shared subquery.
func (r *Result) narrowTables() string {
	if !r.Query.PerReport || r.filters.values["report"] == nil {
		return ""
	}
	where, _ := r.filters.where(func(column string) bool { return column == "report" })
	var tables []string
	for _, t := range schema.Tables {
		tables = append(tables, fmt.Sprintf("%s AS NOT MATERIALIZED (FROM %[1]s WHERE %s)", t.Name, where))
	}
	return "WITH " + strings.Join(tables, ", ") + " "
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

// Explain says which reports lack what the query needs,
// or what it means that there are no rows. It returns "" if there is nothing to say.
func (r *Result) Explain(ctx context.Context) (string, error) {
	q := r.Query
	if q.Needs.Source == "" {
		return "", nil
	}
	count, err := r.Count(ctx)
	if err != nil {
		return "", err
	}
	where, args := r.filters.where(func(string) bool { return true })
	var lacking []string
	reports := 0
	err = r.db.each(ctx, func(rows *sql.Rows) error {
		var report string
		var has bool
		err := rows.Scan(&report, &has)
		if reports++; !has {
			lacking = append(lacking, report)
		}
		return err
	}, fmt.Sprintf(`SELECT report, report IN (SELECT report FROM (FROM %s) WHERE %s)
		FROM (SELECT DISTINCT report FROM runs WHERE %[2]s) ORDER BY report`, q.Needs.Source, where), args...)
	switch {
	case err != nil:
		return "", err
	case reports == 0:
		return q.Name + ": no report is loaded; give a PATH or --db", nil
	case len(lacking) == 1:
		return fmt.Sprintf("%s needs %s; %s lacks that", q.Name, q.Needs.What, lacking[0]), nil
	case len(lacking) > 0:
		return fmt.Sprintf("%s needs %s; %s lack that", q.Name, q.Needs.What, suggest.List(lacking)), nil
	case count == 0 && r.filters.top != 0:
		return q.Name + ": " + cmp.Or(q.Empty, "no rows; it needs "+q.Needs.What), nil
	}
	return "", nil
}
