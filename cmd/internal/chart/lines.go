package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/internal/lists"
)

// panel is some lines with their axes.
type panel struct {
	name   name // empty if there is no other panel
	x, y   axis
	lines  []line
	ideals []line
	steps  bool
}

type line struct {
	entry
	points []*point
}

func (c *Chart) arrangeLines(points []*point) {
	all := lists.Map(lists.Split(points, func(p *point) string { return p.each.key() }), c.splitLines)
	firstPoint := func(lines []line) *point { return lines[0].points[0] }
	names := telling(lists.Map(all, func(lines []line) name { return firstPoint(lines).each }))
	nameOf := map[string]name{}
	for i, lines := range all {
		nameOf[firstPoint(lines).each.key()] = names[i]
	}
	kept := mostTelling(all, maxPanels, func(a, b []line) int {
		return byInterest(slices.MinFunc(a, byInterest), slices.MinFunc(b, byInterest))
	})
	c.omit(len(points)-len(pointsOf(slices.Concat(kept...))), fmt.Sprintf("in %d more panels", len(all)-len(kept)))

	var drawn []*point
	for _, lines := range kept {
		chosen := mostTelling(lines, maxLines, byInterest)
		why := fmt.Sprintf("beyond the %d largest lines%s", maxLines, c.rankedBy())
		c.omit(len(pointsOf(lines))-len(pointsOf(chosen)), why)
		p := c.newPanel(chosen)
		p.name = nameOf[firstPoint(lines).each.key()]
		c.panels = append(c.panels, p)
		drawn = append(drawn, pointsOf(p.lines)...)
	}
	if len(c.spec.Parts) > 0 {
		slices.SortFunc(drawn, func(a, b *point) int { return cmp.Compare(a.row, b.row) })
		c.arrangeParts(drawn)
	}
}

// splitLines parts the points by their whole values, and names each line by those that not all share.
func (c *Chart) splitLines(points []*point) []line {
	groups := lists.Split(points, func(p *point) [2]string { return [2]string{p.by.key(), p.stack} })
	names := lists.Map(groups, func(group []*point) name { return slices.Concat(group[0].by, name{group[0].stack}) })
	explainRare(names, c.spec.By)
	if told := telling(names); len(told[0]) > 0 {
		for i := range told {
			// A line that has nothing but what all share is known by that.
			if told[i].String() == "" {
				told[i][0] = names[i].String()
			}
		}
		names = told
	}
	lines := make([]line, len(groups))
	for i, group := range groups {
		lines[i] = line{entry: entry{name: names[i]}, points: group}
	}
	return lines
}

// byInterest puts lines with marks first, and then those with the largest values.
// A lone point comes last, unless it is on its ideal, as a baseline is.
func byInterest(a, b line) int { return slices.Compare(b.interest(), a.interest()) }

func (l line) interest() []float64 {
	var marks, isCurve, largest float64
	for _, p := range l.points {
		if len(l.points) > 1 || p.y == p.ideal {
			isCurve = 1
		}
		if p.mark != "" {
			marks++
		}
		largest = max(largest, size(p.rank))
	}
	return []float64{marks, isCurve, largest}
}

func pointsOf(lines []line) []*point {
	return slices.Concat(lists.Map(lines, func(l line) []*point { return l.points })...)
}

func (c *Chart) newPanel(lines []line) panel {
	p := panel{lines: lines, steps: c.spec.To != ""}
	p.x = placePoints(pointsOf(lines), c.spec.X)
	if c.spec.Order != "" && (p.x.isInstant() || slices.ContainsFunc(lines, failsToRise)) {
		for _, point := range pointsOf(lines) {
			point.x = name{point.order}
		}
		p.x = placePoints(pointsOf(lines), c.spec.Order)
	}
	for i := range lines {
		l := &lines[i]
		l.color = color(i)
		if len(lines) == 1 && l.name.String() == "" {
			l.name = nil
		}
		slices.SortStableFunc(l.points, func(a, b *point) int { return cmp.Compare(a.at, b.at) })
		shown := thin(l.points)
		c.omit(len(l.points)-len(shown), "between the highs and lows of a long line")
		l.points = shown
		tellTwins(l.points)
	}
	p.ideals = idealsOf(lines)
	values := lists.Map(pointsOf(slices.Concat(lines, p.ideals)), func(p *point) float64 { return p.y })
	// A straight ideal stays straight only if both axes are logarithmic.
	if p.x.log && len(p.ideals) > 0 && slices.Min(values) > 0 {
		p.y = logAxis(heading(c.spec.Y), values)
		return p
	}
	// A cut axis exaggerates differences, but in a history a change of a few percent is the news.
	if c.spec.Mark == "" {
		values = append(values, 0)
	}
	p.y = valueAxis(heading(c.spec.Y), slices.Min(values), slices.Max(values))
	return p
}

