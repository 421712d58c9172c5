package vocab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// The titles in the workbook that MAQAO writes with --output-format=xlsx. Its list of functions is an
// ordinary table, and its other sheets hold only the data of charts.
const (
	summaryTitle    = "Experiment Summary"
	metricsTitle    = "Global Metrics"
	settingsTitle   = "Configuration Summary"
	categoriesTitle = "Application Categorization"
)

// isSheet reports whether a grid is a sheet of a workbook that starts with the given cell.
func isSheet(g *grid.Grid, first string) bool {
	if g.Format != "xlsx" || g.Rows[0].Cell(0) != first {
		return false
	}
	// Someone may have put such a title above a table of their own.
	return first == "ID" || !slices.ContainsFunc(g.Rows, func(row grid.Row) bool {
		return extentOf(row) > 2 && mayBeHeader(row) && !strings.EqualFold(row.Cell(0), "Category")
	})
}

// readSummarySheet reads the three lists of the first sheet, each of labels and values under a title.
func (r *Reader) readSummarySheet(g *grid.Grid) (Table, error) {
	run := &schema.Run{}
	table := Table{Origin: schema.At(g.File, g.Rows[0].Line), Kind: Facts, Runs: []*schema.Run{run}}
	title := summaryTitle
	for _, row := range g.Rows[1:] {
		label := row.Cell(0)
		var err error
		switch {
		case label == metricsTitle, label == settingsTitle:
			title = label
		case title == summaryTitle:
			err = r.setSummary(run, label, row.Cell(1))
		case title == metricsTitle:
			err = SetMetric(run, sheetMetricKey(label), row.Cell(1))
		default:
			r.SetFact(run, label, row.Cell(1))
		}
		if err != nil {
			return table, grid.Errorf(g.File, row.Line, "%v", err)
		}
	}
	return table, nil
}

// sheetMetricKey is metricKey for a sheet, which words the potential speed-ups in its own way.
func sheetMetricKey(label string) string {
	condition, isSpeedup := strings.CutPrefix(label, "Potential Speedup If ")
	if isSpeedup {
		label = condition + ": potential speedup"
	}
	return metricKey(label)
}

// readCategorySheet reads a row of names above a row of percentages.
func readCategorySheet(g *grid.Grid) (Table, error) {
	run := &schema.Run{}
	table := Table{Origin: schema.At(g.File, g.Rows[0].Line), Kind: Facts, Runs: []*schema.Run{run}}
	if len(g.Rows) < 3 || g.Rows[1].Cell(0) != "Category" {
		return table, nil
	}
	names := g.Rows[1]
	shares := g.Rows[2]
	for i := 1; i < min(extentOf(names), MaxCategories); i++ {
		share, err := parseNumber(shares.Cell(i), decimalPoint, false)
		if err != nil {
			return table, grid.Errorf(g.File, shares.Line, "column %q: %q %v", names.Cell(i), shares.Cell(i), err)
		}
		run.Categories = append(run.Categories, schema.Category{Category: CategoryName(names.Cell(i)), Coverage: share})
	}
	return table, nil
}

// sheetHeaders gives the page's header for those that the sheet of loops words differently.
var sheetHeaders = map[string]string{
	"Vectorization ratio all":            "Vectorization Ratio (%)",
	"Vector-efficiency ratio all":        "Vector Length Use (%)",
	"Speedup if perfectly load balanced": "Speedup If Perfect Load Balancing",
}

// foldPaths returns the sheet of loops with one row for each. In the sheet, a loop's row has its
// measurements, and rows below it have the static analysis of its mean path and then of each path.
func foldPaths(g *grid.Grid) (*grid.Grid, error) {
	header := g.Rows[0]
	// Each row is filled to the header's width, which a small file can make huge.
	if len(g.Rows) > grid.MaxWorkbookCells/len(header.Cells) {
		return nil, grid.Errorf(g.File, header.Line, "the sheet has more than %d cells", grid.MaxWorkbookCells)
	}
	header.Cells = slices.Clone(header.Cells)
	for i, cell := range header.Cells {
		header.Cells[i] = cmp.Or(sheetHeaders[cell], cell)
	}
	isPath := func(i int) bool { return i < len(g.Rows) && strings.HasPrefix(g.Rows[i].Cell(0), "Path ") }
	folded := *g
	folded.Rows = []grid.Row{header}
	for i := 1; i < len(g.Rows); i++ {
		if isPath(i) {
			continue
		}
		row := g.Rows[i]
		if isPath(i+1) && (g.Rows[i+1].Cell(0) == "Path AVG" || !isPath(i+2)) {
			row.Cells = overlay(row, g.Rows[i+1])
		}
		// A sheet leaves out the empty cells at a row's end, and the others have not slid as on a page.
		row.Cells = overlay(row, grid.Row{Cells: make([]string, len(header.Cells))})
		row.Gap = false
		folded.Rows = append(folded.Rows, row)
	}
	return &folded, nil
}

// overlay returns the cells of top, with those of bottom where top has none.
func overlay(top, bottom grid.Row) []string {
	cells := make([]string, max(len(top.Cells), len(bottom.Cells)))
	for i := range cells {
		cells[i] = cmp.Or(top.Cell(i), bottom.Cell(i))
	}
	return cells
}
