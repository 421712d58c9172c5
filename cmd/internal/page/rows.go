package page

import (
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/secret"
)

// groupedBy groups rows by one or two columns. Unlike by it keeps those, which a query's chart may need.
func (r result) groupedBy(columns ...string) map[key]result {
	groups := map[key]result{}
	for _, row := range r.rows {
		var k key
		for i, column := range columns {
			k[i] = r.text(row, column)
		}
		groups[k] = result{columns: r.columns, rows: append(groups[k].rows, row)}
	}
	return groups
}

// maskedIn masks secrets in columns whose text may quote a module's name. It passes over a column that is not there.
func (r result) maskedIn(columns ...string) result {
	for i, c := range r.columns {
		if !slices.Contains(columns, c.Name) {
			continue
		}
		for _, row := range r.rows {
			row[i].String = secret.Text(row[i].String)
		}
	}
	return r
}

// where returns the rows in which a column is true.
func (r result) where(column string) result {
	isFalse := func(row render.Row) bool { return r.text(row, column) != "true" }
	return result{columns: r.columns, rows: slices.DeleteFunc(slices.Clone(r.rows), isFalse)}
}

// first returns a column's value in the first row, which must be there.
func (r result) first(column string) string { return r.text(r.rows[0], column) }

// has reports whether any row has a value in a column.
func (r result) has(column string) bool {
	return slices.ContainsFunc(r.texts(column), func(text string) bool { return text != "" })
}

func (r result) hasTrue(column string) bool { return slices.Contains(r.texts(column), "true") }
