// Package vocab turns grids of cells into typed rows. It knows MAQAO's headers
// and their meanings, but not where MAQAO puts its files.
//
// A table of code is recognised by its headers alone, because people paste such
// tables into files of any name. It is read in four steps:
//
//   - Each header becomes a column (column.go), which has a field (field.go) and
//     perhaps the label of a run. headers.go lists every known spelling.
//   - The columns together give a layout (layout.go): the kind of table, its
//     runs, and the place of each field in each run.
//   - A record (record.go) is one row read for one run. Its numbers are parsed in
//     the notation that the whole table proves (number.go).
//   - Functions, loops and regions take from the record the fields that they
//     hold. A cell that nothing takes goes to the row's extra, so none is lost.
//
// scanner.go finds such tables among the prose of a file. Tables with a shape of
// their own have a file each: summary.go, categorytable.go, sidebyside.go,
// workbook.go and cqa.go. What is said of a whole run is in facts.go, metrics.go
// and env.go.
package vocab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// Kind is what a table holds.
type Kind uint8

// The kinds of table.
const (
	Functions Kind = iota + 1 // perhaps with their loops, as a tree
	Loops
	Regions
	Facts // about whole runs
)

// noTable is the kind of headers that make none of MAQAO's tables.
const noTable Kind = 0

// These are the ids that MAQAO's pages give to tables without recognisable headers.
const (
	globalMetricsID = "_tab_global_metrics"
	summaryIDPrefix = "_OV_"
	comparisonID    = "loop_cmp_table"
)

// Table is what one table says of each run in it.
type Table struct {
	schema.Origin
	Kind    Kind
	Runs    []*schema.Run // a Label is empty where the table names none
	Notices []schema.Notice

	// VagueTime is set when the rows' Time is from the header "Time (s)", which
	// has meant both the share of the profiled time and the mean over threads.
	VagueTime bool
	// SideBySide is set for one of the many small tables of loops in a comparison.
	SideBySide bool
}

func (t *Table) noticef(at schema.Origin, format string, args ...any) {
	t.Notices = append(t.Notices, Noticef(at, format, args...))
}

// Noticef returns a notice.
func Noticef(at schema.Origin, format string, args ...any) schema.Notice {
	return schema.Notice{Origin: at, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a notice of a doubt that can change an answer.
func Warningf(at schema.Origin, format string, args ...any) schema.Notice {
	notice := Noticef(at, format, args...)
	notice.Warning = true
	return notice
}

// Reader reads the tables of one report. Its zero value is ready for use.
type Reader struct {
	// CategoryNames names the values in lprof's cats column.
	CategoryNames []string
	// Version is MAQAO's, once a table has told it.
	Version string

	described []*schema.Run           // the runs described last
	names     map[string]schema.Names // by printed name, because demangling is slow
	layouts   []*layout               // of the lprof files read so far
}

// Read returns the tables in a grid. Rows that belong to none are passed over.
func (r *Reader) Read(g *grid.Grid) ([]Table, error) { return r.ReadRows(g.Cursor()) }

// ReadRows is Read for rows that need not all be in memory. It closes the cursor.
func (r *Reader) ReadRows(rows *grid.Cursor) ([]Table, error) {
	tables, err := r.readRows(rows)
	// A fault in the text ends the rows early, which may be what caused any other.
	fault := rows.Close()
	if fault != nil {
		return nil, fault
	}
	return tables, err
}

func (r *Reader) readRows(rows *grid.Cursor) ([]Table, error) {
	first := rows.Peek(1)
	g := rows.Grid // It has all rows if it is a page's or a workbook's.
	switch {
	case len(first) == 0:
		return nil, nil
	case g.ID == globalMetricsID, strings.HasPrefix(g.ID, summaryIDPrefix):
		table, err := r.readSummary(g)
		return []Table{table}, err
	case isCategoryHeader(first[0]):
		table, err := readCategories(withoutAverages(rows.Rest()))
		return []Table{table}, err
	case g.ID == comparisonID:
		return r.readSideBySide(g)
	case isSheet(g, summaryTitle):
		table, err := r.readSummarySheet(g)
		return []Table{table}, err
	case isSheet(g, categoriesTitle):
		table, err := readCategorySheet(g)
		return []Table{table}, err
	case isSheet(g, "ID"):
		folded, err := foldPaths(g)
		if err != nil {
			return nil, err
		}
		rows = folded.Cursor()
	}
	s := scanner{Reader: r, rows: rows}
	return s.scan()
}

// withoutAverages drops the mean over threads that old tables of categories list among the threads.
func withoutAverages(g *grid.Grid) *grid.Grid {
	kept := *g
	kept.Rows = slices.DeleteFunc(slices.Clone(g.Rows), func(row grid.Row) bool {
		name, _ := stripMark(row.Cell(0))
		return name == "AVERAGE"
	})
	return &kept
}

// namesOf returns the names of a function, given the name that the report prints.
func (r *Reader) namesOf(module, printed string) schema.Names {
	if isPlainName(printed) {
		return schema.Names{Module: module, Function: printed, ShortName: printed}
	}
	names, known := r.names[printed]
	if !known {
		names.Function = symbol.Readable(printed)
		names.ShortName = symbol.Short(names.Function)
		if r.names == nil {
			r.names = map[string]schema.Names{}
		}
		r.names[printed] = names
	}
	names.Module = module
	return names
}

// isPlainName reports whether a name has nothing to demangle or shorten: no arguments, template or clone
// suffix, and none of the prefixes of a mangled name or an outlined OpenMP region.
func isPlainName(name string) bool {
	if strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "L_") {
		return false
	}
	return !strings.Contains(name, "(") && !strings.Contains(name, ".") && !strings.Contains(name, "<")
}

// cutShort is the error for a file that ends within a row.
func cutShort(file string, row grid.Row) error {
	return grid.Errorf(file, row.Line, "the file is cut short in the middle of this row")
}
