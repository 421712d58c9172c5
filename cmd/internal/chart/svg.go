package chart

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/lists"
)

// svgCanvas collects the elements of an SVG picture.
type svgCanvas struct {
	strings.Builder
	// fluid is the size for which a picture in a page is laid out, and zero for a file. Such a picture takes the
	// page's colours, and stretches to the page's width while its text, dots and strokes keep their size.
	fluid spot
}

func pixels(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func (s *svgCanvas) isFluid() bool { return s.fluid.x > 0 }

func (s *svgCanvas) across(x float64) string {
	if s.isFluid() {
		return pixels(100*x/s.fluid.x) + "%"
	}
	return pixels(x)
}

func (s *svgCanvas) paint(c color) string {
	if s.isFluid() {
		return pageColor(c)
	}
	return palette[c].value
}

func pageColor(c color) string { return "var(--" + palette[c].variable + "," + palette[c].value + ")" }

// escape also replaces the two characters beside the control characters that XML forbids.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if r == '\ufffe' || r == '\uffff' {
			return '\ufffd'
		}
		return r
	}, text))
}

// end closes an element whose attributes are written.
func (s *svgCanvas) end(element, title string) {
	if title == "" {
		s.WriteString("/>")
		return
	}
	fmt.Fprintf(s, "><title>%s</title></%s>", escape(title), element)
}

func (s *svgCanvas) rect(from, to spot, fill color, title string) {
	fmt.Fprintf(s, `<rect x="%s" y="%s" width="%s" height="%s" fill="%s"`,
		s.across(from.x), pixels(from.y), s.across(to.x-from.x), pixels(to.y-from.y), s.paint(fill))
	s.end("rect", title)
}

func (s *svgCanvas) path(points []spot, pen pen, title string) {
	stroke := fmt.Sprintf(`stroke="%s"`, s.paint(pen.color))
	if pen.width != 1 {
		stroke += fmt.Sprintf(` stroke-width="%s" stroke-linejoin="round"`, pixels(pen.width))
	}
	if pen.dashed {
		stroke += ` stroke-dasharray="6 4"`
	}
	if len(points) == 2 {
		fmt.Fprintf(s, `<line x1="%s" y1="%s" x2="%s" y2="%s" %s`,
			s.across(points[0].x), pixels(points[0].y), s.across(points[1].x), pixels(points[1].y), stroke)
		s.end("line", title)
		return
	}
	if s.isFluid() {
		// The points of a polyline cannot be percentages.
		fmt.Fprintf(s, `<svg viewBox="0 0 %s %s" preserveAspectRatio="none" overflow="visible">`,
			pixels(s.fluid.x), pixels(s.fluid.y))
		defer s.WriteString("</svg>")
		stroke += ` vector-effect="non-scaling-stroke"`
	}
	pairs := lists.Map(points, func(p spot) string { return pixels(p.x) + "," + pixels(p.y) })
	fmt.Fprintf(s, `<polyline points="%s" fill="none" %s`, strings.Join(pairs, " "), stroke)
	s.end("polyline", title)
}

func (s *svgCanvas) dot(at spot, ink color, hollow bool, title string) {
	fmt.Fprintf(s, `<circle cx="%s" cy="%s" `, s.across(at.x), pixels(at.y))
	if hollow {
		fmt.Fprintf(s, `r="%d" fill-opacity="0" stroke="%s" stroke-width="1.5"`, ringRadius, s.paint(ink))
	} else {
		fmt.Fprintf(s, `r="%d" fill="%s"`, dotRadius, s.paint(ink))
	}
	s.end("circle", title)
}

func (s *svgCanvas) text(l label) {
	fmt.Fprintf(s, `<text x="%s" y="%s"`, s.across(l.at.x), pixels(l.at.y))
	if l.shift != 0 {
		// Some viewers take dx as a part of the text's width.
		fmt.Fprintf(s, ` transform="translate(%s)"`, pixels(l.shift))
	}
	if l.color != muted {
		fmt.Fprintf(s, ` fill="%s"`, s.paint(l.color))
	}
	switch l.anchor {
	case atMiddle:
		s.WriteString(` text-anchor="middle"`)
	case atEnd:
		s.WriteString(` text-anchor="end"`)
	case atStart:
	}
	if l.large {
		fmt.Fprintf(s, ` font-size="%d"`, largeFontSize)
	}
	if l.halo {
		fmt.Fprintf(s, ` stroke="%s" stroke-width="3" stroke-linejoin="round" paint-order="stroke"`, s.paint(paper))
	}
	s.WriteString(">" + escape(l.text))
	if l.title != "" && l.title != l.text {
		s.WriteString("<title>" + escape(l.title) + "</title>")
	}
	s.WriteString("</text>")
}

// file returns the picture as a document of its own.
func (s *svgCanvas) file(title string, width, height float64) []byte {
	const document = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s"` +
		` role="img" aria-label="%s" font-family="Roboto,Helvetica,Arial,sans-serif" font-size="%d" fill="%s">` +
		`<rect width="100%%" height="100%%" fill="%s"/>%s</svg>` + "\n"
	return fmt.Appendf(nil, document, pixels(width), pixels(height), escape(title), fontSize,
		s.paint(muted), s.paint(paper), s.String())
}
