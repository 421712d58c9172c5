package compare

import (
	"cmp"
	"slices"
)

// Inlining moves a function's time into its caller, and is no change. It shows in the loops, which keep their lines.
// The function that is inlined is the guest, and the one that takes it in is the host.

// holder is a function on one side.
type holder struct {
	function *row
	side     int
}

func holderOf(loop *group) holder { return holder{loop.owner, loop.side} }

func (h holder) own() *group { return h.function.on(h.side) }

// move is the loops that one function has on one side, and another on another.
type move struct {
	ends [2]holder
	// times has the loops' time at each end. It counts only those in the function's own file, since
	// a loop from a header is in many functions that have nothing to do with each other.
	times [2]float64
}

// findInlining returns the functions that must be compared together. It joins the further copies of an
// inlined loop to its row, and leaves their own rows empty.
func findInlining(loops []*row, sides int) unitsOfInlining {
	units := newUnits()
	loopTimes := map[holder]float64{}
	for _, r := range loops {
		for _, g := range r.groups {
			loopTimes[holderOf(g)] += timeInOwnFile(g)
		}
	}
	for _, m := range findMoves(loops) {
		m.judge(units, loopTimes)
	}
	if len(incomplete(loops, sides)) > 0 {
		for _, pair := range findOverlapping(loops) {
			joinCopy(pair.a, pair.b, units)
			joinCopy(pair.b, pair.a, units)
		}
	}
	return units
}

func timeInOwnFile(loop *group) float64 {
	if file := holderOf(loop).own().file; file != "" && file != loop.file {
		return 0
	}
	return loop.total
}

// findMoves compares each side of a loop with the side before it.
func findMoves(loops []*row) []*move {
	var moves []*move
	byEnds := map[[2]holder]*move{}
	for _, r := range loops {
		placed := r.inNamedFunctions()
		for i := 1; i < len(placed); i++ {
			from := placed[i-1]
			to := placed[i]
			if from.owner == to.owner {
				continue
			}
			ends := [2]holder{holderOf(from), holderOf(to)}
			if byEnds[ends] == nil {
				byEnds[ends] = &move{ends: ends}
				moves = append(moves, byEnds[ends])
			}
			byEnds[ends].times[0] += timeInOwnFile(from)
			byEnds[ends].times[1] += timeInOwnFile(to)
		}
	}
	return moves
}

// judge joins the two functions if one of them has given the other at least half of what it had.
func (m *move) judge(units unitsOfInlining, loopTimes map[holder]float64) {
	if areInstances(m.ends[0], m.ends[1]) {
		return
	}
	var isGone, mayBeGuest [2]bool
	for i, end := range m.ends {
		isGone[i] = end.function.on(m.ends[1-i].side) == nil
		had := loopTimes[end]
		if !isGone[i] {
			had = max(had, end.own().total)
		}
		mayBeGuest[i] = m.times[i] > 0 && m.times[i] >= had/2
	}
	for guest, end := range m.ends {
		host := 1 - guest
		isGuest := isGone[guest] && !isGone[host]
		if isGone[guest] == isGone[host] {
			isGuest = !mayBeGuest[host] || isWider(m.ends[host], end)
		}
		if isGuest && mayBeGuest[guest] {
			units.inline(end.function, m.ends[host].function)
			return
		}
	}
	if isGone[0] && isGone[1] && mayBeGuest[0] && mayBeGuest[1] {
		units.join(m.ends[0].function, m.ends[1].function)
	}
}

// areInstances reports whether two functions share their lines because they are made from one template.
func areInstances(a, b holder) bool { return shortName(a.own()) == shortName(b.own()) }

// isWider reports whether a function spans clearly more lines than another, as a host does with its guest's.
func isWider(a, b holder) bool {
	const margin = 1.25 // Two compilers give one function somewhat different lines.
	if !a.own().hasLines() || !b.own().hasLines() {
		return false
	}
	return float64(a.own().length()) > margin*float64(b.own().length())
}

// joinCopy joins a loop to the one that it is a further copy of, and their functions too. That is how a
// function looks that was inlined into several callers, or at only some of its calls.
func joinCopy(original, copied *row, units unitsOfInlining) {
	if len(copied.groups) == 0 || len(original.groups) <= len(copied.groups) {
		return
	}
	newLoop := copied.heaviest()
	sibling := original.on(newLoop.side)
	before := slices.DeleteFunc(slices.Clone(original.groups), func(g *group) bool { return copied.on(g.side) != nil })
	if sibling == nil || !areOnSameLines(sibling, newLoop) || len(before) == 0 {
		return
	}
	oldLoop := slices.MaxFunc(before, func(a, b *group) int { return cmp.Compare(a.total, b.total) })
	guest := holderOf(oldLoop)
	host := holderOf(newLoop)
	if isUnnamed(oldLoop.name) || isUnnamed(newLoop.name) || areInstances(guest, host) || timeInOwnFile(oldLoop) == 0 {
		return
	}
	const leastShare = 0.1 // of the guest's time; a smaller copy must not tie two large functions together
	lost := oldLoop.total - sibling.total
	if newLoop.total < leastShare*guest.own().total || lost < newLoop.total/2 {
		return
	}
	original.take(copied)
	if isWider(guest, host) && host.function.on(guest.side) == nil {
		units.inline(host.function, guest.function) // The copy is the function itself, no longer inlined.
		return
	}
	units.inline(guest.function, host.function)
}
