// Package grid reads file formats into rows of text cells. It knows nothing of
// MAQAO: what the cells mean is package vocab's business. No cell shares memory
// with the text that it was read from.
package grid

import (
	"fmt"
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

// Error is a fault at a place in a file.
type Error struct {
	File    string
	Line    int // 0 if the fault is in no one line
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Errorf returns an Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{file, line, fmt.Sprintf(format, args...)}
}

// tidy trims a row's cells and checks the limits.
func tidy(file string, row *Row) error {
	if len(row.Cells) > MaxColumns {
		return tooWide(file, row.Line)
	}
	for i, c := range row.Cells {
		if len(c) > MaxCell {
			return Errorf(file, row.Line, "a cell is longer than the limit of %d bytes", MaxCell)
		}
		if c != "" && (!isPlain(c[0]) || !isPlain(c[len(c)-1])) {
			row.Cells[i] = strings.TrimSpace(c)
		}
	}
	return nil
}

func isPlain(c byte) bool { return c > ' ' && c < utf8.RuneSelf }

func tooWide(file string, line int) error {
	return Errorf(file, line, "a row has more than the limit of %d columns", MaxColumns)
}

// add appends a row, or only remembers that it was blank.
func (g *Grid) add(row Row, gap *bool) {
	for _, c := range row.Cells {
		if c != "" {
			row.Gap, *gap = *gap, false
			g.Rows = append(g.Rows, row)
			return
		}
	}
	*gap = true
}
