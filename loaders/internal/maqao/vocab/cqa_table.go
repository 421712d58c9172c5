package vocab

import (
	"bytes"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// CQAReader reads the _cqa.csv files of one report. Most of each is the same header of some 350
// columns, which is split only once. Its zero value is ready for use.
type CQAReader struct {
	header cqaHeader
	cells  []string // Room for a row.
}

type cqaHeader struct {
	line    []byte // It has its line end. It is empty if the header cannot be known by a line.
	width   int
	columns map[string]int
}

func newCQAHeader(line string, row grid.Row) cqaHeader {
	header := cqaHeader{line: []byte(line), width: len(row.Cells), columns: make(map[string]int, len(row.Cells))}
	for i, name := range slices.Backward(row.Cells) { // Of several columns with one name, the first counts.
		header.columns[name] = i
	}
	return header
}

func (h cqaHeader) cell(row grid.Row, name string) string {
	column, ok := h.columns[name]
	if !ok {
		return ""
	}
	return row.Cell(column)
}

// Read returns the static analysis in one loop's file, which has a row for each path through the
// loop, and their mean last. hasRows is false for a file with no more than a header.
func (r *CQAReader) Read(file string, data []byte) (figures schema.Loop, hasRows bool, err error) {
	hasHeader := len(r.header.line) > 0 && bytes.HasPrefix(data, r.header.line)
	if hasHeader {
		data = lastRowOnly(data, len(r.header.line))
	}
	text := grid.Text(data)
	var mean grid.Row
	err = grid.Scan(file, text, ';', func(row grid.Row) error {
		switch {
		case !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" }):
		case hasHeader:
			r.cells = append(r.cells[:0], row.Cells...)
			mean = row
			mean.Cells = r.cells
		default:
			hasHeader = true
			r.header = newCQAHeader(plainFirstLine(text, row), row)
		}
		return nil
	})
	if err != nil || mean.Cells == nil {
		return schema.Loop{}, false, err
	}
	figures, err = cqaFigures(file, r.header, mean)
	return figures, true, err
}

// plainFirstLine returns the line of a row that is the text's first line and no more, or else "".
func plainFirstLine(text string, row grid.Row) string {
	line := text[:strings.IndexByte(text, '\n')+1]
	if row.Line != 1 || strings.Contains(line, `"`) {
		return ""
	}
	return line
}

// lastRowOnly empties the lines of the header and of the paths, so that the last row keeps its number.
func lastRowOnly(data []byte, headerLength int) []byte {
	lineEnd := []byte("\n")
	start := headerLength
	if bytes.IndexByte(data[start:], '"') < 0 { // A quoted cell may go on over several lines.
		filled := bytes.TrimRight(data, "; \t\r\n")
		start = max(start, bytes.LastIndexByte(filled, '\n')+1)
	}
	return append(bytes.Repeat(lineEnd, bytes.Count(data[:start], lineEnd)), data[start:]...)
}
