package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/engine"
)

// MaxSheetRows is how many rows fit under a sheet's header.
const MaxSheetRows = excelize.TotalRows - 1

// maxSheetDigits is how many digits of a number a spreadsheet keeps.
const maxSheetDigits = 15

// Workbook writes an xlsx file with typed cells and no formulas.
func Workbook(w io.Writer, grid Grid) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := writeSheetHeader(sheet, grid.Columns); err != nil {
		return err
	}
	if err := writeSheetRows(sheet, grid); err != nil {
		return err
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

func writeSheetHeader(sheet *excelize.StreamWriter, columns []engine.Column) error {
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if err := sheet.SetPanes(frozenHeader); err != nil {
		return err
	}
	names := make([]any, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return sheet.SetRow("A1", names)
}

func writeSheetRows(sheet *excelize.StreamWriter, grid Grid) error {
	cells := make([]any, len(grid.Columns))
	number := 0
	return grid.EachRow(func(row Row) error {
		number++
		for i, value := range row {
			if !fitsCell(value.String) {
				return fmt.Errorf("row %d, column %s: xlsx holds at most %d characters in a cell; use csv or parquet",
					number, grid.Columns[i].Name, excelize.TotalCellChars)
			}
			cells[i] = nil
			if value.Valid {
				cells[i] = sheetValue(grid.Columns[i], value.String)
			}
		}
		return sheet.SetRow("A"+strconv.Itoa(number+1), cells)
	})
}

// fitsCell reports whether text is within the limit of a cell, which counts units of UTF-16.
func fitsCell(text string) bool {
	return len(text) <= excelize.TotalCellChars || len(utf16.Encode([]rune(text))) <= excelize.TotalCellChars
}

// sheetValue returns a value as a spreadsheet's type, or as text where that type would change it.
func sheetValue(c engine.Column, text string) any {
	switch {
	case c.IsNumber():
		digits := len(strings.Trim(strings.Replace(text, ".", "", 1), "-0"))
		number, err := strconv.ParseFloat(text, 64)
		if err == nil && isFinite(number) && (c.IsFloat() || digits <= maxSheetDigits) {
			return number
		}
	case c.Type == "BOOLEAN":
		return text == "true"
	case c.Type == "TIMESTAMP" || c.Type == "DATE":
		for _, layout := range []string{time.DateTime, time.DateOnly} {
			// A spreadsheet's calendar starts in 1900, and is wrong within that year.
			if date, err := time.Parse(layout, text); err == nil && date.Year() > 1900 {
				return date
			}
		}
	}
	return text
}
