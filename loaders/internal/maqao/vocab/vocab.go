// Package vocab turns grids of cells into typed rows. It knows MAQAO's headers
// and their meanings, and nothing of file formats.
//
// A table is recognised by its headers alone. Each header maps to a field
// (headers.go) and perhaps a run (column.go); together they give a layout. A
// record is one row read for one run, from which functions, loops and regions
// take the fields that they hold. What none takes goes to the row's extra.
package vocab

import (
	"fmt"
	"regexp"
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

// Reader reads the tables of one report.
type Reader struct {
	// CategoryNames names the values in lprof's cats column.
	CategoryNames []string
	// Version is MAQAO's, once a table has told it.
	Version string

	described []*schema.Run // the runs described last
	names     map[string]schema.Names
	layouts   []*layout
}

// Read returns the tables in a grid. Rows that belong to none are passed over.
func (r *Reader) Read(g *grid.Grid) ([]Table, error) {
	if len(g.Rows) == 0 {
		return nil, nil
	}
	switch {
	case g.ID == "_tab_global_metrics", strings.HasPrefix(g.ID, "_OV_"):
		t, err := r.summary(g)
		return []Table{t}, err
	case isCategories(g.Rows[0]):
		t, err := categories(g)
		return []Table{t}, err
	case g.ID == "loop_cmp_table":
		return r.sideBySide(g)
	}
	s := scanner{Reader: r, grid: g}
	for at := 0; at < len(g.Rows); {
		n, err := s.step(g.Rows[at:])
		if err != nil {
			return nil, err
		}
		at += n
	}
	return s.tables, s.endReport()
}

// scanner finds the tables among the rows of a file, which may be mostly prose.
type scanner struct {
	*Reader
	grid   *grid.Grid
	tables []Table

	reports int  // text reports met; each is a run
	profile bool // the last of them has had its table of functions
}

// step reads what starts at rows[0], and returns how many rows that took.
func (s *scanner) step(rows []grid.Row) (int, error) {
	if runs := descriptions(rows); len(runs) > 0 {
		s.described = runs
		return len(runs), nil
	}
	if n, err := s.textReport(rows); n > 0 || err != nil {
		return n, err
	}
	l, n, err := s.headerAt(s.grid.File, rows)
	if l == nil || err != nil {
		return 1, err
	}
	body, taken := s.body(l, rows[n:])
	t, err := s.readCode(s.grid, l, body)
	for _, run := range t.Runs {
		if i := slices.IndexFunc(s.described, func(d *schema.Run) bool { return d.Label == run.Label }); i >= 0 {
			run.Facts = s.described[i].Facts
		}
	}
	s.add(t)
	s.profile = true
	return n + taken, err
}

func (s *scanner) add(t Table) {
	if s.reports > 0 && len(t.Runs) == 1 && t.Runs[0].Label == "" {
		t.Runs[0].Label = fmt.Sprint("run_", s.reports-1)
	}
	s.tables = append(s.tables, t)
}

// body returns the data rows of the table with layout l, and how many rows it
// looked at. Blank lines and prose do not end a table; another table does.
func (s *scanner) body(l *layout, rows []grid.Row) (body []grid.Row, taken int) {
	width := 0 // up to the last figure that every row should have
	for i, c := range l.columns {
		if c.field.isPerRun() && !c.field.isText() && !isOptional(c.field) {
			width = i + 1
		}
	}
	body = make([]grid.Row, 0, min(len(rows), 4096))
	apart := false // prose came since the last data row
	foreign := 0   // the width of an unknown table that we are in
	for i, row := range rows {
		extent, wordy := extentOf(row), !slices.ContainsFunc(row.Cells, isFigure)
		if isBanner(row) || isDescription(row) {
			return body, i
		}
		if wordy {
			if next, _, err := s.headerAt(s.grid.File, rows[i:]); next != nil || err != nil {
				return body, i
			}
		}
		apart = apart || row.Gap
		switch {
		case row.Cut, row.Open && !apart && looksCut(l, row), hasMark(row.Cell(l.at[0][fName])):
		case wordy && extent > 1 && (row.Head || apart):
			foreign = extent
			continue
		case extent <= foreign, wordy && extent == 1, (wordy || apart) && 2*extent < width:
			apart = true
			continue
		}
		body, apart, foreign = append(body, row), false, 0
	}
	return body, len(rows)
}

func isFigure(cell string) bool { return cell != "" && isNumeric(cell) }

// looksCut reports whether a file's last line starts like a row and not like a remark.
func looksCut(l *layout, row grid.Row) bool {
	return len(row.Cells) > 1 || !l.page || !strings.Contains(row.Cell(0), " ")
}

func extentOf(row grid.Row) int {
	n := len(row.Cells)
	for n > 0 && row.Cells[n-1] == "" {
		n--
	}
	return n
}

// Separators are the characters that may stand between the cells of a text file.
const Separators = "|\t;,"

// Every header that makes a table has one of these in some cell.
var clues = []string{"coverage", "wall", "thread", "time_", "speedup", "instances", "parallelism", "stride", "vector", "efficiency", "gflops", "experiment summary"}

func hasClue(lower string) bool {
	return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) })
}

