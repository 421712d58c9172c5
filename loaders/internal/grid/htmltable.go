package grid

import (
	"bytes"
	"html"
)

// tableReader lays the cells of one HTML table out on its grid.
type tableReader struct {
	grid *Grid
	gap  bool

	inRow   bool
	row     Row
	text    []byte // of all the row's cells, so that they share one string
	ends    []int  // where each cell's text ends
	covered []int  // by column: the row number up to which a cell above reaches
	number  int    // of the row
	hints   []cellHint

	inCell         bool
	columns, rows  int    // that the cell spans
	title, tooltip []byte // the last such attributes within the cell
}

type cellHint struct {
	column    int
	title, id string
}

func (t *tableReader) startRow(line int) {
	t.inRow, t.row = true, Row{Line: line}
	t.text, t.ends, t.hints = t.text[:0], t.ends[:0], t.hints[:0]
	t.number++
}

func (t *tableReader) startCell() {
	t.endCell()
	for len(t.ends) < len(t.covered) && t.covered[len(t.ends)] >= t.number {
		t.ends = append(t.ends, len(t.text))
	}
	t.inCell, t.columns, t.rows, t.title, t.tooltip = true, 1, 1, nil, nil
}

func (t *tableReader) endCell() {
	if !t.inCell {
		return
	}
	t.inCell = false
	start := 0
	if len(t.ends) > 0 {
		start = t.ends[len(t.ends)-1]
	}
	if (t.title != nil || t.tooltip != nil) && bytes.Count(t.text[start:], []byte("...")) > bytes.Count(t.text[start:], []byte("[...]")) {
		title := html.UnescapeString(string(bytes.Trim(t.title, `"'`)))
		t.hints = append(t.hints, cellHint{len(t.ends), title, string(bytes.Trim(t.tooltip, `"'`))})
	}
	for range t.columns {
		if t.rows > 1 {
			for len(t.covered) <= len(t.ends) {
				t.covered = append(t.covered, 0)
			}
			t.covered[len(t.ends)] = t.number + t.rows - 1
		}
		t.ends = append(t.ends, len(t.text))
	}
}

func (t *tableReader) endRow() (Row, []Hint) {
	t.endCell()
	t.inRow = false
	text, start := string(t.text), 0
	t.row.Cells = make([]string, len(t.ends))
	for i, end := range t.ends {
		t.row.Cells[i], start = text[start:end], end
	}
	var hints []Hint
	for _, h := range t.hints {
		hints = append(hints, Hint{&t.row.Cells[h.column], h.title, h.id})
	}
	return t.row, hints
}
