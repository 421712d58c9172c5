package vocab

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// scanner finds the tables among the rows of a file, which may be mostly prose.
type scanner struct {
	*Reader
	rows   *grid.Cursor
	tables []Table

	textReports int  // how many were met; each is a run
	hasProfile  bool // the last of them has had its table of functions
}

// A header takes at most this many rows.
const tallestHeader = 2

func (s *scanner) file() string { return s.rows.Grid.File }

func (s *scanner) scan() ([]Table, error) {
	for len(s.rows.Peek(1)) > 0 {
		err := s.step()
		if err != nil {
			return nil, err
		}
	}
	return s.tables, s.endTextReport()
}

// step reads what starts at the next row, and moves past it.
func (s *scanner) step() error {
	runs := readDescriptions(s.rows)
	if len(runs) > 0 {
		s.described = runs
		return nil
	}
	isSection, err := s.readTextSection()
	if isSection || err != nil {
		return err
	}
	l, headerRows, err := s.headerAt(s.file(), s.rows.Peek(tallestHeader))
	if l == nil || err != nil {
		s.rows.Skip(1)
		return err
	}
	s.rows.Skip(headerRows)
	table, err := s.readCode(s.rows.Grid, l, s.body(l))
	if err != nil {
		return err
	}
	for _, run := range table.Runs {
		i := slices.IndexFunc(s.described, func(described *schema.Run) bool { return described.Label == run.Label })
		if i >= 0 {
			run.Facts = s.described[i].Facts
		}
	}
	s.add(table)
	s.hasProfile = true
	return nil
}

// add keeps a table. Text reports have no labels, so their runs are numbered as MAQAO numbers them.
func (s *scanner) add(table Table) {
	if s.textReports > 0 && len(table.Runs) == 1 && table.Runs[0].Label == "" {
		table.Runs[0].Label = fmt.Sprint("run_", s.textReports-1)
	}
	s.tables = append(s.tables, table)
}

// body takes the data rows of the table with layout l. Blank lines and prose do not end a table;
// another table does.
func (s *scanner) body(l *layout) []grid.Row {
	body := make([]grid.Row, 0, min(s.rows.Buffered(), 4096))
	width := l.requiredWidth()
	detached := false // a blank line or prose came since the last data row
	foreignWidth := 0 // the width of the unknown table that the rows are in, if any
	for len(s.rows.Peek(1)) > 0 {
		row := s.rows.Peek(1)[0]
		onlyWords := !slices.ContainsFunc(row.Cells, isFigure)
		if isBanner(row) || isDescription(row) || onlyWords && s.startsTable() {
			break
		}
		detached = detached || row.Gap
		extent := extentOf(row)
		// A row in which the file ends is kept, so that reading it reports the cut.
		isCut := row.Cut || row.Open && !detached && startsLikeRow(l, row)
		isTreeRow := hasMark(row.Cell(l.columnOf[0][fName]))
		isForeignHeader := onlyWords && extent > 1 && (row.Head || detached)
		isProse := onlyWords && extent == 1 || (onlyWords || detached) && 2*extent < width
		switch {
		case isCut, isTreeRow:
		case isForeignHeader:
			foreignWidth = extent
			s.rows.Skip(1)
			continue
		case isProse, extent <= foreignWidth:
			detached = true
			s.rows.Skip(1)
			continue
		}
		body = grid.AppendRow(body, s.rows.Take())
		detached = false
		foreignWidth = 0
	}
	return body
}

// startsTable reports whether a header comes next. A faulty one counts, and the next step reports it.
func (s *scanner) startsTable() bool {
	l, _, err := s.headerAt(s.file(), s.rows.Peek(tallestHeader))
	return l != nil || err != nil
}

// startsLikeRow reports whether a file's last line starts like a row and not like a remark.
// A page that was copied whole from a browser ends in the sign of a button.
func startsLikeRow(l *layout, row grid.Row) bool {
	if len(row.Cells) > 1 || !l.fromPage {
		return true
	}
	start := row.Cell(0)
	isAlphanumeric := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' }
	isButton := start != "" && !hasMark(start) && !strings.ContainsFunc(start, isAlphanumeric)
	return !isButton && !strings.Contains(start, " ")
}

// extentOf returns the number of cells in a row, less the empty ones at its end.
func extentOf(row grid.Row) int {
	extent := len(row.Cells)
	for extent > 0 && row.Cells[extent-1] == "" {
		extent--
	}
	return extent
}
