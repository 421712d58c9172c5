package chart

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/internal/lists"
)

// fills has a character for each colour of a stacked bar.
var fills = []rune("█░▓▒#=+o·")

// valueWidth is the room for a figure.
const valueWidth = 10

// terminal collects the lines of a chart for so many columns.
type terminal struct {
	strings.Builder
	width int
}

// Text draws the chart with bars of block characters. Each line of a line chart is a group of bars.
func (c *Chart) Text(w io.Writer, width int) error {
	t := &terminal{width: width}
	for i, p := range c.panels {
		if len(p.name) > 0 {
			t.println(shortNames(lists.Map(c.panels, func(p panel) name { return p.name }), width)[i])
		}
		t.panel(p, c.spec.Y)
	}
	if c.bars != nil {
		t.bars(c.bars)
	}
	for _, note := range c.notes() {
		t.println(render.Wrap(note, width))
	}
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) println(text string) { t.WriteString(strings.TrimRight(text, " ") + "\n") }

// panel draws the lines on one scale. Where a line has an ideal, dashes go on from each bar to it.
func (t *terminal) panel(p panel, column string) {
	all := &bars{}
	for _, point := range pointsOf(p.lines) {
		row := bar{name: name{point.x.String(), point.twin}, segments: []segment{{value: point.y}}}
		if p.steps {
			row.name[0] = figure(point.at) + " to " + figure(point.to)
		}
		if point.y >= 0 && point.ideal > point.y {
			row.segments = append(row.segments, segment{value: point.ideal - point.y, color: muted})
		}
		all.rows = append(all.rows, row)
	}
	all.placeSegments()
	scale := all.scale()
	titles := shortNames(lists.Map(p.lines, func(l line) name { return l.name }), t.width)
	var labels []string
	for _, l := range p.lines {
		own := &bars{rows: all.rows[len(labels):][:len(l.points)]}
		labels = append(labels, shortNames(own.names(), t.width/2)...)
	}
	labelWidth := widest(labels, runewidth.StringWidth)
	summary := heading(column) + " by " + strings.TrimSuffix(p.x.title, logarithmic)
	if len(p.ideals) > 0 {
		summary += "; dashes reach the ideal"
	}
	t.println(render.Wrap(summary, t.width))
	next := 0
	for i, l := range p.lines {
		if l.name != nil {
			t.println(titles[i])
		}
		for _, point := range l.points {
			if point.mark != "" {
				t.println("── " + render.Shorten(point.mark, max(t.width-6, 4)) + " ──")
			}
			t.row(runewidth.FillRight(labels[next], labelWidth), point.y, all.rows[next], scale)
			next++
		}
	}
}

func (t *terminal) bars(b *bars) {
	t.println(render.Shorten(b.heading, t.width))
	labels := shortNames(b.names(), t.width/2)
	labelWidth := widest(labels, runewidth.StringWidth)
	scale := b.scale()
	for i, row := range b.rows {
		t.row(runewidth.FillRight(labels[i], labelWidth), row.total(), row, scale)
		if len(b.key) > 0 {
			t.parts(row, b.key)
		}
	}
}

// parts lists the parts of a stacked bar below it, each with its fill and its value.
func (t *terminal) parts(row bar, key []entry) {
	const indent = "  "
	names := shortNames(namesOf(key), t.width/2)
	line := ""
	for _, s := range row.segments {
		i := slices.IndexFunc(key, func(e entry) bool { return e.color == s.color })
		item := fmt.Sprintf("%s%c %s %s", indent, fills[s.color], names[i], figure(s.value))
		if line != "" && runewidth.StringWidth(line+item) >= t.width {
			t.println(line)
			line = ""
		}
		line += item
	}
	t.println(line)
}

func (t *terminal) row(label string, value float64, row bar, scale axis) {
	// A space stands on each side of the value, and the terminal's last column stays free.
	room := max(t.width-runewidth.StringWidth(label)-valueWidth-3, 2)
	t.println(fmt.Sprintf("%s %*s %s", label, valueWidth, figure(value), blocks(row, scale, room)))
}

// blocks draws a bar in so many columns. If the scale has negative values, a line stands at zero.
func blocks(row bar, scale axis, room int) string {
	if scale.low == 0 && len(row.segments) == 1 && row.segments[0].part == "" {
		return render.Bar(scale.share(row.total()), room)
	}
	if scale.low < 0 {
		room--
	}
	column := func(value float64) int { return min(max(int(math.Round(scale.share(value)*float64(room))), 0), room) }
	cells := slices.Repeat([]rune{' '}, room)
	for _, s := range row.segments {
		fill := '╌'
		if s.color != muted {
			fill = fills[s.color]
		}
		for i := column(s.from); i < column(s.to()); i++ {
			cells[i] = fill
		}
	}
	if scale.low < 0 {
		cells = slices.Insert(cells, column(0), '│')
	}
	return string(cells)
}
