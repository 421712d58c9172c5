package compare

import (
	"cmp"
	"strings"

	"github.com/perfql/perfql/internal/symbol"
)

func byName(g *group) string      { return g.name }
func byID(g *group) string        { return g.id }
func byModule(g *group) string    { return g.module }
func byModuleKey(g *group) string { return g.moduleKey }

// matchCategories matches by name. A user's own category is named after a library, of any version.
func matchCategories(oldSide, newSide side) []match {
	byLibrary := func(g *group) string {
		name, _ := symbol.Library(g.name)
		return name
	}
	old := gather(oldSide, byName)
	next := gather(newSide, byName)
	forEqualKeys(old, next, byName, linkUnique)
	forEqualKeys(old, next, byLibrary, linkUnique)
	return matches(old, next, func(old, next *group) string { return onBothSides(old, next, byName) })
}

// matchModules matches a library with its other version, and the executable with the executable.
func matchModules(oldSide, newSide side) []match {
	old := gather(oldSide, byModuleKey)
	next := gather(newSide, byModuleKey)
	forEqualKeys(old, next, byModuleKey, linkUnique)
	return matches(old, next, func(old, next *group) string { return onBothSides(old, next, byModule) })
}

// matchFunctions matches functions, each with its clones and outlined parts.
// Overloads differ in their names, and stay apart.
func matchFunctions(oldSide, newSide side) []match {
	byCodeKey := func(g *group) string { return symbol.CodeKeyIn(g.moduleKey, g.name) }
	old := gather(oldSide, byCodeKey)
	next := gather(newSide, byCodeKey)
	forEqualKeys(old, next, byCodeKey, linkUnique)

	// A function may have moved between the executable and a library.
	forEqualKeys(old, next, byName, func(old, next []*group) {
		if !symbol.IsUnknown(old[0].name) {
			linkUnique(old, next)
		}
	})

	// Another compiler may decorate its name in another way.
	byBareName := func(g *group) [2]string { return [2]string{g.moduleKey, symbol.Bare(g.name)} }
	forEqualKeys(old, next, byBareName, func(old, next []*group) {
		if !areOverloads(old[0], next[0]) {
			linkUnique(old, next)
		}
	})

	rowsNamed := map[string]int{}
	for _, g := range next {
		rowsNamed[g.name]++
	}
	for _, g := range unmatched(old) {
		rowsNamed[g.name]++
	}
	return matches(old, next, func(old, next *group) string {
		g := cmp.Or(next, old)
		if rowsNamed[g.name] > 1 || symbol.IsUnknown(g.name) {
			return g.name + " in " + g.module
		}
		return g.name
	})
}

// areOverloads reports whether two functions of one bare name have different arguments.
func areOverloads(a, b *group) bool {
	return a.name != b.name && strings.Contains(a.name, "(") && strings.Contains(b.name, "(")
}
