package vocab

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// Before lprof wrote the names to a file, cats had these ten.
var defaultCategories = []string{"Exe", "MPI", "OMP", "Math", "System", "Pthread", "IO", "String", "Memory", "Others"}

// CategoryName returns the one name of a category whose header may be
// "Binary(%)", "Exe (%)" or the path of a library.
func CategoryName(header string) string {
	name := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(header), "(%)"))
	if strings.EqualFold(name, "Binary") {
		return "Exe"
	}
	return path.Base(name)
}

var categoryShare = regexp.MustCompile(`\s*(.+?) ?\(%\) ?: ?([\d.,]*\d(?:[eE]-?\d+)?)`)

// categoriesOf takes a function's categories: "Exe (%): 99.99 MPI (%): 0.01", or "100,0,0…".
func (r *record) categoriesOf() (top string, shares schema.Map[float64]) {
	var most float64
	add := func(name, number string) bool {
		v, err := parseNumber(number, r.notation, false)
		if v.V > most {
			top, most = name, v.V
		}
		if v.V > 0 {
			earlier, _ := shares.Get(name)
			shares.Set(name, earlier+v.V)
		}
		return err == nil
	}
	if text := r.peek(fCategories); text != "" {
		if name, ok := strings.CutSuffix(text, " (%): 100.00"); ok && !strings.Contains(name, ":") {
			r.taken[fCategories] = add(CategoryName(name), "100")
			return top, shares
		}
		for _, m := range categoryShare.FindAllStringSubmatch(text, MaxCategories) {
			r.taken[fCategories] = add(CategoryName(m[1]), m[2])
		}
	}
	text := r.peek(fCats)
	if text == "" {
		return top, shares
	}
	names, count := r.CategoryNames, strings.Count(text, ",")+1
	if names == nil {
		// With more than ten values, only the first three kept their places.
		if names = defaultCategories; count != len(names) {
			names = names[:3]
		}
	}
	i := 0
	for number := range strings.SplitSeq(text, ",") {
		if number != "0" && (i >= len(names) || !add(names[i], number)) {
			return "", nil // the cell stays in extra
		}
		i++
	}
	r.taken[fCats] = true
	return top, shares
}

// MaxCategories limits the categories of a run.
const MaxCategories = 1000

func isCategories(header grid.Row) bool {
	if header.Cell(0) == "ID" {
		return slices.Contains(header.Cells, "MPI(%)") || slices.Contains(header.Cells, "MPI (%)")
	}
	return slices.Contains(header.Cells, "Node") && slices.Contains(header.Cells, "Process") && slices.Contains(header.Cells, "Thread")
}

// categoryTable reads lprof_categorization.csv, or the same tree in application.html.
type categoryTable struct {
	file    string
	header  grid.Row
	columns []int
	names   []string
	time    int
	counts  bool // the cells count events, and are no percentages
}

func newCategoryTable(file string, header grid.Row) categoryTable {
	t := categoryTable{file: file, header: header, time: -1}
	t.counts = !slices.ContainsFunc(header.Cells, func(c string) bool { return strings.HasSuffix(c, "(%)") })
	for i, cell := range header.Cells {
		switch {
		case parseHeader(cell).field == fOldTime:
			t.time = i
		case cell == "", cell[0] == '#', strings.HasPrefix(cell, "Nb "), len(t.names) == MaxCategories,
			slices.Contains([]string{"Metric", "Node", "Process", "Thread"}, cell):
		case t.counts || strings.HasSuffix(cell, "(%)"):
			t.columns, t.names = append(t.columns, i), append(t.names, CategoryName(cell))
		}
	}
	return t
}

func (t categoryTable) number(row grid.Row, i int) (schema.Float, error) {
	v, err := parseNumber(row.Cell(i), decimalPoint, false)
	if err != nil && !errors.Is(err, errNotFinite) {
		return v, grid.Errorf(t.file, row.Line, "column %q: %q %v", t.header.Cell(i), row.Cell(i), err)
	}
	return v, nil
}

