package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/queries"
)

// maxTextWidth is how many characters of a name a cell shows. The whole name is its tooltip.
const maxTextWidth = 70

type table struct {
	Head []cell
	Rows [][]cell
}

type cell struct {
	Text  string
	Full  string // the whole text, if Text is shortened
	Class string
	Value string  // a number with all its digits, for sorting
	Bar   float64 // the length of the bar behind it, in percent
}

// newTable returns nil for no rows. As on a terminal, one column at most gets bars.
func newTable(r result) *table {
	if len(r.rows) == 0 {
		return nil
	}
	t := &table{Rows: make([][]cell, len(r.rows))}
	hasBars := false
	for i, c := range r.columns {
		texts := r.texts(i)
		var cells []cell
		if c.IsNumber() {
			cells = numberCells(texts, c.IsFloat())
		} else {
			cells = textCells(texts, c.Name, r.layout.IsProse(c.Name))
		}
		if !hasBars {
			for row, share := range render.BarShares(r.layout, c, texts) {
				cells[row].Bar = 100 * share
				hasBars = true
			}
		}
		t.Head = append(t.Head, cell{Text: heading(c.Name, r.layout), Class: cells[0].Class})
		for row := range cells {
			t.Rows[row] = append(t.Rows[row], cells[row])
		}
	}
	return t
}

// heading shows a percent sign in place of the suffix that stands for one in a name.
func heading(name string, layout queries.Layout) string {
	if layout.UnitOf(name) == queries.Percent {
		return strings.TrimSuffix(name, "_pct") + " " + queries.Percent
	}
	return name
}

func numberCells(values []string, round bool) []cell {
	shown := slices.Clone(values)
	if round {
		render.Round(shown)
	}
	cells := make([]cell, len(values))
	for i := range cells {
		cells[i] = cell{Text: shown[i], Value: values[i], Class: "number"}
	}
	return cells
}

func textCells(texts []string, class string, isProse bool) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i] = cell{Text: text, Class: class}
		if short := render.Shorten(text, maxTextWidth); short != text && !isProse {
			cells[i].Text = short
			cells[i].Full = text
		}
	}
	return cells
}

// number returns 0 for NULL.
func number(text string) float64 {
	v, _ := strconv.ParseFloat(text, 64)
	return v
}
