package render

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/engine"
)

// MaxSheetRows is how many rows fit under a sheet's header.
const MaxSheetRows = excelize.TotalRows - 1

// Workbook writes an xlsx file with typed cells and no formulas.
func Workbook(w io.Writer, s Source) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	cells, n := make([]any, len(s.Columns)), 1
	for i, c := range s.Columns {
		cells[i] = c.Name
	}
	if err := sheet.SetRow("A1", cells); err != nil {
		return err
	}
	err = s.Rows(func(row Row) error {
		n++
		for i, value := range row {
			if len(value.String) > excelize.TotalCellChars && len(utf16.Encode([]rune(value.String))) > excelize.TotalCellChars {
				return fmt.Errorf("row %d, column %s: xlsx holds at most %d characters in a cell; use csv or parquet", n-1, s.Columns[i].Name, excelize.TotalCellChars)
			}
			if cells[i] = nil; value.Valid {
				cells[i] = typed(s.Columns[i], value.String)
			}
		}
		return sheet.SetRow("A"+strconv.Itoa(n), cells)
	})
	if err == nil {
		err = sheet.Flush()
	}
	if err != nil {
		return err
	}
	return book.Write(w)
}

// typed returns a value as a spreadsheet's type, or as text where that would change it.
func typed(c engine.Column, text string) any {
	switch {
	case c.IsNumber():
		digits := len(strings.Trim(strings.Replace(text, ".", "", 1), "-0"))
		if v, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) && (c.IsFloat() || digits <= 15) {
			return v
		}
	case c.Type == "BOOLEAN":
		return text == "true"
	case c.Type == "TIMESTAMP" || c.Type == "DATE":
		for _, layout := range []string{time.DateTime, time.DateOnly} {
			if t, err := time.Parse(layout, text); err == nil && t.Year() > 1900 {
				return t
			}
		}
	}
	return text
}
