package matrix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

const (
	indentWidth = 2
	// maxSetupLines leaves the verdict and the first rows on a screen of 24 lines.
	maxSetupLines = 12
	// maxListed is how many sides are named where many share a value.
	maxListed = 3
)

// item is an entry of a list, or of the list within an entry.
type item struct {
	depth int
	text  string
}

// group is the sides that share a value.
type group struct {
	value string
	sides []int
}

func groupSides(values []string) []group {
	var groups []group
	for side, value := range values {
		value = cmp.Or(render.Visible(value), "(none)")
		i := slices.IndexFunc(groups, func(g group) bool { return g.value == value })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{value: value})
		}
		groups[i].sides = append(groups[i].sides, side)
	}
	return groups
}

// describeSetup returns what differs in the set-ups, and the engine's notes.
func describeSetup(m *engine.Matrix, names sideNames, style Style) (heading string, items []item) {
	heading = "The set-up differs:"
	switch {
	case len(m.Setup) == 0:
		heading = "The set-up is the same, as far as the reports tell."
	case style.isWhole():
		for _, fact := range joinAlike(m.Setup) {
			items = append(items, wholeFact(fact, names, style.room())...)
		}
	default:
		brief := briefSetup{names: names, room: style.room()}
		items = brief.describe(joinAlike(m.Setup))
		if brief.isCut {
			heading = "The set-up differs (" + style.Hint + " shows all of it):"
		}
	}
	for _, note := range m.Notes {
		items = append(items, item{text: "note: " + render.Visible(note)})
	}
	return heading, items
}

// joinAlike makes one fact of up to maxListed that have the same values, as workers and threads often do.
func joinAlike(facts []engine.Fact) []engine.Fact {
	var joined []engine.Fact
	var counts []int
	for _, fact := range facts {
		i := slices.IndexFunc(joined, func(other engine.Fact) bool { return slices.Equal(other.Values, fact.Values) })
		if i < 0 || counts[i] == maxListed {
			joined = append(joined, fact)
			counts = append(counts, 1)
			continue
		}
		joined[i].Name += ", " + fact.Name
		counts[i]++
	}
	return joined
}

// wholeFact gives a fact one entry if that is short, and otherwise a line for each value.
func wholeFact(fact engine.Fact, names sideNames, room int) []item {
	name := render.Visible(fact.Name)
	groups := groupSides(fact.Values)
	line := name + ": " + strings.Join(inBrackets(groups, names, 0), "; ")
	if lines := linesOf(line, room); lines == 1 || lines == 2 && len(groups) > 2 {
		return []item{{text: line}}
	}
	items := []item{{text: name + ":"}}
	for _, g := range groups {
		items = append(items, item{depth: 1, text: names.list(g.sides, 0) + ": " + g.value})
	}
	return items
}

// linesOf returns how many lines an entry of the outer list takes.
func linesOf(text string, room int) int {
	if indentWidth+width(text) <= room {
		return 1
	}
	return strings.Count(render.Wrap(text, max(room-2*indentWidth, 1)), "\n") + 1
}

// inBrackets returns each value with its sides after it.
func inBrackets(groups []group, names sideNames, limit int) []string {
	var parts []string
	for _, g := range groups {
		parts = append(parts, g.value+" ("+names.list(g.sides, limit)+")")
	}
	return parts
}

// describeRepeats says which sides are medians, and of how many runs. It returns "" if none is.
func describeRepeats(m *engine.Matrix, names sideNames) string {
	var counts []string
	for _, side := range m.Sides {
		counts = append(counts, strconv.Itoa(len(side.Runs)))
	}
	groups := groupSides(counts)
	var parts []string
	for _, g := range groups {
		if len(m.Sides[g.sides[0]].Runs) < 2 {
			continue
		}
		if len(groups) == 1 {
			return "Each figure is the median of " + g.value + " repeats."
		}
		parts = append(parts, g.value+" repeats ("+names.list(g.sides, 0)+")")
	}
	if len(parts) == 0 {
		return ""
	}
	sentence := "Figures are medians of " + joinAnd(parts)
	if len(parts) < len(groups) {
		sentence += "; any other side ran once"
	}
	return sentence + "."
}
