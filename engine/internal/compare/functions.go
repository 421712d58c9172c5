package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/lists"
	"github.com/perfql/perfql/internal/symbol"
)

// functionRows is the functions of all sides, each with its clones and outlined parts.
type functionRows struct {
	sides int
	rows  []*row
	// ofSide finds what a side's loops and regions are in.
	ofSide []functionIndex
}

type moduleAndName struct{ module, name string }

// functionIndex is the functions of one side.
type functionIndex struct {
	byName     map[moduleAndName]*group
	moduleKeys map[string]string
}

// matchFunctions matches functions by their code_key, and then what is left by what one run alone cannot tell.
// Overloads differ in their names, and stay apart.
func matchFunctions(code map[string][]side) *functionRows {
	f := &functionRows{sides: len(code[functionKind])}
	family := remember(symbol.Family)
	agreeOnKeys(code[functionKind])
	var groups []*group
	for position, s := range code[functionKind] {
		own := f.index(position, s)
		for _, kind := range []string{loopKind, regionKind} {
			own = f.addOwners(position, own, code[kind][position])
		}
		for _, g := range own {
			g.name = family(g.name)
			g.moduleKey = symbol.ModuleKeyOf(g.key)
		}
		groups = append(groups, own...)
	}
	rows := rowsBy(groups, func(g *group) string { return g.key })

	// A function may have moved between the executable and a library.
	isNamed := func(alike []*row) bool { return !symbol.IsUnknown(alike[0].latest().name) }
	rows = joinUnique(rows, f.sides, byName, isNamed)

	// Another compiler or profiler may decorate its name in another way.
	byBareName := func(g *group) moduleAndName { return moduleAndName{g.moduleKey, symbol.Bare(g.name)} }
	rows = joinUnique(rows, f.sides, byBareName, haveNoOverloads)
	f.rows = joinNewSignatures(rows, f.sides)
	return f
}

// joinNewSignatures joins functions whose arguments have changed: no side has another of that name, and they are in
// one file. Where their lines are known they must meet, as those of two overloads cannot.
func joinNewSignatures(rows []*row, sides int) []*row {
	withoutArguments := func(g *group) moduleAndName {
		name, _, _ := strings.Cut(g.name, "(")
		return moduleAndName{g.moduleKey, name}
	}
	uses := map[moduleAndName]int{}
	for _, r := range rows {
		uses[withoutArguments(r.heaviest())]++
	}
	return joinUnique(rows, sides, withoutArguments, func(alike []*row) bool {
		first := alike[0].heaviest()
		isElsewhere := func(r *row) bool {
			g := r.heaviest()
			return g.file != first.file || g.hasLines() && first.hasLines() && overlap(g, first, 0) == 0
		}
		return len(alike) == uses[withoutArguments(first)] && first.file != "" && !slices.ContainsFunc(alike, isElsewhere)
	})
}

// agreeOnKeys gives an executable the same key on all sides. A run's one program has the key exe, and any other goes
// by its own name. Where the sides differ on which is which, the name holds.
func agreeOnKeys(sides []side) {
	ownKeys := map[string]string{}
	for _, s := range sides {
		for i := range s.items {
			it := &s.items[i]
			if it.key == "" { // The user's own SQL may have added the row.
				it.key = symbol.CodeKey(it.module, it.name)
			}
			if moduleKey := symbol.ModuleKeyOf(it.key); moduleKey != symbol.Executable {
				ownKeys[it.module] = moduleKey
			}
		}
	}
	for _, s := range sides {
		for i := range s.items {
			it := &s.items[i]
			if symbol.ModuleKeyOf(it.key) == symbol.Executable && ownKeys[it.module] != "" {
				it.key = ownKeys[it.module] + strings.TrimPrefix(it.key, symbol.Executable)
			}
		}
	}
}

// haveNoOverloads reports whether the functions of one bare name that show their arguments all have the same.
func haveNoOverloads(alike []*row) bool {
	var withArguments []string
	for _, r := range alike {
		if name := r.heaviest().name; strings.Contains(name, "(") {
			withArguments = appendOnce(withArguments, name)
		}
	}
	return len(withArguments) <= 1
}

