package vocab

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// MaxRuns limits the runs that stand side by side in one table.
const MaxRuns = 2000

// noColumn is the place of a field that a run lacks. A row's cell there is empty.
const noColumn = -1

// medianLabel is the label of the one run that a stability page gives.
const medianLabel = "median"

// A layout is what a table's whole header says.
type layout struct {
	kind     Kind
	line     int
	columns  []column
	labels   []string // one for each run; "" where the headers name none
	has      [fieldCount]bool
	fromPage bool // the headers are words, as on a page, and not lprof's identifiers

	// columnOf[run][field] is the column that holds the field in that run, or noColumn.
	columnOf [][fieldCount]int
	// fields lists those that any run has, in order.
	fields []field
	// extraColumns[run] lists the run's columns that no field takes.
	extraColumns [][]int
}

// headerAt returns the layout whose header starts at rows[0], and how many rows
// the header takes. It returns nil if no table of code starts there.
func (r *Reader) headerAt(file string, rows []grid.Row) (*layout, int, error) {
	if !mayBeHeader(rows[0]) {
		return nil, 0, nil
	}
	// Metrics above their labels are words; lprof's identifiers always take one row.
	if len(rows) > 1 && slices.ContainsFunc(rows[0].Cells, hasSpace) {
		columns, labels, err := twoRowHeader(file, rows[0], rows[1])
		if err != nil {
			return nil, 0, err
		}
		l, err := newLayout(file, rows[1].Line, columns, labels)
		if l != nil || err != nil {
			return l, 2, err
		}
	}
	l, err := r.oneRowHeader(file, rows[0])
	return l, 1, err
}

func hasSpace(text string) bool { return strings.Contains(text, " ") }

// oneRowHeader returns the layout of a header row, or nil if the row is none.
func (r *Reader) oneRowHeader(file string, row grid.Row) (*layout, error) {
	// lprof's files repeat a few headers, once for each run and thread, so their layouts are kept.
	const keptLayouts = 8
	sameHeader := func(c column, cell string) bool { return c.header == cell }
	for _, l := range r.layouts {
		if l.line == row.Line && slices.EqualFunc(l.columns, row.Cells, sameHeader) {
			return l, nil
		}
	}
	columns := make([]column, len(row.Cells))
	for i, cell := range row.Cells {
		columns[i] = parseHeader(cell)
	}
	labels := runLabels(columns, r.described)
	assignRuns(columns, labels)
	l, err := newLayout(file, row.Line, columns, labels)
	if l != nil && !l.fromPage && len(r.layouts) < keptLayouts {
		r.layouts = append(r.layouts, l)
	}
	return l, err
}

// newLayout returns nil if the columns make none of MAQAO's tables.
func newLayout(file string, line int, columns []column, labels []string) (*layout, error) {
	l := &layout{line: line, columns: columns, labels: labels}
	for _, c := range columns {
		l.has[c.field] = true
		if c.field != unknown && hasSpace(c.header) {
			l.fromPage = true
		}
	}
	l.kind = l.recognise()
	if l.kind == noTable {
		return nil, nil
	}
	if len(labels) > MaxRuns {
		return nil, grid.Errorf(file, line, "the table has more than the limit of %d runs", MaxRuns)
	}
	if len(labels) == 0 {
		l.labels = []string{""}
		if slices.ContainsFunc(columns, func(c column) bool { return c.median }) {
			l.labels[0] = medianLabel
		}
	}
	for f := fName; f < fieldCount; f++ {
		if l.has[f] {
			l.fields = append(l.fields, f)
		}
	}
	distinguishKeys(columns)
	err := l.placeColumns(file)
	if err != nil {
		return nil, err
	}
	return l, nil
}

// placeColumns fills columnOf and extraColumns.
func (l *layout) placeColumns(file string) error {
	l.columnOf = make([][fieldCount]int, len(l.labels))
	l.extraColumns = make([][]int, len(l.labels))
	for run := range l.labels {
		for f := range fieldCount {
			l.columnOf[run][f] = noColumn
		}
	}
	for i, c := range l.columns {
		first, last := c.run, c.run
		if c.run == everyRun {
			first, last = 0, len(l.labels)-1
		}
		for run := first; run <= last; run++ {
			err := l.placeColumn(file, run, i)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layout) placeColumn(file string, run, i int) error {
	c := l.columns[i]
	earlier := l.columnOf[run][c.field]
	switch {
	case c.field == unknown:
		l.extraColumns[run] = append(l.extraColumns[run], i)
	case earlier == noColumn:
		l.columnOf[run][c.field] = i
	case c.median: // The earlier column has the figure of only one repeat.
		l.columnOf[run][c.field] = i
		l.extraColumns[run] = append(l.extraColumns[run], earlier)
	case l.columns[earlier].median || c.field.isText():
		l.extraColumns[run] = append(l.extraColumns[run], i)
	default:
		return grid.Errorf(file, l.line, "columns %q and %q hold the same figure; label them by run or remove one",
			l.columns[earlier].header, c.header)
	}
	return nil
}

// requiredWidth returns the number of columns up to the last figure that every row should have.
func (l *layout) requiredWidth() int {
	width := 0
	for i, c := range l.columns {
		if !c.field.isOptional() {
			width = i + 1
		}
	}
	return width
}

// recognise tells the kind of table from its fields. Headers such as Name and Coverage are common
// outside MAQAO, so the more ordinary a table's figures are, the more its other columns must prove.
func (l *layout) recognise() Kind {
	var (
		regionFigure  bool // only OpenMP regions have it
		maqaoFigure   bool // hardly any other table has it
		plainCoverage bool // a table of test coverage may have it too
		commonFigure  bool // any benchmark may have it
	)
	for _, c := range l.columns {
		f := c.field
		switch {
		case f.isRegion():
			regionFigure = true
		case f == fCoverage && c.unit == "" && !strings.EqualFold(c.header, "time_p"):
			plainCoverage = plainCoverage || c.label != ""
		case f == fCoverage && c.label == "":
			plainCoverage = true
		case f == fVagueTime, f == fEfficiency, f == fGFlops:
			commonFigure = true
		case f == fTime && !hasSpace(c.header):
			// The header time_s proves nothing, because perfql's own exports have it too.
		case f.isCost(), f == fMaxPct, f.isStatic() && hasSpace(c.header):
			maqaoFigure = true
		}
	}
	named := l.has[fName] || l.has[fSourceFunction]
	if regionFigure {
		if slices.ContainsFunc(l.columns, func(c column) bool { return ListsSyncRegions(c.header) }) {
			return noTable
		}
		if named || l.has[fAddress] || l.has[fSource] {
			return Regions
		}
		return noTable
	}
	isExpertSummary := l.has[fExpertID] && l.has[fModule] && l.has[fSource]
	namesLoops := l.has[fLoopID] || l.has[fSourceFunction] || isExpertSummary
	switch {
	case namesLoops && (maqaoFigure || plainCoverage):
		return Loops
	case l.has[fLoopID] && l.has[fSourceFunction] && commonFigure:
		return Loops
	case named && l.has[fModule] && (maqaoFigure || plainCoverage):
		return Functions
	case named && l.fromPage && maqaoFigure:
		return Functions
	}
	return noTable
}
