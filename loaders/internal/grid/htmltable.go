package grid

import (
	"bytes"
	"html"
)

// tableReader lays the cells of one HTML table out on its grid.
type tableReader struct {
	builder
	rowNumber    int
	coveredUntil []int // for each column, the number of the last row that a cell above spans

	inRow    bool
	row      Row
	text     []byte // of all the row's cells, so that they share one string
	cellEnds []int  // where each cell ends in text
	hints    []cellHint

	inCell bool
	cell   cellAttributes
}

type cellAttributes struct {
	columns, rows int    // that the cell spans
	title, hintID []byte // the last such attributes within the cell, with their quotes
}

// A cellHint is a Hint whose row is not complete yet.
type cellHint struct {
	column    int
	title, id string
}

func (t *tableReader) startRow(line int) {
	t.rowNumber++
	t.inRow = true
	t.row = Row{Line: line}
	t.text = t.text[:0]
	t.cellEnds = t.cellEnds[:0]
	t.hints = t.hints[:0]
}

func (t *tableReader) startCell() {
	t.endCell()
	for t.isCovered(len(t.cellEnds)) {
		t.cellEnds = append(t.cellEnds, len(t.text))
	}
	t.inCell = true
	t.cell = cellAttributes{columns: 1, rows: 1}
}

// isCovered reports whether a cell above spans this row in the column.
func (t *tableReader) isCovered(column int) bool {
	return column < len(t.coveredUntil) && t.coveredUntil[column] >= t.rowNumber
}

func (t *tableReader) endCell() {
	if !t.inCell {
		return
	}
	t.inCell = false
	start := 0
	if len(t.cellEnds) > 0 {
		start = t.cellEnds[len(t.cellEnds)-1]
	}
	hasTooltip := t.cell.title != nil || t.cell.hintID != nil
	if hasTooltip && isTruncated(t.text[start:]) {
		t.hints = append(t.hints, cellHint{
			column: len(t.cellEnds),
			title:  html.UnescapeString(unquote(t.cell.title)),
			id:     unquote(t.cell.hintID),
		})
	}
	for range t.cell.columns {
		if t.cell.rows > 1 {
			t.cover(len(t.cellEnds), t.rowNumber+t.cell.rows-1)
		}
		t.cellEnds = append(t.cellEnds, len(t.text))
	}
}

func (t *tableReader) cover(column, lastRow int) {
	for len(t.coveredUntil) <= column {
		t.coveredUntil = append(t.coveredUntil, 0)
	}
	t.coveredUntil[column] = lastRow
}

// isTruncated reports whether text has an ellipsis. One in brackets shortens a list, and does not count.
func isTruncated(text []byte) bool {
	return bytes.Count(text, []byte("...")) > bytes.Count(text, []byte("[...]"))
}

func (t *tableReader) endRow() (Row, []Hint) {
	t.endCell()
	t.inRow = false
	text := string(t.text)
	t.row.Cells = make([]string, len(t.cellEnds))
	start := 0
	for i, end := range t.cellEnds {
		t.row.Cells[i] = text[start:end]
		start = end
	}
	var hints []Hint
	for _, hint := range t.hints {
		hints = append(hints, Hint{Cell: &t.row.Cells[hint.column], Title: hint.title, ID: hint.id})
	}
	return t.row, hints
}