// index gathers the functions of the next side, and notes where to find them.
func (f *functionRows) index(position int, s side) []*group {
	index := functionIndex{byName: map[moduleAndName]*group{}, moduleKeys: map[string]string{}}
	f.ofSide = append(f.ofSide, index)
	groups := gather(position, s, func(it *item) string { return it.key })
	byKey := make(map[string]*group, len(groups))
	for _, g := range groups {
		byKey[g.key] = g
	}
	for i := range s.items {
		it := &s.items[i]
		index.byName[moduleAndName{it.module, it.name}] = byKey[it.key]
		index.moduleKeys[it.module] = symbol.ModuleKeyOf(it.key)
	}
	return groups
}

// addOwners adds a function without times for the loops or regions whose function has no row, as in a lone table.
func (f *functionRows) addOwners(position int, groups []*group, places side) []*group {
	index := f.ofSide[position]
	var byKey map[string]*group
	for i := range places.items {
		it := &places.items[i]
		name := moduleAndName{it.module, it.name}
		if index.byName[name] != nil {
			continue
		}
		if byKey == nil {
			byKey = map[string]*group{}
			for _, g := range groups {
				byKey[g.key] = g
			}
		}
		key := symbol.CodeKeyIn(f.moduleKey(position, it.module), it.name)
		if byKey[key] == nil {
			owner := item{module: it.module, name: it.name, key: key}
			byKey[key] = &group{item: owner, side: position}
			groups = append(groups, byKey[key])
		}
		index.byName[name] = byKey[key]
	}
	return groups
}

// moduleKey returns the part of code_key that stands for a module on a side.
func (f *functionRows) moduleKey(position int, module string) string {
	keys := f.ofSide[position].moduleKeys
	if keys[module] == "" {
		keys[module] = symbol.ModuleKey(module)
	}
	return keys[module]
}

// ownerOf returns the function that a loop or region is in.
func (f *functionRows) ownerOf(position int, it *item) *row {
	return f.ofSide[position].byName[moduleAndName{it.module, it.name}].row
}

// describe returns the matches of the functions, and for each function the match that it counts in.
func (f *functionRows) describe(units unitsOfInlining) ([]match, map[*row]match) {
	names := f.namer()
	var matches []match
	owners := make(map[*row]match, len(f.rows))
	for _, members := range lists.Split(f.rows, units.leader) {
		m := units.describe(members, names)
		m.times = timesOf(f.sides, members...)
		m.functions = members
		if !slices.ContainsFunc(m.times, func(times []float64) bool { return times != nil }) {
			continue
		}
		matches = append(matches, m)
		for _, r := range members {
			owners[r] = m
		}
	}
	return matches, owners
}

// Joined is functions that count as one. The type of that name in package engine documents it.
type Joined = struct {
	Label    string
	CodeKeys []string
}

// joinedIn returns the functions of some tables that count as one, although their keys differ.
func joinedIn(tables []*table) (joined []Joined) {
	for _, m := range tables[kindPosition(functionKind)].matches {
		var keys []string
		for _, function := range m.functions {
			for _, g := range function.groups {
				keys = appendOnce(keys, g.key)
			}
		}
		if len(keys) > 1 {
			joined = append(joined, Joined{m.label, keys})
		}
	}
	return joined
}

// namer returns a function that gives a row's name and label, with its module where that tells two rows apart.
func (f *functionRows) namer() func(*row) (name, label string) {
	rowsNamed := map[string]int{}
	for _, r := range f.rows {
		if r.heaviest().times != nil {
			rowsNamed[r.latest().name]++
		}
	}
	return func(r *row) (string, string) {
		g := r.latest()
		if symbol.IsUnknown(g.name) {
			name := g.name + " in " + moduleName(g)
			return name, name
		}
		suffix := ""
		if rowsNamed[g.name] > 1 {
			suffix = " in " + moduleName(g)
		}
		if g.isNearest {
			return g.name + suffix, g.moduleKey + ", near " + shortName(g)
		}
		return g.name + suffix, shortName(g) + suffix
	}
}

func shortName(g *group) string {
	if g.shortName != "" {
		return g.shortName
	}
	return cmp.Or(symbol.Short(g.name), g.module)
}
