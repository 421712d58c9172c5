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
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxWorkbook, UnzipXMLSizeLimit: MaxWorkbook})
	if err != nil {
		return nil, Errorf(file, 0, "cannot read the workbook: %v", err)
	}
	defer book.Close()
	budget := MaxWorkbookCells
	for _, name := range book.GetSheetList() {
		g, err := sheet(book, file, name, &budget)
		if err != nil {
			return nil, err
		}
		grids = append(grids, g)
	}
	return grids, nil
}

func sheet(book *excelize.File, file, name string, budget *int) (*Grid, error) {
	fail := func(line int, err error) (*Grid, error) { return nil, Errorf(file, line, "sheet %q: %v", name, err) }
	// The saved values have all their digits; only the shown ones tell 0.5 from 50%.
	saved, err := book.Rows(name)
	if err != nil {
		return fail(0, err)
	}
	defer saved.Close()
	shown, err := book.Rows(name)
	if err != nil {
		return fail(0, err)
	}
	defer shown.Close()

	g, gap := &Grid{File: file, Format: "xlsx"}, false
	for line := 1; saved.Next() && shown.Next(); line++ {
		cells, err := saved.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return fail(line, err)
		}
		if *budget -= len(cells); *budget < 0 {
			return nil, Errorf(file, line, "the workbook has more than the limit of %d cells", MaxWorkbookCells)
		}
		formatted, err := shown.Columns()
		if err != nil {
			return fail(line, err)
		}
		for i := range min(len(cells), len(formatted)) {
			if !strings.HasSuffix(formatted[i], "%") {
				cells[i] = Text([]byte(cells[i]))
			} else if v, err := strconv.ParseFloat(cells[i], 64); err == nil {
				cells[i] = strconv.FormatFloat(v*100, 'g', 14, 64) + "%"
			}
		}
		row := Row{Line: line, Cells: cells}
		if err := tidy(file, &row); err != nil {
			return nil, err
		}
		g.add(row, &gap)
	}
	if err := saved.Error(); err != nil {
		return fail(0, err)
	}
	return g, nil
}