// Separated returns those of Separators that make some line of text a header.
// It is much cheaper than reading the text, and most files are no reports.
func Separated(text string) (found []rune) {
	lower := strings.ToLower(text)
	if !hasClue(lower) {
		return nil
	}
	for line := range strings.Lines(lower) {
		if !hasClue(line) {
			continue
		}
		for _, sep := range Separators {
			if !slices.Contains(found, sep) && isHeaderLine(line, sep) {
				found = append(found, sep)
			}
		}
	}
	return found
}

func isHeaderLine(line string, sep rune) bool {
	if sep == '|' && summaryBanner.MatchString(line) {
		return true
	}
	if !strings.ContainsRune(line, sep) {
		return false
	}
	var has [fieldCount]bool
	for cell := range strings.SplitSeq(line, string(sep)) {
		if len(cell) < 1000 {
			f := parseHeader(strings.Trim(cell, " \t\n\"*`")).field
			if has[f] = true; f.isRegion() {
				return true
			}
		}
	}
	return slices.Contains(has[fName:fCategories], true) && slices.Contains(has[fVectorization:], true)
}

var pageClue = regexp.MustCompile(`(?i)^>\s*(loop id|start addr|asm loop id|walltime sum.*|binary ?\(%\)|[a-z ]*coverage[^<>]*\(%[^<>]*\))\s*<`)

// MayBePage reports whether HTML has the headers of any table that Read knows.
func MayBePage(text string) bool {
	if strings.Contains(text, "_tab_global_metrics") {
		return true
	}
	for rest := text; ; rest = rest[1:] {
		i := strings.IndexByte(rest, '>')
		if i < 0 {
			return false
		}
		if rest = rest[i:]; len(rest) > 1 && rest[1] != '<' && pageClue.MatchString(rest[:min(len(rest), 300)]) {
			return true
		}
	}
}

// namesOf returns the names of a function that a report prints as printed.
func (r *Reader) namesOf(module, printed string) schema.Names {
	if strings.IndexByte(printed, '(') < 0 && strings.IndexByte(printed, '.') < 0 && strings.IndexByte(printed, '<') < 0 && !strings.HasPrefix(printed, "_Z") && !strings.HasPrefix(printed, "L_") {
		return schema.Names{Module: module, Function: printed, ShortName: printed}
	}
	n, ok := r.names[printed]
	if !ok {
		n.Function = symbol.Readable(printed)
		n.ShortName = symbol.Short(n.Function)
		if r.names == nil {
			r.names = map[string]schema.Names{}
		}
		r.names[printed] = n
	}
	n.Module = module
	return n
}

// Noticef returns a notice.
func Noticef(at schema.Origin, format string, args ...any) schema.Notice {
	return schema.Notice{Origin: at, Message: fmt.Sprintf(format, args...)}
}
