package page

import (
	"context"
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/queries"
)

// builder runs queries until one fails.
type builder struct {
	ctx context.Context
	db  *engine.DB
	err error
}

// result is a query's rows as text.
type result struct {
	columns []engine.Column
	rows    []render.Row
}

// query runs SQL. After any error it does nothing.
func (b *builder) query(sql string) result {
	var all result
	if b.err == nil {
		b.err = b.read(sql, &all)
	}
	return all
}

func (b *builder) read(sql string, into *result) error {
	return b.db.Execute(b.ctx, engine.Script{Query: queries.Plain("", sql)}, func(r *engine.Result) error {
		count, err := r.Count(b.ctx)
		if err != nil {
			return err
		}
		into.columns, err = r.Columns(b.ctx)
		if err != nil {
			return err
		}
		return r.Text(b.ctx, 0, count, func(row render.Row) error {
			into.rows = append(into.rows, masked(into.columns, row))
			return nil
		})
	})
}

// masked returns a copy of a row without the secrets that an earlier release may have stored in a
// run's names. Which columns those are is a fact of the stored data, so no header can turn it off.
func masked(columns []engine.Column, row render.Row) render.Row {
	row = slices.Clone(row)
	for i, c := range columns {
		switch c.Name {
		case "app", "module":
			row[i].String = secret.Text(row[i].String)
		case "run", "baseline":
			row[i].String = secret.Label(row[i].String)
		}
	}
	return row
}

// key holds the values of the one or two columns by which rows are grouped.
type key [2]string

// by groups rows by their first n columns, and takes those away.
func (r result) by(n int) map[key]result {
	groups := map[key]result{}
	for _, row := range r.rows {
		var k key
		for i := range n {
			k[i] = row[i].String
		}
		groups[k] = result{columns: r.columns[n:], rows: append(groups[k].rows, row[n:])}
	}
	return groups
}

func (r result) source() render.Grid { return render.GridOf(r.columns, r.rows) }

// position returns that of a column. The SQL is part of the program, and tests run it all, so the column is there.
func (r result) position(column string) int {
	return slices.IndexFunc(r.columns, func(c engine.Column) bool { return c.Name == column })
}

// text returns a row's value in a column, which is empty for NULL.
func (r result) text(row render.Row, column string) string { return row[r.position(column)].String }

// texts returns the values of one column.
func (r result) texts(column string) []string {
	texts := make([]string, len(r.rows))
	for i, row := range r.rows {
		texts[i] = r.text(row, column)
	}
	return texts
}
