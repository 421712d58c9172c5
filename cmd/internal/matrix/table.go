package matrix

import (
	"slices"
	"strconv"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/schema"
)

// A mark follows each figure.
const (
	markBest  = "*"
	markNoise = "~"
	markNone  = " "
	// absent stands where a side has no figure.
	absent = "-"

	meansBest   = markBest + " best, or within noise of it"
	meansNoise  = markNoise + " same, or only noise"
	meansAbsent = absent + " not in that report"
)

// These widths are in a terminal's columns.
const (
	gap = 1 // before each figure; the mark of the one before widens it
	// Names of sides and of code are cut down to these widths before the sides go on in a further block.
	leastNameWidth  = 14
	leastLabelWidth = 26
	maxLabelWidth   = 72
	// nameWidthInBlocks is the room for a name where the sides need several blocks.
	nameWidthInBlocks = 20
)

// leastRows is how many rows of code a block keeps, however many blocks share the limit.
const leastRows = 6

// line is a row of the table.
type line struct {
	label    string
	isNested bool
	figures  []string // for each side
	marks    []string
	row      *engine.Row // nil for the line against the best
}

// table is the chosen rows, rounded, with a column for each side.
type table struct {
	matrix  *engine.Matrix
	style   Style
	entries []entry
	names   sideNames
	corner  string // stands above the labels
	lines   []line
}

func newTable(m *engine.Matrix, style Style) *table {
	t := &table{matrix: m, style: style}
	if style.isWhole() {
		t.fill(nest(m.Rows))
		return t
	}
	c := newChooser(m)
	t.fill(c.choose(style.MaxRows))
	if blocks := len(t.blocks()); blocks > 1 {
		t.fill(c.choose(max(style.MaxRows/blocks, min(style.MaxRows, leastRows))))
	}
	return t
}

// fill makes the lines of entries, and names the sides as fully as one block allows.
func (t *table) fill(entries []entry) {
	t.entries = entries
	t.makeLines()
	for room := maxNameWidth; room >= leastNameWidth; room-- {
		t.names = shortNames(t.matrix, room)
		if len(t.blocks()) == 1 {
			return
		}
	}
	// Further blocks are needed anyway, so the names may as well be readable.
	t.names = shortNames(t.matrix, nameWidthInBlocks)
}

func (t *table) makeLines() {
	var rows []engine.Row
	var isNested []bool
	for _, e := range t.entries {
		for position, i := range append([]int{e.row}, e.within...) {
			rows = append(rows, t.matrix.Rows[i])
			isNested = append(isNested, position > 0)
		}
	}
	unit := commonUnit(rows)
	t.corner = unitName(unit)
	t.lines = nil
	figures := roundRows(rows)
	for i, text := range labels(t.matrix.Rows, t.entries) {
		row := rows[i]
		if row.Unit != unit {
			text += " (" + unitName(row.Unit) + ")"
		}
		l := line{label: text, isNested: isNested[i], figures: figures[i], marks: marks(row), row: &row}
		t.lines = append(t.lines, l)
		if row.Kind == kindRun && slices.Contains(marks(row), markBest) {
			t.lines = append(t.lines, againstBest(row))
		}
	}
}

// commonUnit returns the unit of the code, which the run and regions need not share.
func commonUnit(rows []engine.Row) string {
	unit := schema.Seconds
	for _, row := range rows {
		unit = row.Unit
		if row.Kind != kindRun && row.Kind != kindRegion {
			break
		}
	}
	return unit
}

func unitName(unit string) string {
	switch unit {
	case schema.Seconds:
		return "seconds"
	case "%":
		return "% of each run"
	}
	return render.Visible(unit)
}

// roundRows returns the figures of each row. Those of one unit have the same decimals.
func roundRows(rows []engine.Row) [][]string {
	byUnit := map[string][]string{}
	for _, row := range rows {
		for _, cell := range row.Cells {
			text := absent
			if cell.Value.Valid {
				text = figure(cell.Value.Float64)
			}
			byUnit[row.Unit] = append(byUnit[row.Unit], text)
		}
	}
	for _, texts := range byUnit {
		render.Round(texts)
	}
	figures := make([][]string, len(rows))
	for i, row := range rows {
		figures[i] = byUnit[row.Unit][:len(row.Cells)]
		byUnit[row.Unit] = byUnit[row.Unit][len(row.Cells):]
	}
	return figures
}

// figure writes a value. A small one has the six digits that it has in the rows, so that both round alike.
func figure(value float64) string {
	const large = 1e4
	if value < large {
		return strconv.FormatFloat(value, 'g', 6, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func marks(row engine.Row) []string {
	all := make([]string, len(row.Cells))
	for side, cell := range row.Cells {
		switch {
		case cell.Best:
			all[side] = markBest
		case cell.Value.Valid && isQuiet(row):
			all[side] = markNoise
		default:
			all[side] = markNone
		}
	}
	return all
}

// againstBest returns the line that says how far each side's run is from the least.
func againstBest(run engine.Row) line {
	r := newRanking(run, sideNames{})
	l := line{label: "against the best", isNested: true}
	l.figures = slices.Repeat([]string{absent}, len(run.Cells))
	l.marks = slices.Repeat([]string{markNone}, len(run.Cells))
	least := r.value(r.sides[0])
	for _, side := range r.sides {
		if least > 0 {
			l.figures[side] = excess(r.value(side) / least)
		}
	}
	l.figures[r.sides[0]] = ""
	return l
}

func (l line) indent() int {
	if l.isNested {
		return indentWidth
	}
	return 0
}

// labelWidth returns the room that the labels would like.
func (t *table) labelWidth() int {
	widest := width(t.corner)
	for _, l := range t.lines {
		widest = max(widest, l.indent()+width(l.label))
	}
	if t.style.Width == 0 && t.style.isWhole() {
		return widest
	}
	return min(widest, maxLabelWidth)
}

// figureWidth returns the room for a side's name and figures, without the gap and the mark.
func (t *table) figureWidth(side int) int {
	widest := width(t.names.short[side])
	for _, l := range t.lines {
		widest = max(widest, len(l.figures[side]))
	}
	return widest
}

func (t *table) columnWidth(side int) int { return gap + t.figureWidth(side) + len(markNone) }

// blocks parts the sides, in their order, into as few blocks as fit the width.
func (t *table) blocks() [][]int {
	room := t.style.Width - min(t.labelWidth(), max(leastLabelWidth, t.style.Width/4)) - gap
	fewest := t.split(room)
	// Blocks of about one size leave more room to the labels, and no side stands alone at the end.
	even := fewest
	for ; room > 0 && len(fewest) > 1; room-- {
		narrower := t.split(room)
		if len(narrower) > len(fewest) {
			break
		}
		even = narrower
	}
	return even
}

func (t *table) split(room int) [][]int {
	var blocks [][]int
	used := 0
	for side := range t.matrix.Sides {
		need := t.columnWidth(side)
		if side == 0 || t.style.Width > 0 && used+need > room {
			blocks = append(blocks, nil)
			used = 0
		}
		used += need
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], side)
	}
	return blocks
}
