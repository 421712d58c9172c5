package compare

import (
	"cmp"
	"slices"

	"github.com/perfql/perfql/internal/symbol"
)

// match is one piece of code with its time in each repeat of each side, zero in a
// repeat that never sampled it. A side that does not have the code is nil.
type match struct {
	name      string
	old, next []float64
}

// group is the items of one side that count as one piece of code.
type group struct {
	item      // the first of them, under the name of the function that it is a clone or a part of
	moduleKey string
	times     []float64 // for each repeat
	total     float64
	partner   *group
	shift     int64 // by which its lines have moved on the other side
}

// gather sums the items of a side that have the same key.
func gather[K comparable](s side, keyOf func(*group) K) []*group {
	var groups []*group
	byKey := map[K]*group{}
	family := remember(symbol.Family)
	moduleKey := remember(symbol.ModuleKey)
	var candidate group
	for _, it := range s.items {
		it.name = family(it.name)
		candidate = group{item: it, moduleKey: moduleKey(it.module)}
		key := keyOf(&candidate)
		g := byKey[key]
		if g == nil {
			g = &group{item: it, moduleKey: candidate.moduleKey, times: make([]float64, s.repeats)}
			byKey[key] = g
			groups = append(groups, g)
		}
		g.times[it.repeat] += it.amount
		g.total += it.amount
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
	type bucket struct{ old, next []*group }
	var buckets []*bucket
	byKey := map[K]*bucket{}
	for _, g := range unmatched(old) {
		key := keyOf(g)
		if byKey[key] == nil {
			byKey[key] = &bucket{}
			buckets = append(buckets, byKey[key])
		}
		byKey[key].old = append(byKey[key].old, g)
	}
	for _, g := range unmatched(next) {
		if b := byKey[keyOf(g)]; b != nil {
			b.next = append(b.next, g)
		}
	}
	for _, b := range buckets {
		if len(b.next) > 0 {
			use(b.old, b.next)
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

// matches lists every group, with its partner if it has one. nameOf gets nil for a missing side.
func matches(old, next []*group, nameOf func(old, next *group) string) []match {
	var all []match
	for _, g := range old {
		m := match{name: nameOf(g, g.partner), old: g.times}
		if g.partner != nil {
			m.next = g.partner.times
		}
		all = append(all, m)
	}
	for _, g := range unmatched(next) {
		all = append(all, match{name: nameOf(nil, g), next: g.times})
	}
	return all
}

// onBothSides returns a text of a match, as "old -> new" if the sides differ in it. One side may be nil.
func onBothSides(old, next *group, text func(*group) string) string {
	return oldToNew(text(cmp.Or(old, next)), text(cmp.Or(next, old)))
}