func (t categoryTable) shares(row grid.Row) (shares []schema.Category, time schema.Float, err error) {
	if row.Open && len(row.Cells) < len(t.header.Cells) {
		return nil, time, grid.Errorf(t.file, row.Line, "the file is cut short in the middle of this row")
	}
	sum := 0.0
	shares = make([]schema.Category, len(t.columns))
	for n, i := range t.columns {
		v, err := t.number(row, i)
		if err != nil {
			return nil, time, err
		}
		shares[n], sum = schema.Category{Category: t.names[n], Coverage: v}, sum+v.V
	}
	if sum > 0 && (t.counts || sum > 200) {
		for n := range shares {
			shares[n].Coverage.V *= 100 / sum
		}
	}
	time, err = t.number(row, t.time)
	return shares, time, err
}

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

// The levels of the rows of a category table.
const (
	ofRun = iota
	ofNode
	ofProcess
	ofThread
)

// locate tells what a row is about, and moves at there. The label is a run's.
func (t categoryTable) locate(row grid.Row, at *schema.Thread) (level int, label string) {
	if t.header.Cell(0) != "ID" {
		cell := func(header string) string { return row.Cell(slices.Index(t.header.Cells, header)) }
		*at = schema.Thread{Host: cell("Node"), Process: wholeNumber(cell("Process")), Thread: wholeNumber(cell("Thread"))}
		switch {
		case at.Thread.Valid:
			return ofThread, ""
		case at.Host == "_ALL":
			return ofRun, ""
		}
		return ofProcess, ""
	}
	name, _ := stripMark(row.Cell(0))
	if host, ok := strings.CutPrefix(name, "Node "); ok {
		*at = schema.Thread{Host: host}
		return ofNode, ""
	}
	if m := processRow.FindStringSubmatch(name); m != nil {
		at.Process, at.Rank = wholeNumber(m[1]+m[3]), wholeNumber(m[2])
		return ofProcess, ""
	}
	if m := threadRow.FindStringSubmatch(name); m != nil {
		at.Thread = wholeNumber(m[1] + m[2])
		return ofThread, ""
	}
	return ofRun, name
}

func categories(g *grid.Grid) (Table, error) {
	table := Table{Origin: schema.At(g.File, g.Rows[0].Line), Kind: Facts}
	t := newCategoryTable(g.File, g.Rows[0])
	metric := slices.Index(t.header.Cells, "Metric")
	var run *schema.Run
	var at schema.Thread
	nodes := 0
	for _, row := range g.Rows[1:] {
		if row.Cell(metric) != g.Rows[1].Cell(metric) {
			continue // the first event is the one that times are made of
		}
		level, label := t.locate(row, &at)
		shares, time, err := t.shares(row)
		if err != nil {
			return table, err
		}
		if run == nil || level == ofRun && label != "" {
			run = &schema.Run{Label: strings.TrimPrefix(label, "Reference Run")} // which is no label
			table.Runs = append(table.Runs, run)
		}
		switch {
		case level == ofRun:
			run.Categories, run.Profiled, nodes = shares, time, -1
		case level == ofNode && nodes == 0: // old pages start at the nodes
			run.Categories, run.Profiled, nodes = shares, time, 1
		case level == ofNode && nodes > 0:
			run.Categories, run.Profiled.V = nil, max(run.Profiled.V, time.V)
		case level == ofThread:
			for _, s := range shares {
				if s.Coverage.V > 0 {
					share := schema.Share{Coverage: s.Coverage, Time: schema.Float{V: time.V * s.Coverage.V / 100, Valid: time.Valid}}
					run.ThreadCategories = append(run.ThreadCategories, schema.ThreadCategory{Category: s.Category, Thread: at, Share: share})
				}
			}
		}
	}
	return table, nil
}
