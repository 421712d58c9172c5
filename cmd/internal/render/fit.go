package render

import (
	"slices"
	"strconv"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// These widths are in columns of the terminal.
const (
	gap = 2
	// Text shrinks to comfortableWidth before an optional column is left out, and to narrowestWidth
	// before the rows turn vertical.
	comfortableWidth = 16
	narrowestWidth   = 10

	minBarWidth = 6
	maxBarWidth = 20
)

// When text must shrink, what a row is about keeps more room than other text, and a tree needs
// still more for its indentation.
const (
	usualClaim   = 2
	subjectClaim = 3
	treeClaim    = 5
)

// fit makes the table at most as wide as the terminal. It gives up the least important things
// first: repeated context, prose on the same line, optional columns, and then the middle of long text.
func (t *Table) fit() {
	all := slices.Clone(t.columns)
	for _, c := range t.columns {
		c.claim = t.claimOf(c)
		if c.canShrink() {
			c.leastWidth = leastRoom(c.cells)
		}
	}
	if !t.fits() {
		t.moveContextToCaption()
	}
	if !t.fits() {
		t.moveProseBelowRows()
	}
	t.omitOptionalColumns()

	limit := t.widestLimit()
	if limit < narrowestWidth && t.rows > 0 {
		t.columns = all
		t.Omitted = nil
		t.remarks = nil
		t.Vertical = true
		return
	}
	t.shrinkTo(max(t.limitWithBar(limit), narrowestWidth))
	t.omitLastColumns()
	t.addBar()
}

func (t *Table) claimOf(c *column) int {
	switch {
	case !t.style.Layout.IsSubject(c.Name):
		return usualClaim
	case c.drawsTree():
		return treeClaim
	}
	return subjectClaim
}

func (t *Table) width() int {
	sum := gap * (len(t.columns) - 1)
	for _, c := range t.columns {
		sum += c.width
	}
	return sum
}

func (t *Table) fits() bool { return t.width() <= t.style.Width }

// shrinkTo limits the width of ordinary text, and that of other text in proportion to its claim.
func (t *Table) shrinkTo(limit int) {
	for _, c := range t.columns {
		c.width = c.fullWidth
		if c.canShrink() {
			forValues := limit * c.claim / usualClaim
			forName := min(width(c.Name), comfortableWidth)
			c.width = min(c.fullWidth, max(forValues, forName, c.leastWidth))
		}
	}
}

// widestLimit returns the largest limit at which the table fits, or less than narrowestWidth if none does.
func (t *Table) widestLimit() int {
	limit := t.style.Width
	for ; limit >= narrowestWidth; limit-- {
		t.shrinkTo(limit)
		if t.fits() {
			break
		}
	}
	return limit
}

// limitWithBar lowers a limit to make room for a bar. A bar is worth a few letters only of text
// that is cut in any case.
func (t *Table) limitWithBar(limit int) int {
	cutsText := slices.ContainsFunc(t.columns, func(c *column) bool { return c.fullWidth > limit })
	if !cutsText || t.barColumn() < 0 {
		return limit
	}
	for narrower := limit; narrower >= comfortableWidth+minBarWidth; narrower-- {
		t.shrinkTo(narrower)
		if t.width()+gap+minBarWidth <= t.style.Width {
			return narrower
		}
	}
	return limit
}

func (t *Table) moveContextToCaption() {
	var caption []string
	var rest []*column
	for _, c := range t.columns {
		if t.style.Layout.IsContext(c.Name) && c.isConstant() {
			caption = append(caption, c.Name+"="+c.cells[0])
		} else {
			rest = append(rest, c)
		}
	}
	if len(rest) > 0 {
		t.caption = caption
		t.columns = rest
	}
}

// moveProseBelowRows moves the columns that the header calls prose, and a last one that reads like it.
func (t *Table) moveProseBelowRows() {
	var remarks, rest []*column
	for i, c := range t.columns {
		isLast := i == len(t.columns)-1
		if t.style.Layout.IsProse(c.Name) || isLast && t.isProse(c) {
			remarks = append(remarks, c)
		} else {
			rest = append(rest, c)
		}
	}
	if len(rest) > 0 {
		t.remarks = remarks
		t.columns = rest
	}
}

// shortenCells cuts the text of each column to the room that it has got.
func (t *Table) shortenCells() {
	_, verticalRoom := t.verticalWidths()
	for _, c := range t.columns {
		switch {
		case c.isBar || !c.canShrink():
		case !t.Vertical && c.width < c.fullWidth:
			c.cells = shortenAll(c.cells, c.width)
		case t.Vertical && !t.isProse(c):
			c.cells = shortenAll(c.cells, max(verticalRoom, c.leastWidth))
		}
	}
}

// omitLastColumns cuts a header that has no rows, and so cannot turn vertical.
func (t *Table) omitLastColumns() {
	for !t.fits() && len(t.columns) > 1 {
		last := len(t.columns) - 1
		t.Omitted = slices.Insert(t.Omitted, 0, t.columns[last].Name)
		t.columns = t.columns[:last]
	}
}

// barColumn returns the index of the first column that gets a bar, or -1. A single row has nothing
// to be compared with.
func (t *Table) barColumn() int {
	if t.rows < 2 {
		return -1
	}
	return slices.IndexFunc(t.columns, func(c *column) bool {
		return BarShares(t.style.Layout, c.Column, c.cells) != nil
	})
}

// addBar draws a bar beside its column, if there is room.
func (t *Table) addBar() {
	room := min(t.style.Width-t.width()-gap, maxBarWidth)
	at := t.barColumn()
	if room < minBarWidth || at < 0 {
		return
	}
	bar := &column{Column: engine.Column{Type: "VARCHAR"}, null: make([]bool, t.rows), width: room, isBar: true}
	for _, share := range BarShares(t.style.Layout, t.columns[at].Column, t.columns[at].cells) {
		bar.cells = append(bar.cells, Bar(share, room))
	}
	t.columns = slices.Insert(t.columns, at+1, bar)
}

// BarShares returns the length of each value's bar, from 0 to 1, or nil if the column gets no bars.
// A percentage is a share of 100, and any other value a share of the column's largest.
func BarShares(layout queries.Layout, c engine.Column, cells []string) []float64 {
	// Sampling and rounding can take a share a little above 100%. A value beyond this is no share.
	const maxPercent = 110
	if !c.IsNumber() || !layout.MayHaveBar(c.Name) {
		return nil
	}
	isPercent := layout.UnitOf(c.Name) == queries.Percent
	shares := make([]float64, len(cells))
	largest := 0.0
	for i, cell := range cells {
		value, _ := strconv.ParseFloat(cell, 64) // NULL has no bar
		if value < 0 || isPercent && value > maxPercent {
			return nil
		}
		if isFinite(value) {
			shares[i] = value
			largest = max(largest, value)
		}
	}
	whole := largest
	if isPercent || largest == 0 {
		whole = 100
	}
	for i := range shares {
		shares[i] = min(shares[i]/whole, 1)
	}
	return shares
}
