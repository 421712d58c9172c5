package compare

import (
	"cmp"
	"slices"

	"github.com/perfql/perfql/engine/internal/stats"
	"github.com/perfql/perfql/internal/lists"
)

// group is the items of one side that count as one piece of code.
type group struct {
	item                // the first of them
	side      int       // the position of its side
	times     []float64 // for each repeat; nil for a function that is known only from its loops or regions
	total     float64   // the mean over the repeats
	moduleKey string
	owner     *row // the function that a loop or region is in
	row       *row

	// These hold while the loops or regions of two sides are linked.
	partner *group
	shift   int64 // by which its lines have moved on the other side
}

// gather sums the items of a side that have the same key. The groups are in the order of their first items.
func gather[K comparable](position int, s side, keyOf func(*item) K) []*group {
	var groups []*group
	byKey := make(map[K]*group, len(s.items)/s.repeats)
	for i := range s.items {
		it := &s.items[i]
		key := keyOf(it)
		g := byKey[key]
		if g == nil {
			g = &group{item: *it, side: position, times: make([]float64, s.repeats)}
			byKey[key] = g
			groups = append(groups, g)
		}
		g.times[it.repeat] = stats.AddWithin(g.times[it.repeat], it.amount, s.limit)
		g.total += it.amount / float64(s.repeats)
	}
	return groups
}

// gatherAll returns the groups of all sides, one side after another.
func gatherAll[K comparable](sides []side, keyOf func(*item) K) []*group {
	var groups []*group
	for position, s := range sides {
		groups = append(groups, gather(position, s, keyOf)...)
	}
	return groups
}

// remember returns a function that calls f once for each argument.
func remember(f func(string) string) func(string) string {
	results := map[string]string{}
	return func(argument string) string {
		result, known := results[argument]
		if !known {
			result = f(argument)
			results[argument] = result
		}
		return result
	}
}

// forEqualKeys calls use for each key that both sides have, with the groups that have it and no partner yet.
func forEqualKeys[K comparable](old, next []*group, keyOf func(*group) K, use func(old, next []*group)) {
	for _, alike := range lists.Split(unmatched(slices.Concat(old, next)), keyOf) {
		at := slices.IndexFunc(alike, func(g *group) bool { return g.side != alike[0].side })
		if at > 0 {
			use(alike[:at], alike[at:])
		}
	}
}

// unmatched returns a new slice of the groups that have no partner yet.
func unmatched(groups []*group) []*group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return g.partner != nil })
}

// costliest returns the groups that have no partner yet, by falling time.
func costliest(groups []*group) []*group {
	groups = unmatched(groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.total, a.total) })
	return groups
}

func link(a, b *group) {
	a.partner = b
	b.partner = a
}

// linkUnique links two groups that are alone with their key.
func linkUnique(old, next []*group) {
	if len(old) == 1 && len(next) == 1 {
		link(old[0], next[0])
	}
}
