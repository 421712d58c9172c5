package page

import (
	"cmp"
	"fmt"

	"github.com/perfql/perfql/cmd/internal/render"
)

// MostResultRows is how many rows of a query a page has. A browser is slow with more.
const MostResultRows = 5000

// resultPage is the page of one query.
type resultPage struct {
	Title, Count string
	Table        *table
}

// Result returns a page with a query's rows as a table. The grid has the first of total rows, and null stands for NULL.
func Result(question string, grid render.Grid, total int, null string) ([]byte, error) {
	var rows []render.Row
	err := grid.EachRow(func(row render.Row) error {
		rows = append(rows, masked(grid.Columns, row))
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := &table{Rows: make([][]cell, len(rows))}
	for position, source := range grid.Columns {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = row[position].String
		}
		c := column{Heading: render.Visible(source.Name), Kind: textColumn}
		cells := textCells(texts)
		if source.IsNumber() {
			c.Kind = numberColumn
			cells = numberCells(texts, c.rounded(texts, source.IsFloat()), false)
		}
		t.Head = append(t.Head, c)
		for i := range cells {
			cells[i].Column = c
			if !rows[i][position].Valid {
				cells[i].Text = render.Visible(null)
			}
			t.Rows[i] = append(t.Rows[i], cells[i])
		}
	}
	page := resultPage{Title: cmp.Or(render.Visible(question), "Result"), Count: render.Count(total, "row"), Table: t}
	if total > len(rows) {
		page.Count = fmt.Sprintf("The first %d of %d rows; a csv file holds all", len(rows), total)
	}
	return write(page.Title, "result", page)
}
