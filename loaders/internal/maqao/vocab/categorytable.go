package vocab

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// isCategoryHeader reports whether a row is the header of application.html or of lprof_categorization.csv.
func isCategoryHeader(row grid.Row) bool {
	has := func(header string) bool { return slices.Contains(row.Cells, header) }
	if row.Cell(0) == "ID" {
		return has("MPI(%)") || has("MPI (%)")
	}
	return has("Node") && has("Process") && has("Thread")
}

// cellUnder returns a row's cell in the column with that header, or "".
func cellUnder(header, row grid.Row, name string) string {
	return row.Cell(slices.Index(header.Cells, name))
}

// categoryTable reads lprof_categorization.csv, or the same tree in application.html.
type categoryTable struct {
	file       string
	header     grid.Row
	columns    []int    // of the categories
	names      []string // of the categories
	timeColumn int
	hasCounts  bool // the cells count events, as they do after 2.21, and are no percentages
}

func newCategoryTable(file string, header grid.Row) categoryTable {
	isPercentage := func(cell string) bool { return strings.HasSuffix(cell, "(%)") }
	t := categoryTable{
		file:       file,
		header:     header,
		timeColumn: noColumn,
		hasCounts:  !slices.ContainsFunc(header.Cells, isPercentage),
	}
	for i, cell := range header.Cells {
		switch {
		case parseHeader(cell).field == fVagueTime:
			t.timeColumn = i
		case namesNoCategory(cell), len(t.names) == MaxCategories:
		case t.hasCounts || isPercentage(cell):
			t.columns = append(t.columns, i)
			t.names = append(t.names, CategoryName(cell))
		}
	}
	return t
}

// namesNoCategory tells the other columns apart, since users may give a category any name.
func namesNoCategory(header string) bool {
	switch header {
	case "", "Metric", "Node", "Process", "Thread":
		return true
	}
	return strings.HasPrefix(header, "#") || strings.HasPrefix(header, "Nb ")
}

func (t categoryTable) number(row grid.Row, i int) (schema.Float, error) {
	value, err := parseNumber(row.Cell(i), decimalPoint, false)
	if err != nil && !errors.Is(err, errNotFinite) {
		return value, grid.Errorf(t.file, row.Line, "column %q: %q %v", t.header.Cell(i), row.Cell(i), err)
	}
	return value, nil
}

// shares returns a row's categories in percent, and its time.
func (t categoryTable) shares(row grid.Row) (shares []schema.Category, time schema.Float, err error) {
	if row.Open && len(row.Cells) < len(t.header.Cells) {
		return nil, time, cutShort(t.file, row)
	}
	sum := 0.0
	shares = make([]schema.Category, len(t.columns))
	for n, i := range t.columns {
		value, err := t.number(row, i)
		if err != nil {
			return nil, time, err
		}
		shares[n] = schema.Category{Category: t.names[n], Coverage: value}
		sum += value.V
	}
	// Values that add up to far more than 100 are counts, whatever the header says.
	if sum > 0 && (t.hasCounts || sum > 200) {
		for n := range shares {
			shares[n].Coverage.V *= 100 / sum
		}
	}
	time, err = t.number(row, t.timeColumn)
	return shares, time, err
}

// A scope is what a row of a category table is about.
type scope uint8

const (
	ofRun scope = iota
	ofNode
	ofProcess
	ofThread
)

// Each pattern has an older and a newer spelling, with a group for the id in each.
var (
	processRow = regexp.MustCompile(`^(?:Process (\d+)|(?:MPI # ?(\d+) |.*)\(PID (\d+)\))$`)
	threadRow  = regexp.MustCompile(`^(?:Thread (\d+)|.*\(TID (\d+)\))$`)
)

func wholeNumber(text string) schema.Int {
	if text == "" || !isDigit(text[0]) {
		return schema.Int{}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return schema.Int{V: n, Valid: err == nil}
}

// locate tells what a row is about, and moves at there. The label is a run's.
func (t categoryTable) locate(row grid.Row, at *schema.Thread) (_ scope, label string) {
	if t.header.Cell(0) == "ID" {
		return locateInTree(row, at)
	}
	*at = schema.Thread{
		Host:    cellUnder(t.header, row, "Node"),
		Process: wholeNumber(cellUnder(t.header, row, "Process")),
		Thread:  wholeNumber(cellUnder(t.header, row, "Thread")),
	}
	switch {
	case at.Thread.Valid:
		return ofThread, ""
	case at.Host == "_ALL":
		return ofRun, ""
	}
	return ofProcess, ""
}

// locateInTree is locate for a page, where a row names only its own level and lies within the rows above.
func locateInTree(row grid.Row, at *schema.Thread) (_ scope, label string) {
	name, _ := stripMark(row.Cell(0))
	host, isNode := strings.CutPrefix(name, "Node ")
	if isNode {
		*at = schema.Thread{Host: host}
		return ofNode, ""
	}
	match := processRow.FindStringSubmatch(name)
	if match != nil {
		at.Process = wholeNumber(cmp.Or(match[1], match[3]))
		at.Rank = wholeNumber(match[2])
		return ofProcess, ""
	}
	match = threadRow.FindStringSubmatch(name)
	if match != nil {
		at.Thread = wholeNumber(cmp.Or(match[1], match[2]))
		return ofThread, ""
	}
	return ofRun, name
}

// readCategories reads the categories of each run and of its threads.
func readCategories(g *grid.Grid) (Table, error) {
	header := g.Rows[0]
	table := Table{Origin: schema.At(g.File, header.Line), Kind: Facts}
	t := newCategoryTable(g.File, header)
	eventColumn := slices.Index(header.Cells, "Metric")
	spans := findSpanColumns(header)
	var run *schema.Run
	var at schema.Thread
	var hasRunRow, hasNodeRow bool
	for _, row := range g.Rows[1:] {
		// The first event is the one that times are made of.
		if row.Cell(eventColumn) != g.Rows[1].Cell(eventColumn) {
			continue
		}
		rowScope, label := t.locate(row, &at)
		shares, time, err := t.shares(row)
		if err != nil {
			return table, err
		}
		if run == nil || label != "" {
			// "Reference Run" is what a page calls a run that has no label.
			run = &schema.Run{Label: strings.TrimPrefix(label, "Reference Run")}
			run.Event = row.Cell(eventColumn)
			table.Runs = append(table.Runs, run)
		}
		switch {
		case rowScope == ofThread:
			addThreadCategories(run, at, shares, time)
			spans.add(run, at, row)
		case rowScope == ofRun:
			run.Categories = shares
			run.Profiled = time
			hasRunRow = true
		case rowScope == ofNode && !hasRunRow && !hasNodeRow:
			// Old pages start at the nodes, and a single node stands for the run.
			run.Categories = shares
			run.Profiled = time
			hasNodeRow = true
		case rowScope == ofNode && !hasRunRow:
			// With several nodes, the shares of the first are not the run's.
			run.Categories = nil
			run.Profiled.V = max(run.Profiled.V, time.V)
		}
	}
	return table, nil
}

func addThreadCategories(run *schema.Run, thread schema.Thread, shares []schema.Category, time schema.Float) {
	for _, share := range shares {
		if share.Coverage.V <= 0 {
			continue
		}
		seconds := schema.Float{V: time.V * share.Coverage.V / 100, Valid: time.Valid}
		run.ThreadCategories = append(run.ThreadCategories, schema.ThreadCategory{
			Category: share.Category,
			Thread:   thread,
			Share:    schema.Share{Coverage: share.Coverage, Time: seconds},
		})
	}
}
