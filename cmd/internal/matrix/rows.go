package matrix

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

const (
	kindRun      = "run"
	kindCategory = "category"
	kindModule   = "module"
	kindFunction = "function"
	kindLoop     = "loop"
	kindRegion   = "region"

	statusNoise = "noise"
	statusSame  = "same"
)

const (
	// leastSpread is the share of a side's code by which a row must differ to be worth a line.
	leastSpread = 0.005
	// largeShare is the share from which code gets a line even if it does not differ, since people look for it.
	largeShare = 0.05
	// maxLoops is how many loops a function shows, and fewer with few rows, so that it does not take them all.
	maxLoops = 4
)

// entry is a row with those that stand below it.
type entry struct {
	row    int // its index in the Matrix
	within []int
}

func isQuiet(row engine.Row) bool { return row.Status == statusNoise || row.Status == statusSame }

// nest returns an entry for each row but the loops and regions that stand below their function.
func nest(rows []engine.Row) []entry {
	var entries []entry
	functions := map[string]int{}
	for i, row := range rows {
		if parent, found := functions[row.Within]; found && row.Within != "" {
			entries[parent].within = append(entries[parent].within, i)
			continue
		}
		if _, taken := functions[row.Name]; row.Kind == kindFunction && !taken {
			functions[row.Name] = len(entries)
		}
		entries = append(entries, entry{row: i})
	}
	return entries
}

// chooser picks the rows that tell most.
type chooser struct {
	rows []engine.Row
	// kinds are those that get lines of their own.
	kinds []string
	// totals has, for each unit, the sum of each side's code.
	totals map[string][]float64
}

func newChooser(m *engine.Matrix) chooser {
	c := chooser{rows: m.Rows, totals: map[string][]float64{}}
	// A report may hold only loops, or only a coarser table. The finest that it has stands for its code.
	for _, kind := range []string{kindFunction, kindLoop, kindRegion, kindModule, kindCategory} {
		if slices.ContainsFunc(m.Rows, func(row engine.Row) bool { return row.Kind == kind }) {
			c.kinds = []string{kind, kindLoop}
			break
		}
	}
	for _, row := range m.Rows {
		if len(c.kinds) == 0 || row.Kind != c.kinds[0] {
			continue
		}
		if c.totals[row.Unit] == nil {
			c.totals[row.Unit] = make([]float64, len(m.Sides))
		}
		for side, cell := range row.Cells {
			c.totals[row.Unit][side] += cell.Value.Float64
		}
	}
	return c
}

// spread returns how far a row's sides are apart. Code that a side lacks took nothing there.
func (c chooser) spread(i int) float64 {
	least := math.Inf(1)
	most := 0.0
	for _, cell := range c.rows[i].Cells {
		least = min(least, cell.Value.Float64)
		most = max(most, cell.Value.Float64)
	}
	return most - least
}

// reaches reports whether, on some side, a row is above a base by so much of that side's code.
func (c chooser) reaches(i int, base, share float64) bool {
	totals := c.totals[c.rows[i].Unit]
	for side, cell := range c.rows[i].Cells {
		above := cell.Value.Float64 - base
		if above > 0 && (totals == nil || above >= share*totals[side]) {
			return true
		}
	}
	return false
}

func (c chooser) differs(i int) bool {
	byValue := func(a, b engine.Cell) int { return cmp.Compare(a.Value.Float64, b.Value.Float64) }
	least := slices.MinFunc(c.rows[i].Cells, byValue).Value.Float64
	return !isQuiet(c.rows[i]) && c.reaches(i, least, leastSpread)
}

