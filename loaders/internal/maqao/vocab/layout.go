package vocab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// MaxRuns limits the runs that stand side by side in one table.
const MaxRuns = 2000

// layout is a table's header, understood.
type layout struct {
	kind    Kind
	line    int
	columns []column
	labels  []string // one for each run; "" where the headers name none
	has     [fieldCount]bool
	page    bool // the headers are words, as on a page, and not lprof's identifiers

	// at[run][field] is the column that holds the field in that run, or -1.
	at [][fieldCount]int
	// fields lists those that any run has, in order.
	fields []field
	// others[run] lists the run's columns that no field takes.
	others [][]int
}

// headerAt returns the layout whose header starts at rows[0], and how many rows
// the header takes. It returns nil if no table of code starts there.
func (r *Reader) headerAt(file string, rows []grid.Row) (*layout, int, error) {
	if !mayBeHeader(rows[0]) {
		return nil, 0, nil
	}
	// Metrics above their labels are words; lprof's identifiers always take one row.
	if len(rows) > 1 && slices.ContainsFunc(rows[0].Cells, func(cell string) bool { return strings.Contains(cell, " ") }) {
		columns, labels, err := twoRowHeader(file, rows[0], rows[1])
		if err != nil {
			return nil, 0, err
		}
		if l, err := newLayout(file, rows[1].Line, columns, labels); l != nil || err != nil {
			return l, 2, err
		}
	}
	l, err := r.oneRowHeader(file, rows[0])
	return l, 1, err
}

// mayBeHeader is a cheap test that nearly every data row and line of prose fails.
func mayBeHeader(row grid.Row) bool {
	return len(row.Cells) > 1 && !slices.ContainsFunc(row.Cells, isFigure) &&
		slices.ContainsFunc(row.Cells, func(cell string) bool { return hasClue(strings.ToLower(cell[:min(len(cell), 50)])) })
}

func (r *Reader) oneRowHeader(file string, row grid.Row) (*layout, error) {
	// lprof's files repeat a few headers, once for each run and thread.
	for _, l := range r.layouts {
		if l.line == row.Line && slices.EqualFunc(l.columns, row.Cells, func(c column, cell string) bool { return c.header == cell }) {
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
	if l != nil && err == nil && !l.page && len(r.layouts) < 8 {
		r.layouts = append(r.layouts, l)
	}
	return l, err
}

func newLayout(file string, line int, columns []column, labels []string) (*layout, error) {
	l := &layout{line: line, columns: columns, labels: labels}
	for _, c := range columns {
		l.has[c.field] = true
		l.page = l.page || c.field != unknown && strings.Contains(c.header, " ")
	}
	if l.kind = l.recognise(); l.kind == 0 {
		return nil, nil
	}
	if len(labels) > MaxRuns {
		return nil, grid.Errorf(file, line, "the table has more than the limit of %d runs", MaxRuns)
	}
	if len(labels) == 0 {
		l.labels = []string{""}
		if slices.ContainsFunc(columns, func(c column) bool { return c.median }) {
			l.labels[0] = "median"
		}
	}
	l.at, l.others = make([][fieldCount]int, len(l.labels)), make([][]int, len(l.labels))
	for run := range l.at {
		for f := range l.at[run] {
			l.at[run][f] = -1
		}
	}
	for f := unknown + 1; f < fieldCount; f++ {
		if l.has[f] {
			l.fields = append(l.fields, f)
		}
	}
	distinguishKeys(columns)
	for i, c := range columns {
		first, last := c.run, c.run
		if c.run == everyRun {
			first, last = 0, len(l.labels)-1
		}
		for run := first; run <= last; run++ {
			if err := l.place(file, run, i); err != nil {
				return nil, err
			}
		}
	}
	return l, nil
}

func (l *layout) place(file string, run, i int) error {
	c := l.columns[i]
	taken := l.at[run][c.field]
	switch {
	case c.field == unknown:
		l.others[run] = append(l.others[run], i)
	case taken < 0:
		l.at[run][c.field] = i
	case c.median: // beside it stands the figure of one repeat
		l.at[run][c.field], l.others[run] = i, append(l.others[run], taken)
	case l.columns[taken].median || c.field.isText():
		l.others[run] = append(l.others[run], i)
	default:
		return grid.Errorf(file, l.line, "columns %q and %q hold the same figure; label them by run or remove one",
			l.columns[taken].header, c.header)
	}
	return nil
}

// recognise tells the kind of table from its fields. Headers such as Name and
// Coverage are common outside MAQAO, so they must come with a unit or a label.
func (l *layout) recognise() Kind {
	var telling, weak, region, bare bool
	for _, c := range l.columns {
		switch f := c.field; {
		case f.isRegion():
			region = true
		case f == fCoverage && c.unit == "" && !strings.EqualFold(c.header, "time_p"):
			weak = weak || c.label != ""
		case f == fCoverage && c.label == "":
			weak = true
		case f == fOldTime, f == fEfficiency, f == fGFlops:
			bare = true
		case f == fTime && !strings.Contains(c.header, " "):
			// time_s: perfql's own exports have it too.
		case f >= fCoverage && f <= fAvgExc, f == fMaxPct, f.isStatic() && strings.Contains(c.header, " "):
			telling = true
		}
	}
	named := l.has[fName] || l.has[fSourceFunction]
	switch {
	case region && (l.has[fAddress] || named || l.has[fSource]):
		return Regions
	case region:
		return 0
	case l.has[fLoopID] && (telling || weak || bare && l.has[fSourceFunction]),
		(telling || weak) && (l.has[fSourceFunction] || l.has[fID] && l.has[fModule] && l.has[fSource]):
		return Loops
	case named && (weak && l.has[fModule] || telling && (l.has[fModule] || l.page)):
		return Functions
	}
	return 0
}

// distinguishKeys makes the keys of each run's columns differ, as those of a map must.
func distinguishKeys(columns []column) {
	type place struct {
		key string
		run int
	}
	seen, anyRun := map[place]bool{}, map[string]bool{}
	for i := range columns {
		c := &columns[i]
		for c.key == "" || seen[place{c.key, c.run}] || seen[place{c.key, everyRun}] || c.run == everyRun && anyRun[c.key] {
			c.key = strings.TrimSpace(fmt.Sprintf("%s (column %d)", c.key, i+1))
		}
		seen[place{c.key, c.run}], anyRun[c.key] = true, true
	}
}