func failsToRise(l line) bool {
	for i, p := range l.points {
		if p.x.String() == "" || i > 0 && l.points[i-1].at >= p.at {
			return true
		}
	}
	return false
}

// thin keeps of a long line its ends, its marks, and the lowest and highest point of each stretch.
func thin(points []*point) []*point {
	if len(points) <= maxPoints {
		return points
	}
	byY := func(a, b *point) int { return cmp.Compare(a.y, b.y) }
	var kept []*point
	for stretch := range slices.Chunk(points, 2*len(points)/maxPoints+1) {
		needed := []*point{points[0], points[len(points)-1], slices.MinFunc(stretch, byY), slices.MaxFunc(stretch, byY)}
		for _, p := range stretch {
			if p.mark != "" || slices.Contains(needed, p) {
				kept = append(kept, p)
			}
		}
	}
	return kept
}

// tellTwins names the points that share a place. The line goes through the one nearest to the ideal, or the first.
func tellTwins(points []*point) {
	for _, twins := range lists.Split(points, func(p *point) float64 { return p.at }) {
		if len(twins) == 1 {
			continue
		}
		names := telling(lists.Map(twins, func(p *point) name { return p.label }))
		if len(names[0]) == 0 {
			names = lists.Map(twins, func(p *point) name { return name{fmt.Sprint("row ", p.row)} })
		}
		best := slices.MinFunc(twins, func(a, b *point) int {
			return cmp.Compare(size(a.y-a.ideal), size(b.y-b.ideal))
		})
		for i, text := range wholeNames(names) {
			twins[i].twin = text
			twins[i].off = twins[i] != best
		}
	}
}

// idealsOf returns the ideal of each line. Lines whose ideals lie on one straight line through zero share it.
func idealsOf(lines []line) []line {
	var own []line
	for _, l := range lines {
		ideal := line{entry: entry{name: l.name, color: l.color, dashed: true}}
		for _, p := range l.points {
			if !math.IsNaN(p.ideal) && !p.off {
				ideal.points = append(ideal.points, &point{x: p.x, at: p.at, y: p.ideal})
			}
		}
		if len(ideal.points) > 0 {
			own = append(own, ideal)
		}
	}
	groups := lists.Split(own, line.course)
	return lists.Map(groups, func(group []line) line {
		ideal := line{entry: entry{name: name{"ideal"}, color: muted, dashed: true}, points: pointsOf(group)}
		slices.SortStableFunc(ideal.points, func(a, b *point) int { return cmp.Compare(a.at, b.at) })
		ideal.points = slices.CompactFunc(ideal.points, func(a, b *point) bool { return a.at == b.at })
		switch {
		case len(groups) == 1:
		case len(group) == 1:
			ideal.name = name{"ideal of " + group[0].name.String()}
			ideal.color = group[0].color
		default:
			ideal.name = name{"ideal from " + ideal.points[0].x.String()}
		}
		return ideal
	})
}

// course is equal for lines that can be drawn as one.
func (l line) course() string {
	slopes := lists.Map(l.points, func(p *point) string { return figure(p.y / p.at) })
	if len(slices.Compact(slopes)) == 1 {
		return slopes[0]
	}
	return fmt.Sprint(lists.Map(l.points, func(p *point) spot { return spot{p.at, p.y} }))
}

// legends returns the entries for the lines that have a name, and those for the ideals.
func (p panel) legends() [2][]entry {
	entries := func(lines []line) []entry {
		all := lists.Map(lines, func(l line) entry { return l.entry })
		return slices.DeleteFunc(all, func(e entry) bool { return e.name == nil })
	}
	return [2][]entry{entries(p.lines), entries(p.ideals)}
}

func namesOf(entries []entry) []name { return lists.Map(entries, func(e entry) name { return e.name }) }

// remark returns what is written beside a point.
func (p *point) remark() string { return name{p.twin, p.mark}.String() }
