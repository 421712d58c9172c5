package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/internal/lists"
)

// box is a rectangle on a canvas.
type box struct{ left, top, right, bottom float64 }

func (b box) width() float64 { return b.right - b.left }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (l label) bounds() box {
	width := textWidth(l.text)
	left := l.at.x + l.shift - float64(l.anchor)*width
	return box{left, l.at.y - fontSize, left + width, l.at.y + 2}
}

// The axes' texts need this room around a plot, beside what gutter returns.
const (
	roomAbove = lineHeight + gap
	roomBelow = 2*lineHeight + gap
	roomRight = 12
)

// plot draws a panel, whose axes span a box.
type plot struct {
	panel
	box
	canvas canvas
}

// gutter returns the room that the y axis needs left of the plot.
func (p panel) gutter() float64 {
	return widest(lists.Map(p.y.marked, func(t tick) string { return t.text }), textWidth) + 2*gap
}

// plotHeight returns the height of each of a chart's plots, given that of a lone one.
func (c *Chart) plotHeight(lone float64) float64 {
	const least = 110
	return max(lone/float64(len(c.panels)), least)
}

func (p plot) spot(x, y float64) spot {
	return spot{p.left + p.x.share(x)*p.width(), p.bottom - p.y.share(y)*(p.bottom-p.top)}
}

// draw returns notes with the remarks that found no room.
func (p plot) draw() (notes []string) {
	p.drawAxes()
	for _, l := range slices.Concat(p.ideals, p.lines) {
		p.drawLine(l)
	}
	return p.drawRemarks()
}

func (p plot) drawAxes() {
	const (
		tickSpacing = 70
		tickLength  = 4
		longestTick = 150
	)
	room := p.width() + p.gutter()
	p.canvas.text(label{
		text: fitText(p.y.title, room), title: p.y.title,
		at: spot{p.left, p.top - fontSize}, shift: -p.gutter(), color: muted,
	})
	p.canvas.text(label{
		text: fitText(p.x.title, p.width()), title: p.x.title,
		at: spot{p.left + p.width()/2, p.bottom + 2*lineHeight}, anchor: atMiddle, color: muted,
	})
	for _, t := range p.y.marked {
		left := p.spot(p.x.low, t.at)
		left.x = p.left
		p.canvas.path([]spot{left, {p.right, left.y}}, pen{color: rule, width: 1}, "")
		baseline := spot{p.left, left.y + fontSize/3}
		p.canvas.text(label{text: t.text, at: baseline, shift: -gap, anchor: atEnd, color: muted})
	}

	ticks := p.x.ticks(max(p.width()/tickSpacing, 4))
	// Of very many texts, only a few can be written.
	stride := 1 + len(ticks)/int(max(p.width()/gap, 1))
	ticks = lists.Map(slices.Collect(slices.Chunk(ticks, stride)), func(chunk []tick) tick { return chunk[0] })
	texts := fitNames(lists.Map(ticks, func(t tick) name { return name{t.text} }), longestTick)
	free := math.Inf(-1)
	for i, t := range ticks {
		x := p.spot(t.at, p.y.low).x
		l := label{text: texts[i], title: t.text, at: spot{x, p.bottom + lineHeight}, anchor: atMiddle, color: muted}
		l.shift = max(p.left-p.gutter()-l.bounds().left, 0) + min(p.right+roomRight-l.bounds().right, 0)
		if l.bounds().left < free {
			continue
		}
		free = l.bounds().right + gap
		p.canvas.path([]spot{{x, p.bottom}, {x, p.bottom + tickLength}}, pen{color: muted, width: 1}, "")
		p.canvas.text(l)
	}
}

