package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/lists"
)

// bars are drawn one below the other, on one scale that holds zero.
type bars struct {
	heading string
	rows    []bar
	key     []entry // names the parts of stacked bars
	note    string
}

type bar struct {
	name     name
	segments []segment
	weight   float64 // for a limit
	rows     int
}

// segment is a part of a stacked bar, or all of a plain one. It goes left from zero if it is negative.
type segment struct {
	part        string
	value, from float64
	color       color
}

// entry is a line of a legend.
type entry struct {
	name   name
	color  color
	dashed bool
}

// unknownPart is the part of a stack that has no colour of its own.
const unknownPart = "unknown"

func byWeight(a, b bar) int { return cmp.Compare(b.weight, a.weight) }

func (c *Chart) arrangeBars(points []*point) {
	groups := telling(lists.Map(points, func(p *point) name { return slices.Concat(p.each, p.by) }))
	all := make([]bar, len(points))
	for i, p := range points {
		all[i] = bar{name: slices.Concat(p.x, groups[i]), weight: size(p.rank), rows: 1}
		all[i].segments = []segment{{part: p.stack, value: p.y}}
	}
	if c.spec.Stack != "" {
		all = lists.Map(lists.Split(all, func(b bar) string { return b.name.key() }), stack)
	}
	c.bars = &bars{heading: heading(c.spec.Y), rows: mostTelling(all, maxBars, byWeight)}
	drawn := 0
	for _, b := range c.bars.rows {
		drawn += b.rows
	}
	c.omit(len(points)-drawn, "beyond the "+fmt.Sprint(maxBars)+" largest bars"+c.rankedBy())
	if c.spec.Stack != "" {
		c.bars.colorParts()
	}
	c.bars.placeSegments()
}

func (c *Chart) rankedBy() string {
	if c.spec.Rank == "" {
		return ""
	}
	return " by " + heading(c.spec.Rank)
}

func stack(parts []bar) bar {
	whole := bar{name: parts[0].name, rows: len(parts)}
	for _, b := range parts {
		whole.weight += b.weight
		s := b.segments[0]
		s.part = cmp.Or(s.part, "NULL")
		whole.segments = append(whole.segments, s)
	}
	return whole
}

// arrangeParts makes a stacked bar for each point that has parts other than zero.
func (c *Chart) arrangeParts(points []*point) {
	labels := telling(lists.Map(points, func(p *point) name { return p.label }))
	if len(c.spec.Label) == 0 {
		labels = telling(lists.Map(points, func(p *point) name { return slices.Concat(p.each, p.by) }))
	}
	var all []bar
	for i, p := range points {
		b := bar{name: slices.Concat(name{heading(c.spec.X) + " " + p.x.String()}, labels[i])}
		b.segments = c.partsOf(p)
		for _, s := range b.segments {
			b.weight += size(s.value)
		}
		if b.weight > 0 {
			all = append(all, b)
		}
	}
	if len(all) == 0 {
		return
	}
	c.bars = &bars{heading: heading(cmp.Or(c.spec.Total, "parts")), rows: mostTelling(all, maxBars, byWeight)}
	if len(all) > maxBars {
		c.bars.note = fmt.Sprintf("The %d largest of %d bars are drawn.", maxBars, len(all))
	}
	c.bars.colorParts(lists.Map(c.spec.Parts, partName)...)
	c.bars.placeSegments()
}

func partName(column string) string {
	text, _ := words(column)
	return text
}

// partsOf returns a point's parts, and as one more what they leave of its total.
func (c *Chart) partsOf(p *point) (segments []segment) {
	// Less than this share is what rounding leaves of a zero.
	const noise = 1e-6
	rest := p.total
	magnitude := size(p.total)
	for i, value := range p.parts {
		if !math.IsNaN(value) {
			segments = append(segments, segment{part: partName(c.spec.Parts[i]), value: value})
			rest -= value
			magnitude += size(value)
		}
	}
	if size(rest) > noise*magnitude {
		segments = append(segments, segment{part: unknownPart, value: rest})
	}
	return segments
}

