package page

import (
	"context"
	"slices"
	"strconv"
	"strings"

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

func (b *builder) query(sql string) (all result) {
	if b.err != nil {
		return all
	}
	b.err = b.db.Execute(b.ctx, engine.Script{Query: queries.Plain("", sql)}, func(r *engine.Result) error {
		count, err := r.Count(b.ctx)
		if err == nil {
			all.columns, err = r.Columns(b.ctx)
		}
		if err != nil {
			return err
		}
		return r.Text(b.ctx, 0, count, func(row render.Row) error {
			all.rows = append(all.rows, masked(all.columns, row))
			return nil
		})
	})
	return all
}

// masked returns a copy of a row without the secrets that an earlier release may have stored in a run's names.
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

type key [2]string

// by groups rows by their first n columns, and takes those away.
func (r result) by(n int) map[key]result {
	groups := map[key]result{}
	for _, row := range r.rows {
		var k key
		for i := range n {
			k[i] = row[i].String
		}
		groups[k] = result{r.columns[n:], append(groups[k].rows, row[n:])}
	}
	return groups
}

func (r result) without(name string) result {
	i := slices.IndexFunc(r.columns, func(c engine.Column) bool { return c.Name == name })
	if i < 0 {
		return r
	}
	rest := result{columns: slices.Delete(slices.Clone(r.columns), i, i+1)}
	for _, row := range r.rows {
		rest.rows = append(rest.rows, slices.Delete(slices.Clone(row), i, i+1))
	}
	return rest
}

func (r result) source() render.Source {
	return render.Source{Columns: r.columns, Rows: func(use func(render.Row) error) error {
		for _, row := range r.rows {
			if err := use(row); err != nil {
				return err
			}
		}
		return nil
	}}
}

type table struct {
	Head []cell
	Rows [][]cell
}

type cell struct {
	Text  string
	Full  string // if Text is shortened
	Class string
	Value string  // of a number, for sorting
	Bar   float64 // in percent
}

// newTable returns nil for no rows.
func newTable(r result) *table {
	if len(r.rows) == 0 {
		return nil
	}
	t := &table{Rows: make([][]cell, len(r.rows))}
	for i, c := range r.columns {
		class, texts, largest := c.Name, make([]string, len(r.rows)), 0.0
		if c.IsNumber() {
			class = "number"
		}
		t.Head = append(t.Head, cell{Text: strings.ReplaceAll(c.Name, "_pct", " %"), Class: class})
		for j, row := range r.rows {
			texts[j] = render.Visible(row[i].String)
			largest = max(largest, number(row[i].String))
		}
		if c.IsFloat() {
			render.Round(texts)
		}
		for j, row := range r.rows {
			item := cell{Text: texts[j], Class: class}
			switch {
			case c.IsNumber():
				item.Value = row[i].String
			case c.Name != "advice":
				if item.Text = render.Shorten(texts[j], 70); item.Text != texts[j] {
					item.Full = texts[j]
				}
			}
			if c.Name == "wall_pct" || c.Name == "overhead_pct" {
				item.Bar = min(number(item.Value), 100)
			} else if c.Name == "useful_s" && largest > 0 {
				item.Bar = 100 * number(item.Value) / largest
			}
			t.Rows[j] = append(t.Rows[j], item)
		}
	}
	return t
}

// number returns 0 for NULL.
func number(text string) float64 {
	v, _ := strconv.ParseFloat(text, 64)
	return v
}
