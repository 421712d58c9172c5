package grid

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Limits on a workbook: its unpacked size, and its cells with the empty ones between them.
const (
	MaxWorkbook      = 512 << 20
	MaxWorkbookCells = 20_000_000
)

// Workbook reads each sheet of an xlsx file. Formulas are not evaluated: a cell
// gives the value that was saved with it.
func Workbook(file string, data []byte) (grids []*Grid, err error) {
	limits := excelize.Options{UnzipSizeLimit: MaxWorkbook, UnzipXMLSizeLimit: MaxWorkbook}
	book, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, Errorf(file, 0, "cannot read the workbook: %v", err)
	}
	defer book.Close()
	reader := workbookReader{file: file, book: book}
	for _, name := range book.GetSheetList() {
		g, err := reader.readSheet(name)
		if err != nil {
			return nil, err
		}
		grids = append(grids, g)
	}
	return grids, nil
}

type workbookReader struct {
	file  string
	book  *excelize.File
	cells int // in all the sheets so far
}

func (w *workbookReader) readSheet(name string) (*Grid, error) {
	sheetError := func(line int, err error) error { return Errorf(w.file, line, "sheet %q: %v", name, err) }
	// The saved values have all their digits, but only the shown ones tell 0.5 from 50%.
	saved, err := w.book.Rows(name)
	if err != nil {
		return nil, sheetError(0, err)
	}
	defer saved.Close()
	shown, err := w.book.Rows(name)
	if err != nil {
		return nil, sheetError(0, err)
	}
	defer shown.Close()

	rows := builder{grid: &Grid{File: w.file, Format: "xlsx"}}
	var percentages []place
	for line := 1; saved.Next() && shown.Next(); line++ {
		cells, err := saved.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, sheetError(line, err)
		}
		w.cells += len(cells)
		if w.cells > MaxWorkbookCells {
			return nil, Errorf(w.file, line, "the workbook has more than the limit of %d cells", MaxWorkbookCells)
		}
		shownCells, err := shown.Columns()
		if err != nil {
			return nil, sheetError(line, err)
		}
		for i := range cells {
			cells[i] = Text([]byte(cells[i]))
			if i < len(shownCells) && strings.Contains(shownCells[i], "%") {
				percentages = append(percentages, place{line, i, &cells[i]})
			}
		}
		row := Row{Line: line, Cells: cells}
		err = trimCells(w.file, row)
		if err != nil {
			return nil, err
		}
		rows.add(row)
	}
	err = saved.Error()
	if err != nil {
		return nil, sheetError(0, err)
	}
	// Looking up a format loads the whole sheet, so that waits until its size has passed the limits.
	for _, at := range percentages {
		err = w.toPercent(name, at)
		if err != nil {
			return nil, sheetError(at.line, err)
		}
	}
	return rows.grid, nil
}

// place is a cell of a sheet. Lines count from 1, and columns from 0.
type place struct {
	line, column int
	text         *string
}

// formatLiteral matches the parts of a number format that do not act on the value: quoted and escaped
// text, padding, and brackets.
var formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)

// toPercent rewrites a number that is shown with a percent sign. The saved value is a fraction, unless
// the format has the sign as mere text.
func (w *workbookReader) toPercent(sheet string, at place) error {
	value, notNumber := strconv.ParseFloat(*at.text, 64)
	if notNumber != nil {
		return nil //nolint:nilerr // Text may have a percent sign of its own.
	}
	cell, err := excelize.CoordinatesToCellName(at.column+1, at.line)
	if err != nil {
		return err
	}
	id, err := w.book.GetCellStyle(sheet, cell)
	if err != nil {
		return err
	}
	style, err := w.book.GetStyle(id)
	if err != nil {
		return err
	}
	if style.CustomNumFmt == nil || strings.Contains(formatLiteral.ReplaceAllString(*style.CustomNumFmt, ""), "%") {
		value *= 100
	}
	// Fourteen digits drop the noise that the multiplication adds.
	*at.text = strconv.FormatFloat(value, 'g', 14, 64) + "%"
	return nil
}
