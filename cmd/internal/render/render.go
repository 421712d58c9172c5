// Package render writes results for people: tables that fit the terminal, and the line, Markdown
// and xlsx formats. DuckDB itself writes the formats for programs.
//
// The input is a Grid, in which every value is the text that DuckDB prints for it. The package knows
// no column by its name: a query's header says what a column is for (see queries.Layout).
//
// A table is made in three steps. NewTable reads, tidies and rounds the values (table.go, answer.go).
// Then fit gives each column a width (fit.go) and shortens its text (shorten.go), which keeps locations
// whole (location.go) and different values apart (distinct.go). Write draws the lines (draw.go).
//
// Text from a report is never trusted, so control characters are spelt out first (escape.go).
package render

import (
	"database/sql"

	"github.com/perfql/perfql/engine"
)

// Row is a row of values as text.
type Row = []sql.NullString

// Grid is a result as columns and rows of text.
type Grid struct {
	Columns []engine.Column
	// EachRow calls use for each row, until that fails. The slice may be reused between calls.
	EachRow func(use func(Row) error) error
}

// GridOf returns the grid of rows that are already in memory.
func GridOf(columns []engine.Column, rows []Row) Grid {
	eachRow := func(use func(Row) error) error {
		for _, row := range rows {
			if err := use(row); err != nil {
				return err
			}
		}
		return nil
	}
	return Grid{Columns: columns, EachRow: eachRow}
}

// textOr returns the text of a value, or null if the value is NULL.
func textOr(value sql.NullString, null string) string {
	if !value.Valid {
		return null
	}
	return value.String
}