func (p plot) drawLine(l line) {
	// More dots than this would blur the line.
	const mostDots = 40
	stroke := pen{color: l.color, width: 2, dashed: l.dashed}
	if l.dashed || len(l.points) > mostDots {
		stroke.width = 1.5
	}
	for _, stretch := range p.stretches(l) {
		if len(stretch) > 1 {
			p.canvas.path(stretch, stroke, l.name.String())
		}
	}
	if l.dashed {
		return
	}
	for _, point := range l.points {
		at := p.spot(point.at, point.y)
		title := name{l.name.String(), point.label.String(), point.describe(), point.mark}.String()
		isHidden := p.steps && point.to != point.at || len(l.points) > mostDots && point.twin == ""
		if !point.off && !isHidden {
			p.canvas.dot(at, l.color, false, title)
		}
		if point.mark != "" {
			p.canvas.dot(at, ink, true, title)
		} else if point.off {
			p.canvas.dot(at, l.color, true, title)
		}
	}
}

func (p *point) describe() string { return figure(p.y) + " at " + p.x.String() }

// stretches returns the corners of a line. One in steps breaks where a step does not start at the end of the last.
func (p plot) stretches(l line) [][]spot {
	stretches := [][]spot{nil}
	for i, point := range l.points {
		corners := []spot{p.spot(point.at, point.y)}
		if p.steps && !l.dashed {
			corners = append(corners, p.spot(point.to, point.y))
			if i > 0 && l.points[i-1].to != point.at {
				stretches = append(stretches, nil)
			}
		} else if point.off {
			continue
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], corners...)
	}
	return stretches
}

// drawRemarks writes marks, and the names of points that share a place, beside their points.
func (p plot) drawRemarks() (notes []string) {
	const (
		longestRemark = 240
		mostRemarks   = 24
		mostNotes     = 8
	)
	points := slices.DeleteFunc(pointsOf(p.lines), func(point *point) bool { return point.remark() == "" })
	if len(points) == 0 {
		return nil
	}
	count := len(points)
	marksFirst := func(a, b *point) int { return min(len(b.mark), 1) - min(len(a.mark), 1) }
	points = mostTelling(points, mostRemarks, marksFirst)
	remarks := lists.Map(points, (*point).remark)
	distinct := slices.Compact(slices.Sorted(slices.Values(remarks)))
	names := lists.Map(distinct, func(text string) name { return name{text} })
	texts := fitNames(names, min(longestRemark, p.width()*0.7))
	var taken []box
	for i, point := range points {
		l := label{text: texts[slices.Index(distinct, remarks[i])], title: remarks[i], color: ink, halo: true}
		l, fits := p.findRoom(l, p.spot(point.at, point.y), taken)
		switch {
		case fits:
			taken = append(taken, l.bounds())
			p.canvas.text(l)
		case len(notes) < mostNotes:
			notes = append(notes, remarks[i]+": "+point.describe()+".")
		}
	}
	if rest := count - len(taken) - len(notes); rest > 0 {
		notes = append(notes, fmt.Sprintf("%d more points have no room for their labels.", rest))
	}
	return notes
}

// findRoom puts a label next to a point, within the plot and clear of the other labels.
func (p plot) findRoom(l label, at spot, taken []box) (label, bool) {
	const distance = ringRadius + 3
	for _, down := range []float64{-2, fontSize} {
		for _, side := range []anchor{atEnd, atStart} {
			l.at = spot{at.x, at.y + down}
			l.anchor = side
			l.shift = distance * float64(1-2*side)
			b := l.bounds()
			isInside := b.left >= p.left && b.right <= p.right+roomRight && b.top >= p.top-gap && b.bottom <= p.bottom+2
			if isInside && !slices.ContainsFunc(taken, b.overlaps) {
				return l, true
			}
		}
	}
	return l, false
}

// drawBar draws a bar in a box that spans the scale of all bars.
func drawBar(c canvas, row bar, scale axis, in box) {
	place := func(value float64) float64 { return in.left + scale.share(value)*in.width() }
	for _, s := range row.segments {
		c.rect(spot{place(s.from), in.top}, spot{place(s.to()), in.bottom}, s.color, s.String())
	}
	if scale.low < 0 {
		c.path([]spot{{place(0), in.top - 3}, {place(0), in.bottom + 3}}, pen{color: ink, width: 1}, "")
	}
}
