package session

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/suggest"
)

// Format is a way to write a result.
type Format struct {
	Name string
	// Aliases are file extensions, and the names that sqlite3 and DuckDB have for such a mode.
	Aliases []string
	// Binary formats are never written to a terminal.
	Binary bool
	// ForPeople formats may have sentences beside a result, or in place of an empty one.
	ForPeople bool
	// Image formats draw the result's chart.
	Image bool
	// Page formats are a whole document, which diff and compare fill with more than their rows.
	Page bool

	write func(context.Context, request) error
	// colored formats send their own escape codes, and so must spell out those in the data themselves.
	colored bool
	// summed formats are added up by their viewers, so two results would pass for one.
	summed bool
}

// Table is the default format.
var Table = &Format{
	Name: "table", Aliases: []string{"txt", "box", "duckbox", "column"},
	ForPeople: true, colored: true, write: writeTable,
}

// formats lists every output format, in the order in which help shows them.
var formats = []*Format{
	Table,
	{Name: "csv", write: writeByEngine},
	{Name: "tsv", Aliases: []string{"tabs"}, write: writeByEngine},
	{Name: "json", write: writeByEngine},
	{Name: "jsonl", Aliases: []string{"ndjson", "jsonlines"}, write: writeByEngine},
	{Name: "markdown", Aliases: []string{"md"}, ForPeople: true, write: writeMarkdown},
	{Name: "line", Aliases: []string{"lines"}, ForPeople: true, write: writeLines},
	{Name: "html", Aliases: []string{"htm"}, Page: true, write: writePage},
	{Name: "parquet", Binary: true, write: writeByEngine},
	{Name: "xlsx", Binary: true, write: writeWorkbook},
	{Name: "folded", Aliases: []string{"collapsed"}, summed: true, write: writeByEngine},
	{Name: "pprof", Binary: true, write: writeByEngine},
	{Name: "svg", Image: true, write: writeImage},
	{Name: "png", Image: true, Binary: true, write: writeImage},
}

// HoldsOneResult reports whether a second result would spoil a file of this format.
func (f *Format) HoldsOneResult() bool { return f.Binary || f.Image || f.Page || f.summed }

// FormatNames lists the formats, without their aliases. The first is the default.
func FormatNames() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return names
}

// ParseFormat returns the format with a name or alias.
func ParseFormat(name string) (*Format, error) {
	name = strings.ToLower(name)
	for _, format := range formats {
		if name == format.Name || slices.Contains(format.Aliases, name) {
			return format, nil
		}
	}
	names := FormatNames()
	suggestion := cmp.Or(suggest.Near(name, names), ";")
	return nil, fmt.Errorf("no format %q%s the formats are %s", name, suggestion, strings.Join(names, ", "))
}

// FormatOf returns the format that a file's extension names, or nil.
func FormatOf(file string) *Format {
	format, _ := ParseFormat(strings.TrimPrefix(filepath.Ext(file), "."))
	return format
}
