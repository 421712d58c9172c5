package match

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
)

// owner is the function and file that a loop or region is in.
type owner struct{ module, function, file string }

func ownerOf(g *group) owner { return owner{g.module, g.Name, g.File} }

type place struct {
	owner
	first, last int64
	outer       bool
	id          string
}

// Loops matches loops by their source lines within their function. The binary
// loops that a compiler made of one source loop count together.
func Loops(old, next Side) []Pair {
	source := func(g *group) place {
		p := place{ownerOf(g), g.First, g.Last, g.Outer, ""}
		if g.First == 0 {
			p.id = g.ID
		}
		return p
	}
	a, b := gather(old, source), gather(next, source)
	// Without lines, equal ids in one function are the best sign that there is.
	buckets(a, b, source, func(old, next []*group) {
		if old[0].First == 0 {
			linkUnique(old, next)
		}
	})
	align(a, b)
	// Inlining moves a loop to another function, and leaves it its lines.
	buckets(a, b, func(g *group) place { return place{owner{g.module, "", g.File}, 0, 0, false, ""} }, func(old, next []*group) {
		// A long range is one with inlined code, and overlaps too much to tell.
		isLong := func(g *group) bool { return g.Last-g.First > 100 }
		slices.SortStableFunc(next, inOrder)
		overlapping(slices.DeleteFunc(old, isLong), next, 0)
	})
	return pairs(a, b, func(old, next *group) string {
		g := cmp.Or(next, old)
		id := "loop " + moved(old, next, func(g *group) string { return g.ID })
		if g.First == 0 {
			return fmt.Sprintf("%s %s", cmp.Or(symbol.Short(g.Name), g.Module), id)
		}
		return strings.TrimSpace(fmt.Sprintf("%s %s:%d-%d (%s)", symbol.Short(g.Name), g.File, g.First, g.Last, id))
	})
}

// Regions matches OpenMP regions. Those that share a name and a line stay
// apart, and are matched in the order of their addresses.
func Regions(old, next Side) []Pair {
	address := func(g *group) [2]string { return [2]string{g.Module, g.ID} }
	a, b := gather(old, address), gather(next, address)
	align(a, b)
	return pairs(a, b, func(old, next *group) string {
		g := cmp.Or(next, old)
		return fmt.Sprintf("%s %s:%d (%s)", symbol.Short(g.Name), g.File, g.First, moved(old, next, func(g *group) string { return g.ID }))
	})
}

// inOrder sorts by lines, and then by id or address as a number.
func inOrder(a, b *group) int {
	return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Last, a.Last), compareBool(b.Outer, a.Outer),
		cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// align matches the loops or regions of each function.
func align(old, next []*group) {
	slices.SortStableFunc(old, inOrder)
	slices.SortStableFunc(next, inOrder)
	for _, keyOf := range []func(*group) owner{ownerOf, func(g *group) owner { return owner{g.module, plainName(g.Name), g.File} }} {
		buckets(old, next, keyOf, func(old, next []*group) {
			if strings.Contains(old[0].Name, "(") && strings.Contains(next[0].Name, "(") && old[0].Name != next[0].Name {
				return // overloads
			}
			if len(old) == 1 && len(next) == 1 && old[0].First > 0 && old[0].Outer == next[0].Outer {
				link(old[0], next[0]) // the function's only one
				return
			}
			shift := likelyShift(old, next)
			for _, g := range old {
				g.shift = shift
			}
			buckets(old, next, func(g *group) place { return place{first: g.First + g.shift, last: g.Last + g.shift, outer: g.Outer} }, sameLines)
			overlapping(old, next, shift)
			// Edits inside the function move each loop by another amount. If the same
			// shapes are left on both sides, they are in the same order.
			buckets(old, next, func(*group) bool { return true }, func(old, next []*group) {
				alike := func(a, b *group) bool { return a.Outer == b.Outer && a.First > 0 && a.Last-a.First == b.Last-b.First }
				if slices.EqualFunc(old, next, alike) {
					sameLines(old, next)
				}
			})
		})
	}
}

// sameLines matches groups that their lines do not tell apart: in order if both
// sides have as many, else by id or address, and what remains by its time.
func sameLines(old, next []*group) {
	if len(old) != len(next) {
		buckets(old, next, func(g *group) string { return g.ID }, linkUnique)
		old, next = costliest(old), costliest(next)
	}
	for i := range min(len(old), len(next)) {
		link(old[i], next[i])
	}
}

// likelyShift returns by how many lines a function has moved: the shift under
// which most of its costliest loops meet one of the same length.
func likelyShift(old, next []*group) int64 {
	const sample = 24
	old, next = costliest(old), costliest(next)
	old, next = old[:min(len(old), sample)], next[:min(len(next), sample)]
	score := func(shift int64) (sum float64) {
		for _, a := range old {
			best := 0.0
			for _, b := range next {
				best = max(best, likeness(a, b, shift))
			}
			sum += best
		}
		return sum
	}
	var best int64
	most := score(0) + 0.25 // no shift is the likeliest
	for _, a := range old[:min(len(old), 4)] {
		for _, b := range next {
			if shift := b.First - a.First; a.First > 0 && b.First > 0 && a.Last-a.First == b.Last-b.First && most < float64(len(old)) {
				if s := score(shift); s > most {
					best, most = shift, s
				}
			}
		}
	}
	return best
}

// likeness is the share of their lines that two loops have in common.
func likeness(a, b *group, shift int64) float64 {
	common := min(a.Last+shift, b.Last) - max(a.First+shift, b.First) + 1
	if common <= 0 || a.First == 0 || b.First == 0 || a.Outer != b.Outer {
		return 0
	}
	return float64(common) / float64(max(a.Last+shift, b.Last)-min(a.First+shift, b.First)+1)
}

// overlapping matches loops that have at least half their lines in common, the
// costliest first: compilers differ on whether a loop starts at its for.
func overlapping(old, next []*group, shift int64) {
	const window = 16 // neighbours on each side; it keeps this linear
	for _, a := range costliest(old) {
		at := sort.Search(len(next), func(i int) bool { return next[i].First >= a.First+shift })
		var best *group
		for _, b := range next[max(0, at-window):min(len(next), at+window)] {
			if b.partner == nil && likeness(a, b, shift) >= 0.5 && (best == nil || b.total > best.total) {
				best = b
			}
		}
		if best != nil {
			link(a, best)
		}
	}
}

// costliest returns the groups that have no partner yet, by falling time.
func costliest(groups []*group) []*group {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.partner != nil })
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.total, a.total) })
	return groups
}
