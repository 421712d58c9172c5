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
	cell := row.Cell(0)
	return len(row.Cells) == 1 && len(cell) > 20 && cell[0] == '+' && cell[len(cell)-1] == '+'
}

// textReport reads the sections of --output-format=text that are no tables of
// code. It returns how many rows it took.
func (s *scanner) textReport(rows []grid.Row) (int, error) {
	file, run := s.grid.File, &schema.Run{}
	t := Table{Origin: schema.At(file, rows[0].Line), Kind: Facts, Runs: []*schema.Run{run}}
	if s.reports > 0 && len(rows) > 1 && rows[0].Cell(0) == "Category" {
		header := grid.Row{Cells: []string{""}}
		for _, name := range rows[0].Cells[1:] {
			header.Cells = append(header.Cells, name+" (%)")
		}
		var err error
		run.Categories, _, err = newCategoryTable(file, header).shares(rows[1])
		s.add(t)
		return 2, err
	}
	if !isBanner(rows[0]) {
		return 0, nil
	}
	m := summaryBanner.FindStringSubmatch(rows[0].Cell(0))
	if m == nil {
		return 0, nil
	}
	isMetrics := strings.EqualFold(m[1], "global metrics")
	if !isMetrics {
		if err := s.endReport(); err != nil {
			return 0, err
		}
		s.reports, s.profile = s.reports+1, false
	}
	n, group := 1, ""
	for ; n < len(rows) && !isBanner(rows[n]); n++ {
		label, value, _ := strings.Cut(strings.Join(rows[n].Cells, "|"), ":")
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
			return 0, grid.Errorf(file, rows[n].Line, "%v", err)
		}
	}
	s.add(t)
	return n, nil
}

// endReport checks that the text report being read, if any, came to its profile.
func (s *scanner) endReport() error {
	if s.reports > 0 && !s.profile {
		return grid.Errorf(s.grid.File, int(s.tables[len(s.tables)-1].OriginLine.V), "the text report is cut short: it has no table of functions")
	}
	return nil
}
