package compare

import (
	"cmp"
	"slices"
	"sort"
)

// span is the lines of a loop or region.
type span struct {
	first, last int64
	outer       bool
}

// byShiftedSpan gives the lines at which a group is expected on the new side.
func byShiftedSpan(g *group) span { return span{g.first + g.shift, g.last + g.shift, g.outer} }

func (it *item) hasLines() bool { return it.first > 0 }
func (it *item) length() int64  { return it.last - it.first }

const (
	// enoughOverlap is the share of their lines that make two loops the same:
	// compilers differ on whether a loop starts at its for.
	enoughOverlap = 0.5
	// neighbours is how many loops before and after one are tried. The limit keeps the work linear.
	neighbours = 16
)

// inSourceOrder sorts by lines, outer loops first, and then by id or address as a number.
func inSourceOrder(a, b *group) int {
	depth := func(g *group) int {
		if g.outer {
			return 0
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(a.first, b.first),
		cmp.Compare(b.last, a.last),
		cmp.Compare(depth(a), depth(b)),
		cmp.Compare(len(a.id), len(b.id)),
		cmp.Compare(a.id, b.id),
		cmp.Compare(a.name, b.name),
	)
}

// linkLoops links the loops of one function on two sides. Without lines, equal ids are the best sign that there is.
func linkLoops(old, next []*group) {
	// Most functions have not changed.
	if slices.EqualFunc(old, next, func(a, b *group) bool { return a.hasLines() && byShiftedSpan(a) == byShiftedSpan(b) }) {
		linkInOrder(old, next)
		return
	}
	forEqualKeys(old, next, byID, func(old, next []*group) {
		if len(old) == 1 && len(next) == 1 && !old[0].hasLines() && !next[0].hasLines() {
			link(old[0], next[0])
		}
	})
	old = unmatched(old)
	next = unmatched(next)
	if len(old) > 0 && len(next) > 0 {
		linkByLines(old, next)
	}
}

// linkByLines links the loops or regions of one function, which are in source order.
// It tries the surest signs first, and each further one on what is left.
func linkByLines(old, next []*group) {
	isOnlyOne := len(old) == 1 && len(next) == 1
	if isOnlyOne && old[0].hasLines() && next[0].hasLines() && old[0].outer == next[0].outer {
		link(old[0], next[0])
		return
	}
	shift := likelyShift(old, next)
	for _, g := range old {
		g.shift = shift
	}
	forEqualKeys(old, next, byShiftedSpan, linkInOrder)
	linkOverlapping(old, next, shift)
	linkStatements(old, next)

	// Edits inside the function move each loop by another amount. If the same
	// shapes are left on both sides, they are in the same order.
	old = unmatched(old)
	next = unmatched(next)
	sameShape := func(a, b *group) bool { return a.hasLines() && a.outer == b.outer && a.length() == b.length() }
	if slices.EqualFunc(old, next, sameShape) {
		linkInOrder(old, next)
	}
}

// linkStatements links loops of one line that are alone within a few lines of each other.
// Of a statement on several lines, one compiler gives the first and another the last.
func linkStatements(old, next []*group) {
	const mostLines = 5
	isLonger := func(g *group) bool { return !g.hasLines() || g.length() > 0 || g.outer }
	statements := slices.DeleteFunc(unmatched(slices.Concat(old, next)), isLonger)
	line := func(g *group) int64 { return g.first + g.shift }
	slices.SortStableFunc(statements, func(a, b *group) int { return cmp.Compare(line(a), line(b)) })
	start := 0
	for i, g := range statements {
		if i+1 < len(statements) && line(statements[i+1])-line(g) <= mostLines {
			continue
		}
		if i-start == 1 && statements[start].side != g.side {
			link(statements[start], g)
		}
		start = i + 1
	}
}

// linkInOrder links groups that their lines do not tell apart: in order if both
// sides have as many, else by id or address, and what remains by its time.
func linkInOrder(old, next []*group) {
	if len(old) != len(next) {
		forEqualKeys(old, next, byID, linkUnique)
		old = costliest(old)
		next = costliest(next)
	}
	for i := range min(len(old), len(next)) {
		link(old[i], next[i])
	}
}

// likelyShift returns by how many lines a function has moved: the shift under
// which most of its costliest loops meet one of the same length.
func likelyShift(old, next []*group) int64 {
	const (
		scored  = 24   // loops on each side; the limit keeps huge functions fast
		anchors = 4    // old loops whose possible moves are tried
		margin  = 0.25 // by which a shift must beat staying in place, which is likelier
	)
	old = firstOf(costliest(old), scored)
	next = firstOf(costliest(next), scored)
	var best int64
	bestScore := fit(old, next, 0) + margin
	try := func(shift int64) {
		if score := fit(old, next, shift); score > bestScore {
			best = shift
			bestScore = score
		}
	}
	// Of shifts that fit equally well, that of the function's own first line is the likeliest.
	try(holderOf(next[0]).own().first - holderOf(old[0]).own().first)
	for _, a := range firstOf(old, anchors) {
		for _, b := range next {
			if bestScore >= float64(len(old)) {
				return best // Nothing can fit better.
			}
			if a.hasLines() && b.hasLines() && a.length() == b.length() {
				try(b.first - a.first)
			}
		}
	}
	return best
}

func firstOf(groups []*group, n int) []*group { return groups[:min(len(groups), n)] }

// fit adds up how well each old loop, once shifted, overlaps the new one that suits it best.
func fit(old, next []*group, shift int64) (sum float64) {
	for _, a := range old {
		best := 0.0
		for _, b := range next {
			best = max(best, overlap(a, b, shift))
		}
		sum += best
	}
	return sum
}

// overlap is the share of their lines that two loops have in common, once the first is shifted.
func overlap(a, b *group, shift int64) float64 {
	common := min(a.last+shift, b.last) - max(a.first+shift, b.first) + 1
	if common <= 0 || !a.hasLines() || !b.hasLines() || a.outer != b.outer {
		return 0
	}
	together := max(a.last+shift, b.last) - min(a.first+shift, b.first) + 1
	return float64(common) / float64(together)
}

// linkOverlapping links loops that have enough lines in common, the costliest first. next is in source order.
func linkOverlapping(old, next []*group, shift int64) {
	for _, a := range costliest(old) {
		at := sort.Search(len(next), func(i int) bool { return next[i].first >= a.first+shift })
		var best *group
		for _, b := range next[max(0, at-neighbours):min(len(next), at+neighbours)] {
			if b.partner == nil && overlap(a, b, shift) >= enoughOverlap && (best == nil || b.total > best.total) {
				best = b
			}
		}
		if best != nil {
			link(a, best)
		}
	}
}
