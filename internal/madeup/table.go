package madeup

import (
	"encoding/csv"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Table is a lone table: a header and rows.
type Table [][]string

// join writes each row with start before its first cell, between among its cells, and end after them.
func (t Table) join(start, between, end string, escape func(string) string) string {
	var b strings.Builder
	for _, row := range t {
		separator := start
		for _, cell := range row {
			b.WriteString(separator)
			b.WriteString(escape(cell))
			separator = between
		}
		b.WriteString(end)
	}
	return b.String()
}

// Markdown returns the table as Markdown.
func (t Table) Markdown() string {
	rows := t.join("| ", " | ", " |\n", strings.NewReplacer("|", `\|`).Replace)
	return strings.Replace(rows, "\n", "\n|---|\n", 1)
}

// HTML returns the table as a page.
func (t Table) HTML() string {
	header := t[:1].join("<tr><th>", "</th><th>", "</th></tr>\n", html.EscapeString)
	rows := t[1:].join("<tr><td>", "</td><td>", "</td></tr>\n", html.EscapeString)
	return "<html><body><table>\n" + header + rows + "</table></body></html>\n"
}

// CSV returns the table as a spreadsheet saves it: between semicolons, numbers have decimal commas.
func (t Table) CSV(separator rune) string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	w.Comma = separator
	for _, row := range t {
		if separator == ';' {
			row = withDecimalCommas(row)
		}
		_ = w.Write(row) // Writing to memory does not fail.
	}
	w.Flush()
	return b.String()
}

func withDecimalCommas(row []string) []string {
	row = slices.Clone(row)
	for i, cell := range row {
		if _, err := strconv.ParseFloat(cell, 64); err == nil {
			row[i] = strings.Replace(cell, ".", ",", 1)
		}
	}
	return row
}

// XLSX returns the table as a workbook, with numbers as numbers.
func (t Table) XLSX() (string, error) {
	f := excelize.NewFile()
	defer f.Close()
	for y, row := range t {
		for x, cell := range row {
			name, _ := excelize.CoordinatesToCellName(x+1, y+1) // Both are positive.
			if err := f.SetCellDefault("Sheet1", name, cell); err != nil {
				return "", err
			}
		}
	}
	b, err := f.WriteToBuffer()
	return b.String(), err
}
