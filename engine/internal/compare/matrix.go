package compare

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/stats"
	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/internal/suggest"
)

// Matrix is the code of several builds, side by side. The types of these names in package engine document them.
type Matrix struct {
	Sides  []Side
	Setup  []Fact
	Notes  []string
	Rows   []Row
	Joined []Joined
}

// Side is one column of a Matrix.
type Side struct {
	Name, Report string
	Runs         []string
	MedianRun    string
}

// Row is one piece of code on every side.
type Row struct {
	Kind, Name, Label, Within, Role, Inlined, Unit string
	Status                                         string
	Cells                                          []Cell
}

// Cell is a row's figure on one side.
type Cell = struct {
	Value sql.NullFloat64
	Best  bool
}

// The statuses that only a Row has.
const (
	differs = "differs"
	partial = "partial"
)

// Builds compares every configuration of some reports that are in the database.
func Builds(ctx context.Context, db *script.Session, operands []Operand) (*Matrix, error) {
	ofOperand, err := readConfigs(ctx, db, operands)
	if err != nil {
		return nil, err
	}
	configs := slices.Concat(ofOperand...)
	if len(configs) < 2 {
		return nil, errors.New("there is only one build to compare; give two or more")
	}
	tables, err := newSource(db, operands).measure(ctx, configs)
	if err != nil {
		return nil, err
	}
	m := &Matrix{Sides: nameSides(configs), Notes: notesOnWalls(configs), Joined: joinedIn(tables)}
	var masked []string
	m.Setup, masked = setupFacts(configs)
	m.Notes = append(m.Notes, masked...)
	var test stats.RankTest
	for _, t := range append([]*table{wholeRuns(configs, "wall time")}, tables...) {
		m.noteOn(t)
		first := len(m.Rows)
		for _, found := range t.matches {
			m.Rows = append(m.Rows, judgeRow(t, found, &test))
		}
		sortBySpread(m.Rows[first:])
	}
	m.noteStrangers(configs, tables)
	return m, ctx.Err()
}

func (m *Matrix) noteOn(t *table) {
	if t.note != "" && len(t.matches) > 0 {
		m.Notes = appendOnce(m.Notes, t.note)
	}
	var names []string
	for _, position := range t.lacking() {
		names = append(names, m.Sides[position].Name)
	}
	if len(names) > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("there are no %s rows in %s", t.kind, suggest.List(names)))
	}
}

// noteStrangers names the sides that have no function of their own in common with any other.
func (m *Matrix) noteStrangers(configs []*config, tables []*table) {
	hasKin := haveKin(tables[kindPosition(functionKind)].matches, len(configs))
	var names []string
	for position, c := range configs {
		p := programOf(c, tables, position)
		if !hasKin[position] && p.blindness() == "" && !p.isAllMain() {
			names = append(names, m.Sides[position].Name)
		}
	}
	if len(names) > 0 {
		m.Notes = slices.Insert(m.Notes, 0, unrelatedNote+"no other side has a function of "+suggest.List(names))
	}
}

// nameSides names each side by its report, and by its run too if the report has several sides.
func nameSides(configs []*config) []Side {
	sidesOf := map[string][]string{}
	for _, c := range configs {
		sidesOf[c.report] = appendOnce(sidesOf[c.report], c.runs[0])
	}
	taken := map[string]bool{}
	for _, column := range matrixColumns {
		taken[column] = true
	}
	var sides []Side
	for _, c := range configs {
		wanted := c.report
		if len(sidesOf[c.report]) > 1 {
			wanted += ":" + secret.Label(c.runs[0])
		}
		name := wanted
		for n := 2; taken[strings.ToLower(name)]; n++ { // The case of a column's name does not count.
			name = fmt.Sprintf("%s (%d)", wanted, n)
		}
		taken[strings.ToLower(name)] = true
		sides = append(sides, Side{Name: name, Report: c.report, Runs: c.runs, MedianRun: c.medianRun})
	}
	return sides
}

// judgeRow compares each side that has the code with the one that has least of it.
func judgeRow(t *table, m match, test *stats.RankTest) Row {
	r := Row{
		Kind: t.kind, Name: m.name, Label: m.label, Within: m.within, Role: m.role, Inlined: m.inlined,
		Unit: t.unit, Status: same, Cells: make([]Cell, len(m.times)),
	}
	var present []int
	for position, times := range m.times {
		r.Cells[position].Value = median(times)
		if times != nil {
			present = append(present, position)
		}
	}
	if len(present) == 0 {
		r.Status = unknown
		return r
	}
	least := slices.MinFunc(present, func(a, b int) int {
		return cmp.Compare(r.Cells[a].Value.Float64, r.Cells[b].Value.Float64)
	})
	ties := []int{least}
	for _, position := range present {
		if position == least {
			continue
		}
		expected := noise{old: t.scales[least], next: t.scales[position], sides: len(present)}
		status := judge(t.kind, m.times[least], m.times[position], expected, test).Status
		if status == slower {
			r.Status = differs
			continue
		}
		ties = append(ties, position)
		if status != same && r.Status == same {
			r.Status = withinNoise
		}
	}
	if r.Status != differs && len(present) < len(m.times) {
		r.Status = partial
	}
	// A side without the code may have none of it, or have it under another name. Then no side is known to be best.
	isComplete := t.kind == runKind || len(present)+len(t.lacking()) == len(m.times)
	if r.Status == differs && isComplete {
		for _, position := range ties {
			r.Cells[position].Best = true
		}
	}
	return r
}

// spread returns the difference between the largest figure and the least. A side without the code has none of it.
func (r *Row) spread() float64 {
	least := r.Cells[0].Value.Float64
	most := least
	for _, cell := range r.Cells {
		least = min(least, cell.Value.Float64)
		most = max(most, cell.Value.Float64)
	}
	return most - least
}

func sortBySpread(rows []Row) {
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.spread(), a.spread()), cmp.Compare(a.Name, b.Name))
	})
}
