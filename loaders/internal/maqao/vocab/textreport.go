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

// readTextSection reads a section of --output-format=text that is no table of
// code. It returns how many rows it took, which is 0 if none starts at rows[0].
func (s *scanner) readTextSection(rows []grid.Row) (int, error) {
	if s.textReports > 0 && len(rows) > 1 && rows[0].Cell(0) == "Category" {
		return 2, s.readTextCategories(rows[0], rows[1])
	}
	if !isBanner(rows[0]) {
		return 0, nil
	}
	title := summaryBanner.FindStringSubmatch(rows[0].Cell(0))
	if title == nil {
		return 0, nil
	}
	isMetrics := strings.EqualFold(title[1], "global metrics")
	// Each report starts with its summary, and a console log may hold several.
	if !isMetrics {
		err := s.endTextReport()
		if err != nil {
			return 0, err
		}
		s.textReports++
		s.hasProfile = false
	}
	run := &schema.Run{}
	taken := 1
	group := ""
	for _, row := range rows[1:] {
		if isBanner(row) {
			break
		}
		taken++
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
			return 0, grid.Errorf(s.grid.File, row.Line, "%v", err)
		}
	}
	s.addFacts(rows[0].Line, run)
	return taken, nil
}

// readTextCategories reads a row of names and a row of percentages. The names lack the unit that pages give them.
func (s *scanner) readTextCategories(names, percentages grid.Row) error {
	header := grid.Row{Cells: []string{""}}
	for _, name := range names.Cells[1:] {
		header.Cells = append(header.Cells, name+" (%)")
	}
	shares, _, err := newCategoryTable(s.grid.File, header).shares(percentages)
	if err != nil {
		return err
	}
	s.addFacts(names.Line, &schema.Run{Categories: shares})
	return nil
}

func (s *scanner) addFacts(line int, run *schema.Run) {
	s.add(Table{Origin: schema.At(s.grid.File, line), Kind: Facts, Runs: []*schema.Run{run}})
}

// endTextReport checks that the text report being read, if any, came to its profile.
func (s *scanner) endTextReport() error {
	if s.textReports == 0 || s.hasProfile {
		return nil
	}
	last := s.tables[len(s.tables)-1]
	return grid.Errorf(s.grid.File, int(last.OriginLine.V),
		"the text report is cut short: it has no table of functions")
}