// colorsOfTime gives the parts of a budget, and those of what scaling loses, one colour for one meaning.
// The page's bars have the same for the first six.
var colorsOfTime = map[string]color{
	"program": 0, "mpi": 1, "math-library": 2, "sync": 3, "atomics": 4, "system": 5, "unsampled": 6, "idle": 7,
	"more work": 0, "MPI": 1, "waiting threads": 3, "idle workers": 7,
}

// colorParts gives the largest parts a colour each, and puts them in the same order in every bar.
// The other parts become one, in grey. Parts that are known beforehand have the same colours in every chart.
func (b *bars) colorParts(expected ...string) {
	all := lists.Map(expected, func(part string) segment { return segment{part: part} })
	for _, row := range b.rows {
		all = append(all, row.segments...)
	}
	parts := lists.Split(all, func(s segment) string { return s.part })
	known := slices.DeleteFunc(slices.Clone(parts), func(part []segment) bool { return part[0].part == unknownPart })
	known = mostTelling(known, seriesColors, func(x, y []segment) int { return cmp.Compare(extent(y), extent(x)) })
	colors := map[string]color{}
	isOwnKind := func(part []segment) bool {
		_, isFixed := colorsOfTime[part[0].part]
		return !isFixed
	}
	for i, part := range known {
		colors[part[0].part] = color(i)
		if !slices.ContainsFunc(known, isOwnKind) {
			colors[part[0].part] = colorsOfTime[part[0].part]
		}
		if extent(part) > 0 {
			b.key = append(b.key, entry{name: name{part[0].part}, color: colors[part[0].part]})
		}
	}
	var others []string
	for _, part := range parts {
		if _, hasColor := colors[part[0].part]; !hasColor {
			colors[part[0].part] = grey
			others = append(others, part[0].part)
		}
	}
	if len(others) > 0 {
		b.key = append(b.key, entry{name: name{listOf(others)}, color: grey})
	}
	for i, row := range b.rows {
		var sums [grey + 1]float64
		for _, s := range row.segments {
			sums[colors[s.part]] += s.value
		}
		b.rows[i].segments = nil
		for _, e := range b.key {
			if sums[e.color] != 0 {
				s := segment{part: e.name[0], value: sums[e.color], color: e.color}
				b.rows[i].segments = append(b.rows[i].segments, s)
			}
		}
	}
}

func listOf(parts []string) string {
	const mostNamed = 5
	if len(parts) > mostNamed {
		return fmt.Sprintf("%d other parts", len(parts))
	}
	return strings.Join(parts, " + ")
}

func extent(segments []segment) (sum float64) {
	for _, s := range segments {
		sum += size(s.value)
	}
	return sum
}

func (b *bars) placeSegments() {
	for _, row := range b.rows {
		var left, right float64
		for i, s := range row.segments {
			if s.value < 0 {
				left += s.value
				row.segments[i].from = left
			} else {
				row.segments[i].from = right
				right += s.value
			}
		}
	}
}

func (s segment) to() float64 { return s.from + math.Abs(s.value) }

func (s segment) String() string { return strings.TrimSpace(s.part + " " + figure(s.value)) }

func (b bar) total() (sum float64) {
	for _, s := range b.segments {
		sum += s.value
	}
	return sum
}

// scale returns the smallest axis that holds zero and all bars.
func (b *bars) scale() axis {
	var a axis
	for _, row := range b.rows {
		for _, s := range row.segments {
			a.low = min(a.low, s.from)
			a.high = max(a.high, s.to())
		}
	}
	if a.low == a.high {
		a.high = 1
	}
	return a
}

func (b *bars) names() []name { return lists.Map(b.rows, func(row bar) name { return row.name }) }

// legend returns the key, with the values if there is only one bar.
func (b *bars) legend() []entry {
	if len(b.rows) > 1 || len(b.key) == 0 {
		return b.key
	}
	return lists.Map(b.rows[0].segments, func(s segment) entry { return entry{name: name{s.String()}, color: s.color} })
}
