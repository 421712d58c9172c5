package grid

import (
	"bytes"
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
		for i := range min(len(cells), len(shownCells)) {
			cells[i] = cellText(cells[i], shownCells[i])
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
	return rows.grid, nil
}

// cellText returns a cell's saved value, in percent if it is shown so.
func cellText(saved, shown string) string {
	if !strings.HasSuffix(shown, "%") {
		return Text([]byte(saved))
	}
	fraction, err := strconv.ParseFloat(saved, 64)
	if err != nil {
		return saved
	}
	// Fourteen digits drop the noise that the multiplication adds.
	return strconv.FormatFloat(fraction*100, 'g', 14, 64) + "%"
}
