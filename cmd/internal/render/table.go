package render

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// Style says how to draw a table.
type Style struct {
	Width    int // the terminal's columns; with 0, nothing is cut
	Round    bool
	Color    bool
	NoHeader bool
	Null     string
	// IsAnswer is set for the result of a canned query. Nobody chose its columns, so it may be tidied.
	IsAnswer bool

	// Layout says what the columns are for.
	Layout queries.Layout
	// Optional lists the columns that may be left out to make the table fit, in that order.
	Optional []string
	// Skipped counts the rows that are missing from the grid, just before its row SkipAt.
	Skipped, SkipAt int
}

// Table is a result fitted to a Style.
type Table struct {
	// Omitted names the columns for which there is no room.
	Omitted []string
	// Vertical is set if the rows are too wide for any table, so that each value gets a line.
	Vertical bool

	style   Style
	rows    int
	columns []*column
	caption []string  // the context columns that have one value, shown once above the table
	remarks []*column // the columns of prose that are shown under each row
	notes   []string  // the words that stand for columns, shown under the table
}

// column holds a column's values, ready to show.
type column struct {
	engine.Column
	cells []string
	null  []bool

	fullWidth  int // what the column needs
	leastWidth int // what it needs to keep its locations whole and its values apart
	width      int // what it gets
	// claim is how much room the column gets when text must shrink, in halves of the usual room.
	claim int
	isBar bool
}

// NewTable reads all of a grid.
func NewTable(grid Grid, style Style) (*Table, error) {
	t := &Table{style: style}
	for _, c := range grid.Columns {
		c.Name = Visible(c.Name)
		t.columns = append(t.columns, &column{Column: c})
	}
	err := grid.EachRow(func(row Row) error {
		t.rows++
		for i, c := range t.columns {
			c.cells = append(c.cells, Visible(row[i].String))
			c.null = append(c.null, !row[i].Valid)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t.tidy()
	for _, c := range t.columns {
		c.prepare(style)
	}
	if style.Width > 0 {
		t.fit()
		t.shortenCells()
	}
	return t, nil
}

// Skipped returns how many rows are left out.
func (t *Table) Skipped() int { return t.style.Skipped }

// prepare rounds the values, fills in the NULLs and measures the column.
func (c *column) prepare(style Style) {
	if style.Round && c.IsFloat() {
		Round(c.cells)
	}
	if !style.NoHeader {
		c.fullWidth = width(c.Name)
	}
	null := Visible(style.Null)
	for i := range c.cells {
		if c.null[i] {
			c.cells[i] = null
		}
		c.fullWidth = max(c.fullWidth, width(c.cells[i]))
	}
	c.width = c.fullWidth
}

// canShrink reports whether the values still mean something when they are cut.
func (c *column) canShrink() bool {
	return !c.IsNumber() && c.Type != "BOOLEAN" && c.Type != "DATE" && !strings.HasPrefix(c.Type, "TIME")
}

func (c *column) isAllNull() bool { return !slices.Contains(c.null, false) }

func (c *column) isConstant() bool {
	return len(c.cells) > 0 && !slices.ContainsFunc(c.cells, func(cell string) bool { return cell != c.cells[0] })
}

// drawsTree reports whether the values are indented by the branches of a tree.
func (c *column) drawsTree() bool {
	return slices.ContainsFunc(c.cells, func(cell string) bool { return strings.ContainsAny(cell, "├└") })
}

// isProse reports whether a column holds sentences, which are wrapped and never cut. Either the
// header says so, or the values have five words on average. Names of functions do not count as words.
func (t *Table) isProse(c *column) bool {
	if t.style.Layout.IsProse(c.Name) {
		return true
	}
	var spaces, values int
	for i, cell := range c.cells {
		if c.null[i] {
			continue
		}
		if strings.Contains(cell, "::") || isSignature(cell) {
			return false
		}
		spaces += strings.Count(cell, " ")
		values++
	}
	return c.Type == "VARCHAR" && values > 0 && spaces >= 4*values
}
