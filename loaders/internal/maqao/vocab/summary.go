package vocab

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

var (
	runColumn = regexp.MustCompile(`^r\d+$`)
	sameAs    = regexp.MustCompile(`^same as r(\d+)$`)
)

// summary reads a table of index.html: the global metrics, or the summary of
// the experiment or of its configuration. Several runs have a column each.
func (r *Reader) summary(g *grid.Grid) (Table, error) {
	t := Table{Origin: schema.At(g.File, g.Rows[0].Line), Kind: Facts}
	isMetrics := g.ID == "_tab_global_metrics"
	rows, header := g.Rows, g.Rows[0]
	first, runs := 1, 1 // the column of the first value, and how many there are
	if at := slices.IndexFunc(header.Cells, runColumn.MatchString); at > 0 {
		rows, first, runs = rows[1:], at, min(extentOf(header)-at, MaxRuns)
	} else if isMetrics && header.Cell(1) == "" {
		first = 2
	}
	for range runs {
		t.Runs = append(t.Runs, &schema.Run{})
	}
	base := sameAsBase(rows, first)
	group := ""
	for _, row := range rows {
		label := row.Cell(0)
		if isMetrics && first == 2 && row.Cell(1) != "" {
			if label != "" {
				group = label
			}
			label = group + ": " + row.Cell(1)
		}
		values := make([]string, runs)
		for i, run := range t.Runs {
			values[i] = row.Cell(first + i)
			if m := sameAs.FindStringSubmatch(values[i]); m != nil {
				n, _ := strconv.Atoi(m[1])
				values[i] = values[min(max(n-base, 0), max(i-1, 0))]
			}
			var err error
			if isMetrics {
				err = SetMetric(run, metricKey(label), values[i])
			} else if err = r.setSummary(run, label, values[i]); err == nil && runs == 1 {
				err = r.setSummary(run, row.Cell(2), row.Cell(3)) // newer pages have two facts to a row
			}
			if err != nil {
				return t, grid.Errorf(g.File, row.Line, "%v", err)
			}
		}
	}
	return t, nil
}

// sameAsBase returns the number that "same as rN" gives the first run. It can be
// 1 although the columns start at r0; the second run then seems to refer to itself.
func sameAsBase(rows []grid.Row, first int) int {
	for _, row := range rows {
		if row.Cell(first+1) == "same as r1" {
			return 1
		}
	}
	return 0
}
