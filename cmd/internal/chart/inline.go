package chart

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/perfql/perfql/internal/lists"
)

// A plot in a page is laid out for the narrowest screen, and stretches from there. The sizes are in pixels.
const (
	inlineWidth     = 290
	inlineMaxWidth  = 720
	inlineHeight    = 200
	inlineThickness = 12
)

// Inline returns the chart as a figure for a page, which must allow style attributes. It takes its colours from the
// CSS variables --text, --muted, --line, --background and --series-1 to --series-8, where the page defines them.
// Names are whole, and wrap. The title is the figure's caption, unless it is empty.
func (c *Chart) Inline() (template.HTML, error) {
	f := &inlineFigure{}
	fmt.Fprintf(f, `<figure class="chart" style="margin-inline:0;max-width:%dpx;font-size:%dpx;overflow-wrap:anywhere;`+
		`print-color-adjust:exact;color:%s">`, inlineMaxWidth, fontSize+1, pageColor(ink))
	if c.Title != "" {
		f.WriteString("<figcaption>" + escape(c.Title) + "</figcaption>")
	}
	for _, p := range c.panels {
		f.panel(p, c.plotHeight(inlineHeight))
	}
	if c.bars != nil {
		f.bars(c.bars)
	}
	f.notes(c.notes())
	f.WriteString("</figure>")
	return template.HTML(f.String()), nil
}

// inlineFigure collects HTML. Every text goes through escape.
type inlineFigure struct{ strings.Builder }

func (f *inlineFigure) heading(text string) {
	f.WriteString(`<div style="margin-top:12px;font-weight:600">` + escape(text) + "</div>")
}

func (f *inlineFigure) notes(notes []string) {
	for _, note := range notes {
		fmt.Fprintf(f, `<div style="color:%s">%s</div>`, pageColor(muted), escape(note))
	}
}

func (f *inlineFigure) picture(svg *svgCanvas, alternative string) {
	fmt.Fprintf(f, `<svg role="img" aria-label="%s" width="100%%" height="%s" font-size="%d" fill="%s" `+
		`style="display:block;overflow:visible">%s</svg>`,
		escape(alternative), pixels(svg.fluid.y), fontSize, pageColor(muted), svg.String())
}

func (f *inlineFigure) panel(p panel, height float64) {
	if len(p.name) > 0 {
		f.heading(p.name.String())
	}
	in := box{right: inlineWidth - p.gutter() - roomRight, top: roomAbove + gap, bottom: roomAbove + gap + height}
	svg := &svgCanvas{fluid: spot{in.right, in.bottom + roomBelow}}
	notes := plot{p, in, svg}.draw()
	fmt.Fprintf(f, `<div style="padding:0 %dpx 0 %spx">`, roomRight, pixels(p.gutter()))
	f.picture(svg, p.alternative())
	f.WriteString("</div>")
	for _, entries := range p.legends() {
		f.legend(entries)
	}
	f.notes(notes)
}

// alternative says in words what a panel shows: all points of a short line, and the range of a long one.
func (p panel) alternative() string {
	const mostPoints = 12
	sentences := []string{p.y.title + " by " + p.x.title}
	for _, l := range p.lines {
		told := lists.Map(l.points, func(point *point) string {
			return strings.TrimSpace(point.describe() + " " + point.remark())
		})
		if len(told) > mostPoints {
			low, high := l.points[0].y, l.points[0].y
			for _, point := range l.points {
				low = min(low, point.y)
				high = max(high, point.y)
			}
			extremes := fmt.Sprintf("%d points between %s and %s", len(told), figure(low), figure(high))
			told = []string{extremes, "first " + told[0], "last " + told[len(told)-1]}
		}
		sentences = append(sentences, name{l.name.String(), strings.Join(told, "; ")}.String())
	}
	return strings.Join(sentences, ". ") + "."
}

func (f *inlineFigure) legend(entries []entry) {
	if len(entries) == 0 {
		return
	}
	f.WriteString(`<div style="display:flex;flex-wrap:wrap;gap:0 14px;margin-top:4px">`)
	for i, text := range wholeNames(namesOf(entries)) {
		border := "8px solid"
		if entries[i].dashed {
			border = "2px dashed"
		}
		fmt.Fprintf(f, `<span><i style="display:inline-block;width:16px;vertical-align:middle;`+
			`border-top:%s %s"></i> %s</span>`, border, pageColor(entries[i].color), escape(text))
	}
	f.WriteString("</div>")
}

// bars puts each bar below its name and total, so that both have the whole width.
func (f *inlineFigure) bars(b *bars) {
	f.heading(b.heading)
	f.legend(b.legend())
	scale := b.scale()
	for i, text := range wholeNames(b.names()) {
		row := b.rows[i]
		fmt.Fprintf(f, `<div style="margin:6px 0 3px">%s: <b>%s</b></div>`, escape(text), figure(row.total()))
		svg := &svgCanvas{fluid: spot{inlineWidth, inlineThickness}}
		drawBar(svg, row, scale, box{right: inlineWidth, bottom: inlineThickness})
		f.picture(svg, name(lists.Map(row.segments, segment.String)).String())
	}
}
