package render

import (
	"slices"
	"strings"
)

// omitOptionalColumns leaves out columns until text has a comfortable width. Those without any value go
// first. One that tells rows apart goes only to keep the rows from turning vertical.
func (t *Table) omitOptionalColumns() {
	t.omitUntilFit(comfortableWidth, (*column).isAllNull)
	t.omitUntilFit(comfortableWidth, func(c *column) bool { return !t.tellsRowsApart(c) })
	t.omitUntilFit(narrowestWidth, func(*column) bool { return true })
}

// omitUntilFit leaves out the optional columns that may go, until the table fits with text at this limit.
func (t *Table) omitUntilFit(limit int, mayGo func(*column) bool) {
	for _, name := range t.style.Optional {
		t.shrinkTo(limit)
		if t.fits() {
			return
		}
		i := slices.IndexFunc(t.columns, func(c *column) bool { return c.Name == name })
		if i >= 0 && mayGo(t.columns[i]) {
			t.columns = slices.Delete(t.columns, i, i+1)
			t.Omitted = append(t.Omitted, name)
		}
	}
}

// tellsRowsApart reports whether, without a column of context, some rows would differ only in their figures.
func (t *Table) tellsRowsApart(c *column) bool {
	return t.style.Layout.IsContext(c.Name) && t.countLabels(c) < t.countLabels(nil)
}

// countLabels counts the different rows, without regard to floats and to one more column.
func (t *Table) countLabels(ignored *column) int {
	labels := map[string]bool{}
	for row := range t.rows {
		var parts []string
		for _, c := range t.columns {
			if c != ignored && !c.IsFloat() {
				parts = append(parts, c.cells[row])
			}
		}
		labels[strings.Join(parts, "\n")] = true
	}
	return len(labels)
}
