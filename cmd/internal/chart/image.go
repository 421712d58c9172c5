package chart

import (
	"slices"

	"github.com/perfql/perfql/internal/lists"
)

// margin is the room around an image's content, in pixels.
const margin = 20

// sheet lays out an image from the top down.
type sheet struct {
	canvas
	left, right float64
	y           float64 // the lower edge of what is drawn so far
}

// image returns "svg" or "png" with a title, and below it what draw puts there.
func image(format, title string, width int, draw func(*sheet)) ([]byte, error) {
	fill := func(c canvas) (height float64) {
		s := &sheet{canvas: c, left: margin, right: float64(width - margin), y: gap}
		for _, text := range wrap(title, s.width()*fontSize/largeFontSize) {
			s.y += largeFontSize + gap
			s.text(label{text: text, at: spot{s.left, s.y}, color: ink, large: true})
		}
		s.y += gap
		draw(s)
		return s.y + margin
	}
	svg := &svgCanvas{}
	height := fill(svg)
	if format == "svg" {
		return svg.file(title, float64(width), height), nil
	}
	// A PNG must know its height before anything is drawn.
	png := newPNG(float64(width), height)
	fill(png)
	return png.Bytes()
}

// Image returns the chart as "svg" or "png".
func (c *Chart) Image(format string, width int) ([]byte, error) {
	const loneHeight = 320
	return image(format, c.Title, width, func(s *sheet) {
		names := lists.Map(c.panels, func(p panel) name { return p.name })
		gutter := 0.0
		for _, p := range c.panels {
			gutter = max(gutter, p.gutter())
		}
		for i, p := range c.panels {
			if len(p.name) > 0 {
				s.heading(fitNames(names, s.width())[i], p.name.String())
			}
			in := box{left: s.left + gutter, right: s.right - roomRight, top: s.y + roomAbove}
			in.bottom = in.top + c.plotHeight(loneHeight)
			notes := plot{p, in, s}.draw()
			s.y = in.bottom + roomBelow
			for _, entries := range p.legends() {
				s.legend(entries)
			}
			s.notes(notes...)
		}
		if c.bars != nil {
			s.bars(c.bars)
		}
		s.notes(c.notes()...)
	})
}

func (s *sheet) width() float64 { return s.right - s.left }

func (s *sheet) heading(text, title string) {
	s.y += lineHeight + gap
	s.text(label{text: text, title: title, at: spot{s.left, s.y}, color: ink})
	s.y += gap
}

func (s *sheet) notes(notes ...string) {
	for _, note := range notes {
		for _, text := range wrap(note, s.width()) {
			s.y += lineHeight
			s.text(label{text: text, at: spot{s.left, s.y}, color: muted})
		}
	}
}

func (s *sheet) legend(entries []entry) {
	const swatch = 16
	if len(entries) == 0 {
		return
	}
	whole := wholeNames(namesOf(entries))
	x := s.right
	for i, text := range fitNames(namesOf(entries), s.width()-swatch-gap) {
		need := swatch + gap + textWidth(text)
		if x+need > s.right {
			x = s.left
			s.y += lineHeight
		}
		middle := s.y - fontSize/3
		if e := entries[i]; e.dashed {
			s.path([]spot{{x, middle}, {x + swatch, middle}}, pen{color: e.color, width: 1.5, dashed: true}, "")
		} else {
			s.rect(spot{x, middle - 4}, spot{x + swatch, middle + 4}, e.color, "")
		}
		s.text(label{text: text, title: whole[i], at: spot{x + swatch + gap, s.y}, color: ink})
		x += need + 2*gap
	}
}

// bars draws each bar between its name and its total, above an axis.
func (s *sheet) bars(b *bars) {
	const (
		thickness   = 16
		namesShare  = 0.45
		tickSpacing = 90
	)
	s.heading(fitText(b.heading, s.width()), b.heading)
	whole := wholeNames(b.names())
	names := fitNames(b.names(), namesShare*s.width())
	totals := lists.Map(b.rows, func(row bar) string { return figure(row.total()) })
	in := box{left: s.left + widest(names, textWidth) + 2*gap, right: s.right - widest(totals, textWidth) - 2*gap}
	scale := b.scale()
	place := func(value float64) float64 { return in.left + scale.share(value)*in.width() }
	bottom := s.y + float64(len(b.rows))*(thickness+gap) + gap
	for _, t := range scale.ticks(max(in.width()/tickSpacing, 1)) {
		s.path([]spot{{place(t.at), s.y}, {place(t.at), bottom}}, pen{color: rule, width: 1}, "")
		s.text(label{text: t.text, at: spot{place(t.at), bottom + fontSize + 2}, anchor: atMiddle, color: muted})
	}
	for i, row := range b.rows {
		in.top = s.y + gap
		in.bottom = in.top + thickness
		s.y = in.bottom
		baseline := in.bottom - 4
		end := slices.Max(append(lists.Map(row.segments, segment.to), 0))
		s.text(label{text: names[i], title: whole[i], at: spot{in.left - 2*gap, baseline}, anchor: atEnd, color: ink})
		drawBar(s, row, scale, in)
		s.text(label{text: totals[i], at: spot{place(end) + gap, baseline}, color: ink, halo: true})
	}
	s.y = bottom + lineHeight + gap
	s.legend(b.legend())
}
