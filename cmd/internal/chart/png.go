package chart

import (
	"math"

	"github.com/go-analyze/charts"

	"github.com/perfql/perfql/internal/lists"
)

// pngCanvas draws with the library's painter.
type pngCanvas struct{ *charts.Painter }

func newPNG(width, height float64) pngCanvas {
	options := charts.PainterOptions{OutputFormat: "png", Width: whole(width), Height: whole(height)}
	p := pngCanvas{charts.NewPainter(options)}
	p.rect(spot{}, spot{width, height}, paper, "")
	return p
}

func whole(v float64) int { return int(math.Round(v)) }

func (c color) painted() charts.Color { return charts.ColorFromHex(palette[c].value) }

func (p pngCanvas) rect(from, to spot, fill color, _ string) {
	p.FilledRect(whole(from.x), whole(from.y), whole(to.x), whole(to.y), fill.painted(), fill.painted(), 0)
}

func (p pngCanvas) path(points []spot, pen pen, _ string) {
	corners := lists.Map(points, func(s spot) charts.Point { return charts.Point{X: whole(s.x), Y: whole(s.y)} })
	if pen.dashed {
		p.DashedLineStroke(corners, pen.color.painted(), pen.width, []float64{6, 4})
		return
	}
	p.LineStroke(corners, pen.color.painted(), pen.width)
}

func (p pngCanvas) dot(at spot, ink color, hollow bool, _ string) {
	if hollow {
		p.Circle(ringRadius, whole(at.x), whole(at.y), charts.ColorTransparent, ink.painted(), 1.5)
		return
	}
	p.Circle(dotRadius, whole(at.x), whole(at.y), ink.painted(), ink.painted(), 1)
}

func (p pngCanvas) text(l label) {
	// The library takes sizes in points, at 92 pixels to the inch.
	const pointsPerPixel = 72.0 / 92
	font := charts.FontStyle{Font: charts.GetDefaultFont(), FontSize: fontSize * pointsPerPixel}
	font.FontColor = l.color.painted()
	if l.large {
		font.FontSize = largeFontSize * pointsPerPixel
	}
	width := float64(p.MeasureText(l.text, 0, font).Width())
	left := whole(l.at.x + l.shift - float64(l.anchor)*width)
	baseline := whole(l.at.y)
	if l.halo {
		veil := paper.painted().WithAlpha(200) // The lines show through.
		p.FilledRect(left-1, baseline-fontSize+1, left+whole(width)+1, baseline+3, veil, veil, 0)
	}
	p.Text(l.text, left, baseline, 0, font)
}
