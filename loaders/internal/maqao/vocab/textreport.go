package vocab

import (
	"regexp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

var summaryBanner = regexp.MustCompile(`(?i)^\s*\+ +[\d.]+ +- +(experiment summary|global metrics) +\+`)

// isBanner reports whether a row is a section title of the text report, or its frame.
func isBanner(row grid.Row) bool {
	const narrowest = 20
	cell := row.Cell(0)
	return len(row.Cells) == 1 && len(cell) > narrowest && cell[0] == '+' && cell[len(cell)-1] == '+'
}

// readTextSection takes a section of --output-format=text that is no table of code, if one comes next.
func (s *scanner) readTextSection() (isSection bool, err error) {
	rows := s.rows.Peek(2)
	if s.textReports > 0 && len(rows) > 1 && rows[0].Cell(0) == "Category" {
		names := s.rows.Take()
		percentages := s.rows.Take()
		return true, s.readTextCategories(names, percentages)
	}
	if !isBanner(rows[0]) {
		return false, nil
	}
	title := summaryBanner.FindStringSubmatch(rows[0].Cell(0))
	if title == nil {
		return false, nil
	}
	isMetrics := strings.EqualFold(title[1], "global metrics")
	// Each report starts with its summary, and a console log may hold several.
	if !isMetrics {
		err := s.endTextReport()
		if err != nil {
			return true, err
		}
		s.textReports++
		s.hasProfile = false
	}
	run := &schema.Run{}
	banner := s.rows.Take()
	group := ""
	for len(s.rows.Peek(1)) > 0 && !isBanner(s.rows.Peek(1)[0]) {
		row := s.rows.Take()
		// The file was split at pipes, which a command line may have.
		label, value, _ := strings.Cut(strings.Join(row.Cells, "|"), ":")
		var err error
		switch {
		case !isMetrics:
			err = s.setSummary(run, label, value)
		case value == "":
			group = label
		case label == "Potential Speedup" || strings.HasPrefix(label, "Nb Loops"):
			err = SetMetric(run, metricKey(group+": "+label), value)
		default:
			err = SetMetric(run, metricKey(label), value)
		}
		if err != nil {
			return true, grid.Errorf(s.file(), row.Line, "%v", err)
		}
	}
	s.addFacts(banner.Line, run)
	return true, nil
}

// readTextCategories reads a row of names and a row of percentages. The names lack the unit that pages give them.
func (s *scanner) readTextCategories(names, percentages grid.Row) error {
	header := grid.Row{Cells: []string{""}}
	for _, name := range names.Cells[1:] {
		header.Cells = append(header.Cells, name+" (%)")
	}
	shares, _, err := newCategoryTable(s.file(), header).shares(percentages)
	if err != nil {
		return err
	}
	s.addFacts(names.Line, &schema.Run{Categories: shares})
	return nil
}

func (s *scanner) addFacts(line int, run *schema.Run) {
	s.add(Table{Origin: schema.At(s.file(), line), Kind: Facts, Runs: []*schema.Run{run}})
}

// endTextReport checks that the text report being read, if any, came to its profile.
func (s *scanner) endTextReport() error {
	if s.textReports == 0 || s.hasProfile {
		return nil
	}
	last := s.tables[len(s.tables)-1]
	return grid.Errorf(s.file(), int(last.OriginLine.V),
		"the text report is cut short: it has no table of functions")
}
