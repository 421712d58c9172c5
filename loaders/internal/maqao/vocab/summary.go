package vocab

import (
	"cmp"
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

// readSummary reads a table of index.html: the global metrics, or the summary of
// the experiment or of its configuration. Several runs have a column each.
func (r *Reader) readSummary(g *grid.Grid) (Table, error) {
	rows := g.Rows
	header := rows[0]
	table := Table{Origin: schema.At(g.File, header.Line), Kind: Facts}
	isMetrics := g.ID == globalMetricsID

	runs := 1
	firstValue := slices.IndexFunc(header.Cells, runColumn.MatchString)
	switch {
	case firstValue > 0:
		rows = rows[1:]
		runs = min(extentOf(header)-firstValue, MaxRuns)
	case isMetrics && header.Cell(1) == "":
		firstValue = 2 // The label spans two columns.
	default:
		firstValue = 1
	}
	for range runs {
		table.Runs = append(table.Runs, &schema.Run{})
	}

	firstRun := firstRunNumber(rows, firstValue)
	group := ""
	for _, row := range rows {
		label := row.Cell(0)
		// A group such as "FP Vectorised" spans the rows of its metrics, so only the first has its name.
		if isMetrics && firstValue == 2 && row.Cell(1) != "" {
			group = cmp.Or(label, group)
			label = group + ": " + row.Cell(1)
		}
		for i, value := range valuesByRun(row, firstValue, runs, firstRun) {
			run := table.Runs[i]
			var err error
			if isMetrics {
				err = SetMetric(run, metricKey(label), value)
			} else {
				err = r.setSummary(run, label, value)
			}
			// Newer pages of one run have two facts to a row.
			if err == nil && !isMetrics && runs == 1 {
				err = r.setSummary(run, row.Cell(2), row.Cell(3))
			}
			if err != nil {
				return table, grid.Errorf(g.File, row.Line, "%v", err)
			}
		}
	}
	return table, nil
}

// valuesByRun returns a row's values, with each "same as rN" replaced by that of the earlier run.
func valuesByRun(row grid.Row, firstValue, runs, firstRun int) []string {
	values := make([]string, runs)
	for i := range values {
		values[i] = row.Cell(firstValue + i)
		match := sameAs.FindStringSubmatch(values[i])
		if match == nil {
			continue
		}
		number, _ := strconv.Atoi(match[1]) // A number that is too large means the previous run.
		earlier := min(number-firstRun, i-1)
		values[i] = values[max(earlier, 0)]
	}
	return values
}

// firstRunNumber returns the number that "same as rN" gives the first run. It can be
// 1 although the columns start at r0; the second run then seems to refer to itself.
func firstRunNumber(rows []grid.Row, firstValue int) int {
	for _, row := range rows {
		if row.Cell(firstValue+1) == "same as r1" {
			return 1
		}
	}
	return 0
}
