// Package grid reads the formats that tables come in: CSV and its relatives,
// Markdown, HTML and xlsx. It knows no profiler, and gives no meaning to a cell.
//
// Text turns a file's bytes into plain UTF-8. Delimited, HTML and Workbook then
// give a Grid for each table, sheet or text file: rows of trimmed text cells,
// each with its line. Blank rows are left out. A row also says what its format
// can tell about it, such as that the file ends within it, and the caller
// decides whether that is a fault. Scan and Cursor give rows one at a time.
//
// A cell may be a part of the text that it was read from, and then keeps that
// text in memory. Faults are of type Error, which has the file and line.
package grid

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on one table. Real reports stay far below them.
const (
	MaxCell    = 1 << 20 // bytes in a cell
	MaxColumns = 1 << 14 // cells in a row
	MaxSpan    = 1000    // rows or columns that one cell spans
	MaxNesting = 64      // tables within tables
)

// Grid is the rows of one table, or of a whole text file, prose included.
type Grid struct {
	File   string
	Format string // markdown, tsv, csv, html or xlsx
	ID     string // the table's id in a page
	Rows   []Row

	// DecimalComma is set where the format itself suggests it: semicolons between cells.
	DecimalComma bool
}

// Row is one line of cells. A cell that spans several places stands in the
// first, and leaves the others empty, as in a spreadsheet.
type Row struct {
	Line  int
	Cells []string
	ID    string // the row's id in a page
	Head  bool   // the format marks it as a header
	Gap   bool   // a blank line stands before it
	Open  bool   // the file ends in it, with nothing to close its last cell
	Cut   bool   // it is open, though the rows before it are closed
}

// Cell returns cell i, or "" if the row has none there.
func (r Row) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// Filled returns the cells that are not empty.
func (r Row) Filled() []string {
	var cells []string
	for _, c := range r.Cells {
		if c != "" {
			cells = append(cells, c)
		}
	}
	return cells
}

// trimCells trims a row's cells and checks the limits.
func trimCells(file string, row Row) error {
	if len(row.Cells) > MaxColumns {
		return tooWide(file, row.Line)
	}
	for i, cell := range row.Cells {
		if len(cell) > MaxCell {
			return Errorf(file, row.Line, "a cell is longer than the limit of %d bytes", MaxCell)
		}
		// Few cells need trimming, and this test is cheaper than the call.
		if cell != "" && (mayBeSpace(cell[0]) || mayBeSpace(cell[len(cell)-1])) {
			row.Cells[i] = strings.TrimSpace(cell)
		}
	}
	return nil
}

func mayBeSpace(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }

// AppendRow is append that doubles a full slice. The built-in adds only a quarter to a long one, and
// so leaves four times its size as garbage.
func AppendRow(rows []Row, row Row) []Row {
	if len(rows) == cap(rows) {
		rows = slices.Grow(rows, len(rows))
	}
	return append(rows, row)
}

// blankRows turns blank rows into the Gap of the next row.
type blankRows struct {
	pending bool // a blank row came since the last one that was kept
}

// drop reports whether a row is blank, and otherwise sets its Gap.
func (b *blankRows) drop(row *Row) bool {
	isBlank := !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" })
	row.Gap = row.Gap || b.pending
	b.pending = isBlank
	return isBlank
}

// builder collects the rows of a Grid.
type builder struct {
	grid   *Grid
	blanks blankRows
}

// add appends a row, or only remembers that it was blank.
func (b *builder) add(row Row) {
	if !b.blanks.drop(&row) {
		b.grid.Rows = AppendRow(b.grid.Rows, row)
	}
}