// choose returns the run and at most limit rows of code: what differs most, and then large code that does not.
func (c chooser) choose(limit int) []entry {
	var runs, differing, large []entry
	loops := min(max(limit/maxLoops, 1), maxLoops)
	for _, e := range nest(c.rows) {
		kind := c.rows[e.row].Kind
		e.within = slices.DeleteFunc(e.within, func(i int) bool { return c.rows[i].Kind != kindLoop || !c.differs(i) })
		e.within = e.within[:min(len(e.within), loops)]
		switch {
		case kind == kindRun:
			runs = append(runs, e)
		case !slices.Contains(c.kinds, kind):
		case c.differs(e.row) || len(e.within) > 0:
			differing = append(differing, e)
		case c.reaches(e.row, 0, largeShare):
			large = append(large, e)
		}
	}
	slices.SortStableFunc(differing, func(a, b entry) int { return cmp.Compare(c.spread(b.row), c.spread(a.row)) })
	differing, lines := c.largest(differing, limit)
	return slices.Concat(runs, differing, large[:min(len(large), limit-lines)])
}

// largest keeps the rows that differ most, up to a limit of lines. A loop stays only with its function.
func (c chooser) largest(entries []entry, limit int) (kept []entry, lines int) {
	type candidate struct{ row, parent int }
	var candidates []candidate
	for _, e := range entries {
		for _, row := range append([]int{e.row}, e.within...) {
			candidates = append(candidates, candidate{row: row, parent: e.row})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(c.spread(b.row), c.spread(a.row)) })
	chosen := map[int]bool{}
	for _, next := range candidates {
		if len(chosen) < limit {
			chosen[next.parent] = true
		}
		if len(chosen) < limit {
			chosen[next.row] = true
		}
	}
	for _, e := range entries {
		if chosen[e.row] {
			e.within = slices.DeleteFunc(e.within, func(i int) bool { return !chosen[i] })
			kept = append(kept, e)
		}
	}
	return kept, len(chosen)
}

// labels names the rows of entries, in their order. Functions that share a short name get their full ones.
func labels(rows []engine.Row, entries []entry) []string {
	uses := map[string]int{}
	for _, e := range entries {
		uses[label(rows[e.row], false)]++
	}
	var all []string
	for _, e := range entries {
		row := rows[e.row]
		text := label(row, false)
		if uses[text] > 1 {
			text = render.Visible(row.Name)
		}
		all = append(all, text)
		for _, i := range e.within {
			all = append(all, label(rows[i], true))
		}
	}
	return all
}

func label(row engine.Row, isNested bool) string {
	text := cmp.Or(row.Label, row.Name)
	switch {
	case row.Kind == kindRun && strings.HasSuffix(row.Name, "(total)"):
		return "run (total)"
	case row.Kind == kindRun:
		return "run"
	case row.Kind == kindFunction:
	case !isNested && (row.Kind == kindLoop || row.Kind == kindRegion):
		// Only its full name says which function it is in.
		text = row.Kind + " " + row.Name
	case !strings.HasPrefix(text, row.Kind+" "):
		text = row.Kind + " " + text
	}
	return render.Visible(text)
}

// describeOmitted counts the rows that entries lack. It returns "" if there are none.
func describeOmitted(rows []engine.Row, entries []entry, hint string) string {
	shown := map[int]bool{}
	for _, e := range entries {
		shown[e.row] = true
		for _, i := range e.within {
			shown[i] = true
		}
	}
	differing := map[string]int{}
	quiet := 0
	for i, row := range rows {
		switch {
		case shown[i]:
		case isQuiet(row):
			quiet++
		default:
			differing[row.Kind]++
		}
	}
	var kinds, parts []string
	for _, kind := range []string{kindFunction, kindLoop, kindRegion, kindModule, kindCategory} {
		if differing[kind] > 0 {
			kinds = append(kinds, render.Count(differing[kind], kind))
		}
	}
	if quiet > 0 {
		parts = append(parts, render.Count(quiet, "row")+" within noise")
	}
	if len(kinds) > 0 {
		parts = append(parts, "differences in "+joinAnd(kinds))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Not shown: " + strings.Join(parts, ", and ") + "; " + hint + " shows all."
}
