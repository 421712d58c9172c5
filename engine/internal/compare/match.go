package compare

import (
	"cmp"

	"github.com/perfql/perfql/internal/symbol"
)

// The kinds of row. All but runKind are those of queries/diff/items.sql.
const (
	runKind      = "run"
	categoryKind = "category"
	moduleKind   = "module"
	functionKind = "function"
	loopKind     = "loop"
	regionKind   = "region"
)

// codeKinds are in the order in which their rows are listed.
var codeKinds = []string{categoryKind, moduleKind, functionKind, loopKind, regionKind}

func byName(g *group) string      { return g.name }
func byID(g *group) string        { return g.id }
func byModule(g *group) string    { return g.module }
func byModuleKey(g *group) string { return g.moduleKey }

// matchCode matches the items of each kind across the sides. Every kind has the same sides.
// Two sides give the same matches in either order.
func matchCode(code map[string][]side) map[string][]match {
	functions := matchFunctions(code)
	loops := matchLoops(code[loopKind], functions)
	regions := matchRegions(code[regionKind], functions)
	units := findInlining(loops, functions.sides)
	loops = withoutEmpty(loops)

	functionMatches, owners := functions.describe(units)
	return map[string][]match{
		categoryKind: matchCategories(code[categoryKind]),
		moduleKind:   matchModules(code[moduleKind], functions),
		functionKind: functionMatches,
		loopKind:     describePlaces(loops, functions.sides, owners, namedLoop),
		regionKind:   describePlaces(regions, functions.sides, owners, namedRegion),
	}
}

// matchCategories matches by name. A user's own category is named after a library, of any version.
func matchCategories(sides []side) []match {
	byLibrary := func(g *group) string {
		name, _ := symbol.Library(g.name)
		return name
	}
	rows := rowsBy(gatherAll(sides, func(it *item) string { return it.name }), byName)
	rows = joinUnique(rows, len(sides), byLibrary, always)
	return describeBy(rows, len(sides), byName)
}

// matchModules matches a library with its other version, and an executable with that of the other build.
func matchModules(sides []side, functions *functionRows) []match {
	var groups []*group
	for position, s := range sides {
		keyOf := func(it *item) string { return functions.moduleKey(position, it.module) }
		for _, g := range gather(position, s, keyOf) {
			g.moduleKey = keyOf(&g.item)
			groups = append(groups, g)
		}
	}
	rows := joinUnique(rowsBy(groups, byModuleKey), len(sides), byModule, always)
	return describeBy(rows, len(sides), moduleName)
}

func moduleName(g *group) string { return cmp.Or(g.module, "unknown module") }

func describeBy(rows []*row, sides int, text func(*group) string) []match {
	var matches []match
	for _, r := range rows {
		name := r.across(text)
		matches = append(matches, match{name: name, label: name, times: timesOf(sides, r)})
	}
	return matches
}
