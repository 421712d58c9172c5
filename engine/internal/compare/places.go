package compare

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/perfql/perfql/internal/lists"
)

// home is the function and file that a loop or region is in.
type home struct {
	function *row
	file     string
}

// sourceLoop identifies a loop within one build: by its lines, or else by its id.
type sourceLoop struct {
	home
	span
	id string
}

// matchLoops matches loops by their source lines within their function. The binary
// loops that a compiler made of one source loop count together.
func matchLoops(sides []side, functions *functionRows) []*row {
	keyOf := func(function *row, it *item) sourceLoop {
		loop := sourceLoop{home: home{function, it.file}, span: span{it.first, it.last, it.outer}}
		if !it.hasLines() {
			loop.id = it.id
		}
		return loop
	}
	rows := matchPlaces(sides, functions, keyOf, linkLoops)
	return joinMoved(rows, len(sides))
}

// matchRegions matches OpenMP regions. Those that share a name and a line stay
// apart, and are matched in the order of their addresses.
func matchRegions(sides []side, functions *functionRows) []*row {
	byAddress := func(_ *row, it *item) moduleAndName { return moduleAndName{it.module, it.id} }
	return matchPlaces(sides, functions, byAddress, linkByLines)
}

// matchPlaces gathers loops or regions by a key, and matches those of each function and file.
func matchPlaces[K comparable](
	sides []side, functions *functionRows, keyOf func(*row, *item) K, linkTwo func(old, next []*group),
) []*row {
	var groups []*group
	for position, s := range sides {
		own := gather(position, s, func(it *item) K { return keyOf(functions.ownerOf(position, it), it) })
		for _, g := range own {
			g.owner = functions.ownerOf(position, &g.item)
		}
		slices.SortStableFunc(own, inSourceOrder)
		groups = append(groups, own...)
	}
	homes := lists.Split(groups, func(g *group) home { return home{g.owner, g.file} })
	// Matching changes only the groups of one home, so the homes are shared out among the cores.
	rows := make([][]*row, len(homes))
	cores := runtime.GOMAXPROCS(0)
	var work sync.WaitGroup
	for core := range cores {
		work.Go(func() {
			for i := core; i < len(homes); i += cores {
				bySide := lists.Split(homes[i], func(g *group) int { return g.side })
				rows[i] = matchInTurn(bySide, linkTwo)
			}
		})
	}
	work.Wait()
	return withoutEmpty(slices.Concat(rows...))
}

// matchInTurn matches each side with the one before it, which is likeliest to have the same lines.
// What is left is tried with the earlier sides that were the last to have a row.
func matchInTurn(sides [][]*group, linkTwo func(old, next []*group)) []*row {
	var rows []*row
	isLatest := func(g *group) bool { return g.row.latest() == g }
	isAlone := func(g *group) bool { return len(g.row.groups) == 1 }
	for position, next := range sides {
		for _, g := range next {
			rows = append(rows, newRow(g))
		}
		for _, old := range slices.Backward(sides[:position]) {
			if !slices.ContainsFunc(next, isAlone) {
				break
			}
			if !slices.ContainsFunc(old, isLatest) {
				continue
			}
			linkEitherWay(old, next, linkTwo)
			for _, g := range next {
				if g.partner != nil && isAlone(g) && g.partner.row.on(g.side) == nil {
					g.partner.row.take(g.row)
				}
			}
		}
	}
	return rows
}

// linkEitherWay links two sides afresh. The rules for linking favour one side where several loops fit, so
// the content chooses that side, and not the order in which the sides were given.
func linkEitherWay(a, b []*group, linkTwo func(old, next []*group)) {
	for _, g := range slices.Concat(a, b) {
		g.partner = nil
		g.shift = 0
	}
	byContent := func(a, b *group) int { return cmp.Or(inSourceOrder(a, b), cmp.Compare(a.total, b.total)) }
	if cmp.Or(cmp.Compare(len(a), len(b)), slices.CompareFunc(a, b, byContent)) > 0 {
		linkTwo(b, a)
		return
	}
	linkTwo(a, b)
}

// describePlaces returns the matches of loops or regions. owners has the match of each function that has one.
func describePlaces(rows []*row, sides int, owners map[*row]match, named func(*row) match) []match {
	var matches []match
	for _, r := range rows {
		owner := owners[r.lastPlaced().owner]
		m := named(r)
		m.within = owner.name
		m.role = owner.role
		m.times = timesOf(sides, r)
		matches = append(matches, m)
	}
	return matches
}

// functionOf returns the short name of the function that a loop or region is in, or "" if it has no name.
func functionOf(g *group) string {
	if g.name == "" {
		return ""
	}
	return shortName(holderOf(g).own())
}

func namedLoop(r *row) match {
	g := r.lastPlaced()
	ids := "loop " + r.across(byID)
	m := match{name: placeName(g, ids), label: withLocation("loop "+g.id, g)}
	if !g.hasLines() {
		m.name = cmp.Or(functionOf(g), g.module) + " " + ids
		return m
	}
	if slices.ContainsFunc(r.groups, func(other *group) bool { return other.id != g.id }) {
		m.label = withLocation("loop", r.heaviest()) // Each build has its own number for it.
		m.labelOfChange = withLocation("loop "+r.latest().id+" (was "+r.groups[0].id+")", r.latest())
	}
	return m
}

func namedRegion(r *row) match {
	g := r.lastPlaced()
	return match{name: placeName(g, r.across(byID)), label: withLocation("region "+g.id, g)}
}

func withLocation(label string, g *group) string {
	if g.location == "" {
		return label
	}
	return label + " at " + g.location
}

// placeName names a loop or region by what is known of its function and location, and by its id.
func placeName(g *group, id string) string {
	place := strings.TrimSpace(functionOf(g) + " " + g.location)
	return strings.TrimSpace(place + " (" + id + ")")
}
