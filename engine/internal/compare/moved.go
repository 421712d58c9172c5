package compare

import (
	"cmp"
	"slices"
)

// areOnSameLines reports whether two loops of different functions are one.
func areOnSameLines(a, b *group) bool {
	const (
		longLoop  = 100 // Beyond so many lines, a loop has inlined code in it, and overlaps many others.
		nearlyAll = 0.95
	)
	if max(a.length(), b.length()) > longLoop {
		return overlap(a, b, 0) >= nearlyAll
	}
	return overlap(a, b, 0) >= enoughOverlap
}

// overlappingRows is two rows of loops on much the same lines of a file.
type overlappingRows struct {
	a, b   *row
	weight float64 // the time of the lighter one
}

// findOverlapping returns the pairs of rows that overlap, the weightiest first, whatever the order of the sides.
func findOverlapping(rows []*row) []overlappingRows {
	var loops []*group
	for _, r := range rows {
		if g := r.heaviest(); g.hasLines() {
			loops = append(loops, g)
		}
	}
	slices.SortFunc(loops, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.file, b.file), inSourceOrder(a, b), cmp.Compare(b.total, a.total))
	})
	var pairs []overlappingRows
	for i, a := range loops {
		for _, b := range firstOf(loops[i+1:], neighbours) {
			if b.file != a.file || b.first > a.last {
				break
			}
			if areOnSameLines(a, b) && a.owner.heaviest().moduleKey == b.owner.heaviest().moduleKey {
				pairs = append(pairs, overlappingRows{a.row, b.row, min(a.total, b.total)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y overlappingRows) int { return cmp.Compare(y.weight, x.weight) })
	return pairs
}

// joinMoved joins the loops that have left one function and turned up in another, on the same lines.
func joinMoved(rows []*row, sides int) []*row {
	for _, pair := range findOverlapping(incomplete(rows, sides)) {
		isFree := len(pair.a.groups) > 0 && len(pair.b.groups) > 0
		if isFree && !pair.a.sharesSideWith(pair.b) {
			pair.a.take(pair.b)
		}
	}
	return withoutEmpty(rows)
}
