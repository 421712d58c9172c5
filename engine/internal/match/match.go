// Package match finds the same code in two builds, between which ids, addresses,
// executable names, library versions, clone suffixes and line numbers all move.
package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
)

// Item is one row of a run: a category, module, function, loop or region.
type Item struct {
	Repeat      int // the run that it is from, among its side's
	Seconds     float64
	Module      string
	Name        string // of the function or category
	ID          string // a loop's id, or a region's address
	File        string
	First, Last int64 // lines; 0 if unknown
	Outer       bool  // a loop with others inside
}

// Side is the items of one kind in the repeats of one configuration.
type Side struct {
	Repeats int
	Items   []Item
}

// Pair is one piece of code with its time in each repeat of each side, zero in a
// repeat that never sampled it. A side that does not have the code is nil.
type Pair struct {
	Name     string
	Old, New []float64
}

// group is the items of one side that count as one piece of code.
type group struct {
	Item    // the first of them, with the function's own name
	module  string
	times   []float64
	total   float64
	partner *group
	shift   int64 // by which its lines have moved on the other side
}

const executable = "\x00"

// moduleKey is the same for two versions of a library, and for any two executables.
func moduleKey(module string) string {
	if module != "" && symbol.IsPseudo(module) { // a comparison's loops have no module
		return strings.ToLower(strings.ReplaceAll(module, "_", " "))
	}
	if name, shared := symbol.Library(module); shared {
		return name
	}
	return executable
}

// family returns the function that a name is a clone or a part of.
func family(name string) string {
	if symbol.IsUnknown(name) {
		return "unknown function"
	}
	own := symbol.WithoutClone(name)
	if own != name && !strings.HasSuffix(own, "__") {
		return strings.TrimSuffix(own, "_") // MAQAO drops Fortran's underscore, except in clones
	}
	return own
}

// plainName is the same for a function however a compiler decorates it.
func plainName(name string) string {
	name = strings.ToLower(symbol.Short(name))
	for _, mark := range []string{"_mod_", "_mp_"} { // a Fortran module's procedures
		if _, procedure, ok := strings.Cut(name, mark); ok {
			name = procedure
		}
	}
	return strings.TrimSuffix(name, "_")
}

// gather sums the items of a side that have the same key.
func gather[K comparable](side Side, keyOf func(*group) K) []*group {
	var groups []*group
	index, modules, families := map[K]*group{}, map[string]string{}, map[string]string{}
	memo := func(cache map[string]string, f func(string) string, s string) string {
		if _, ok := cache[s]; !ok {
			cache[s] = f(s)
		}
		return cache[s]
	}
	for _, item := range side.Items {
		item.Name = memo(families, family, item.Name)
		candidate := group{Item: item, module: memo(modules, moduleKey, item.Module)}
		key := keyOf(&candidate)
		g := index[key]
		if g == nil {
			g = &group{Item: item, module: candidate.module}
			g.times = make([]float64, side.Repeats)
			index[key], groups = g, append(groups, g)
		}
		g.times[item.Repeat] += item.Seconds
		g.total += item.Seconds
	}
	return groups
}

// buckets calls use with the unmatched groups of both sides that share a key.
func buckets[K comparable](old, next []*group, keyOf func(*group) K, use func(old, next []*group)) {
	var order []K
	both := map[K]*[2][]*group{}
	for side, groups := range [][]*group{old, next} {
		for _, g := range groups {
			if g.partner != nil {
				continue
			}
			key := keyOf(g)
			if both[key] == nil {
				both[key], order = &[2][]*group{}, append(order, key)
			}
			both[key][side] = append(both[key][side], g)
		}
	}
	for _, key := range order {
		if b := both[key]; len(b[0]) > 0 && len(b[1]) > 0 {
			use(b[0], b[1])
		}
	}
}

func link(a, b *group) { a.partner, b.partner = b, a }

// linkUnique matches two groups that are alone with their key.
func linkUnique(old, next []*group) {
	if len(old) == 1 && len(next) == 1 {
		link(old[0], next[0])
	}
}

// pairs lists every group, with its partner if it has one. name gets nil for a missing side.
func pairs(old, next []*group, name func(old, next *group) string) []Pair {
	var all []Pair
	for _, g := range old {
		p := Pair{Name: name(g, g.partner), Old: g.times}
		if g.partner != nil {
			p.New = g.partner.times
		}
		all = append(all, p)
	}
	for _, g := range next {
		if g.partner == nil {
			all = append(all, Pair{Name: name(nil, g), New: g.times})
		}
	}
	return all
}

// moved returns "old -> new" if a text differs between the sides.
func moved(old, next *group, text func(*group) string) string {
	if old != nil && next != nil && text(old) != text(next) {
		return text(old) + " -> " + text(next)
	}
	return text(cmp.Or(next, old))
}

func byName(g *group) string   { return g.Name }
func byModule(g *group) string { return g.module }

// Categories matches by name. A user's own category is named after a library, of any version.
func Categories(old, next Side) []Pair {
	a, b := gather(old, byName), gather(next, byName)
	buckets(a, b, byName, linkUnique)
	buckets(a, b, func(g *group) string { name, _ := symbol.Library(g.Name); return name }, linkUnique)
	return pairs(a, b, func(old, next *group) string { return moved(old, next, byName) })
}

// Modules matches a library with its other version, and the executable with the executable.
func Modules(old, next Side) []Pair {
	a, b := gather(old, byModule), gather(next, byModule)
	buckets(a, b, byModule, linkUnique)
	return pairs(a, b, func(old, next *group) string { return moved(old, next, func(g *group) string { return g.Module }) })
}

// Functions matches functions, each with its clones and outlined parts.
// Overloads differ in their names, and stay apart.
func Functions(old, next Side) []Pair {
	exact := func(g *group) [2]string { return [2]string{g.module, g.Name} }
	a, b := gather(old, exact), gather(next, exact)
	buckets(a, b, exact, linkUnique)
	// It may have moved between the executable and a library.
	buckets(a, b, byName, func(old, next []*group) {
		if !symbol.IsUnknown(old[0].Name) {
			linkUnique(old, next)
		}
	})
	buckets(a, b, func(g *group) [2]string { return [2]string{g.module, plainName(g.Name)} }, func(old, next []*group) {
		if !strings.Contains(old[0].Name, "(") || !strings.Contains(next[0].Name, "(") {
			linkUnique(old, next)
		}
	})
	namesakes := map[string]int{}
	for _, g := range slices.Concat(a, b) {
		if g.partner == nil || g.partner.Name != g.Name {
			namesakes[g.Name]++
		}
		namesakes[g.Name]++ // two for each row
	}
	return pairs(a, b, func(old, next *group) string {
		g := cmp.Or(next, old)
		if namesakes[g.Name] > 2 || symbol.IsUnknown(g.Name) {
			return g.Name + " in " + g.Module
		}
		return g.Name
	})
}
