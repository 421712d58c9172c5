package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// briefSetup fits the set-ups into maxSetupLines.
type briefSetup struct {
	names sideNames
	room  int
	isCut bool // something is left out
}

func (b *briefSetup) describe(facts []engine.Fact) []item {
	// Each fact has one line. The spare ones go first to the facts that tell most.
	order := make([]int, len(facts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(rank(facts[i]), rank(facts[j])) })
	described := make([][]item, len(facts))
	var unsaid []string
	spare := maxSetupLines - min(len(facts), maxBriefFacts+1)
	for place, i := range order {
		if len(facts) > maxBriefFacts+1 && place >= maxBriefFacts {
			unsaid = append(unsaid, render.Visible(facts[i].Name))
			continue
		}
		described[i] = b.fact(facts[i], spare)
		spare -= linesOf(described[i][0].text, b.room) + len(described[i][1:]) - 1
	}
	items := slices.Concat(described...)
	if len(unsaid) > 0 {
		b.isCut = true
		line := fmt.Sprintf("and %d more: %s", len(unsaid), strings.Join(unsaid, ", "))
		items = append(items, item{text: b.cut(line, b.room-indentWidth)})
	}
	return items
}

// maxBriefFacts is how many facts are described where there are many. The others are only named.
const maxBriefFacts = 6

// rank puts first what people vary on purpose, and last the environment, of which a batch system sets much.
func rank(fact engine.Fact) int {
	first, _, _ := strings.Cut(fact.Name, ",")
	switch {
	case first == "compiler" || first == flagsFact || first == "workers":
		return 0
	case strings.HasPrefix(fact.Name, "env "):
		return 2
	}
	return 1
}

// fact describes a fact in one line, and in up to spare further ones.
func (b *briefSetup) fact(fact engine.Fact, spare int) []item {
	if whole := wholeFact(fact, b.names, b.room); len(whole) == 1 && linesOf(whole[0].text, b.room) <= spare+1 {
		return whole
	}
	name := b.cut(render.Visible(fact.Name), b.room/2)
	groups := groupSides(fact.Values)
	for limit := maxListed; limit > 0; limit-- {
		line := name + ": " + strings.Join(inBrackets(groups, b.names, limit), "; ")
		if linesOf(line, b.room) == 1 {
			b.isCut = true
			return []item{{text: line}}
		}
	}
	if fact.Name == flagsFact {
		putRareFlagsFirst(groups, b.room/2)
	}
	if len(groups) > spare {
		b.isCut = true
		var values []string
		for _, g := range groups {
			values = append(values, g.value)
		}
		values = render.ShortenApart(values, b.room/3)
		line := fmt.Sprintf("%s: %d values: %s", name, len(groups), strings.Join(values, "; "))
		return []item{{text: b.cut(line, b.room-indentWidth)}}
	}
	return append([]item{{text: name + ":"}}, b.lineForEach(groups)...)
}

const flagsFact = "flags"

// putRareFlagsFirst reorders each list that is wider than room, so that a cut keeps what sets its sides apart.
func putRareFlagsFirst(groups []group, room int) {
	lists := make([][]string, len(groups))
	endings := make([]string, len(groups)) // such as " and 75 target features"
	uses := map[string]int{}
	for i, g := range groups {
		flags, _, _ := strings.Cut(g.value, " and ")
		endings[i] = g.value[len(flags):]
		lists[i] = strings.Split(flags, " ")
		for _, flag := range lists[i] {
			uses[flag]++
		}
	}
	for i, flags := range lists {
		if width(groups[i].value) > room {
			slices.SortStableFunc(flags, func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
			groups[i].value = strings.Join(flags, " ") + endings[i]
		}
	}
}

// lineForEach gives each value one line. Values that are cut show where they differ.
func (b *briefSetup) lineForEach(groups []group) []item {
	room := b.room - 2*indentWidth
	var items []item
	var values []string
	for _, g := range groups {
		values = append(values, g.value)
	}
	for i, g := range groups {
		sides := b.names.list(g.sides, 0)
		for limit := maxListed; limit > 0 && width(sides) > room/2; limit-- {
			b.isCut = true
			sides = b.names.list(g.sides, limit)
		}
		valueRoom := room - width(sides+": ")
		value := b.cut(g.value, valueRoom)
		looksAlike := func(other string) bool { return other != g.value && truncate(other, valueRoom) == value }
		if slices.ContainsFunc(values, looksAlike) {
			value = render.ShortenApart(values, valueRoom)[i]
		}
		items = append(items, item{depth: 1, text: sides + ": " + value})
	}
	return items
}

func (b *briefSetup) cut(text string, room int) string {
	b.isCut = b.isCut || width(text) > room
	return truncate(text, room)
}

// truncate cuts text after a word if it can, since a part of a flag or of a number would read as another.
func truncate(text string, room int) string {
	if width(text) <= room {
		return text
	}
	start := runewidth.Truncate(text, max(room-1, 1), "")
	if space := strings.LastIndexByte(start, ' '); space > len(start)/3 {
		start = start[:space+1]
	}
	return start + "…"
}
