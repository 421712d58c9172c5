package compare

import (
	"cmp"
	"slices"

	"github.com/perfql/perfql/internal/lists"
)

// row is the same code on all the sides that have it.
type row struct {
	// groups are in the order of their sides. A side has several only where inlining has copied a loop.
	// There are none once the row has been joined to another.
	groups []*group
}

func newRow(groups ...*group) *row {
	r := &row{groups: groups}
	for _, g := range groups {
		g.row = r
	}
	return r
}

// rowsBy makes a row of the groups that have the same key.
func rowsBy[K comparable](groups []*group, keyOf func(*group) K) []*row {
	var rows []*row
	for _, alike := range lists.Split(groups, keyOf) {
		rows = append(rows, newRow(alike...))
	}
	return rows
}

// take moves another row's groups into this one.
func (r *row) take(other *row) {
	for _, g := range other.groups {
		g.row = r
	}
	r.groups = append(r.groups, other.groups...)
	other.groups = nil
	slices.SortStableFunc(r.groups, func(a, b *group) int { return cmp.Compare(a.side, b.side) })
}

func withoutEmpty(rows []*row) []*row {
	return slices.DeleteFunc(rows, func(r *row) bool { return len(r.groups) == 0 })
}

// incomplete returns the rows that some of the sides lack.
func incomplete(rows []*row, sides int) []*row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return len(r.groups) >= sides })
}

// on returns the row's group on a side, or nil.
func (r *row) on(side int) *group {
	at, found := slices.BinarySearchFunc(r.groups, side, func(g *group, side int) int { return g.side - side })
	if !found {
		return nil
	}
	return r.groups[at]
}

func (r *row) sharesSideWith(other *row) bool {
	return slices.ContainsFunc(other.groups, func(g *group) bool { return r.on(g.side) != nil })
}

func (r *row) latest() *group { return r.groups[len(r.groups)-1] }

// inNamedFunctions returns the loops or regions whose function is known. MAQAO's comparisons do not name it.
func (r *row) inNamedFunctions() []*group {
	return slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return isUnnamed(g.name) })
}

// lastPlaced returns the latest loop or region whose function is known, or else the latest.
func (r *row) lastPlaced() *group {
	for _, g := range slices.Backward(r.groups) {
		if !isUnnamed(g.name) {
			return g
		}
	}
	return r.latest()
}

// heaviest returns a group that stands for the row, whatever the order of the sides.
func (r *row) heaviest() *group {
	return slices.MinFunc(r.groups, func(a, b *group) int {
		if order := cmp.Compare(b.total, a.total); order != 0 {
			return order
		}
		return inSourceOrder(a, b)
	})
}

// across returns a text of the row, as "first -> last" if its first and last sides differ in it.
func (r *row) across(text func(*group) string) string {
	return oldToNew(text(r.groups[0]), text(r.latest()))
}

// joinUnique joins the incomplete rows that have the same key, if no side has two of them and mayJoin agrees.
func joinUnique[K comparable](rows []*row, sides int, keyOf func(*group) K, mayJoin func([]*row) bool) []*row {
	byKey := func(r *row) K { return keyOf(r.heaviest()) }
	for _, alike := range lists.Split(incomplete(rows, sides), byKey) {
		if len(alike) == 1 || !areDisjoint(alike) || !mayJoin(alike) {
			continue
		}
		for _, other := range alike[1:] {
			alike[0].take(other)
		}
	}
	return withoutEmpty(rows)
}

func always([]*row) bool { return true }

func areDisjoint(rows []*row) bool {
	taken := map[int]bool{}
	for _, r := range rows {
		for _, g := range r.groups {
			if taken[g.side] {
				return false
			}
			taken[g.side] = true
		}
	}
	return true
}

// match is one piece of code with its times. The fields of Change with the same names say what the texts are.
type match struct {
	name, label, within, role, inlined string
	// functions has the rows that a function's match is made of: several where one is inlined into another.
	functions []*row
	// labelOfChange takes the place of label in a diff, where there is an old side and a new one. It may be empty.
	labelOfChange string
	// times has, for each side, the time in each repeat: zero in one that never sampled the code.
	// It is nil for a side that does not have the code.
	times [][]float64
}

// timesOf adds up the times of some rows, side by side.
func timesOf(sides int, rows ...*row) [][]float64 {
	times := make([][]float64, sides)
	for _, r := range rows {
		for _, g := range r.groups {
			if times[g.side] == nil {
				times[g.side] = slices.Clone(g.times)
				continue
			}
			for repeat, time := range g.times {
				times[g.side][repeat] += time
			}
		}
	}
	return times
}
