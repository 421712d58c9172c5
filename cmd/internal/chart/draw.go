package chart

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-analyze/charts"
	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/render"
)

// These heights are in pixels.
const (
	lineChartHeight = 420
	barHeight       = 26
	barChartMargin  = 130 // for the title and the axis
)

// Image returns the chart as "svg" or "png".
func (c *Chart) Image(format string, width int) ([]byte, error) {
	options := charts.PainterOptions{OutputFormat: format, Width: width, Height: lineChartHeight}
	paint := c.paintLines
	if !c.hasLines() {
		options.Height = barChartMargin + barHeight*len(c.labels)
		paint = c.paintBars
	}
	painter := charts.NewPainter(options)
	if err := paint(painter); err != nil {
		return nil, err
	}
	return painter.Bytes()
}

func (c *Chart) paintLines(painter *charts.Painter) error {
	var names []string
	var lines [][]float64
	for _, s := range c.series {
		values := slices.Clone(s.values)
		for i, v := range values {
			if math.IsNaN(v) {
				values[i] = charts.GetNullValue()
			}
		}
		names = append(names, s.name)
		lines = append(lines, values)
	}
	options := charts.NewLineChartOptionWithData(lines)
	options.Title = c.title()
	options.YAxis[0] = c.valueAxis()
	options.XAxis.Labels = c.labels
	options.XAxis.Title = c.spec.X
	options.Legend.SeriesNames = names
	options.Legend.Offset.Top = "bottom"
	c.paintMarks(&options)
	return painter.LineChart(options)
}

func (c *Chart) paintBars(painter *charts.Painter) error {
	// The library draws bars from the bottom up.
	labels := slices.Clone(c.labels)
	values := slices.Clone(c.series[0].values)
	slices.Reverse(labels)
	slices.Reverse(values)

	options := charts.NewBarChartOptionWithData([][]float64{values})
	options.Horizontal = true
	options.Title = c.title()
	options.ValueAxis = []charts.ValueAxisOption{c.valueAxis()}
	options.CategoryAxis.Labels = labels
	options.CategoryAxis.LabelCount = len(labels)
	options.CategoryAxis.LabelFontStyle.FontSize = 10
	return painter.BarChart(options)
}

func (c *Chart) title() charts.TitleOption {
	return charts.TitleOption{Text: c.Title, Subtext: c.omissionNote(), FontStyle: charts.FontStyle{FontSize: 14}}
}

func (c *Chart) omissionNote() string {
	if c.Omitted == 0 {
		return ""
	}
	return fmt.Sprintf("%d more are not shown", c.Omitted)
}

// valueAxis starts at zero unless a value is negative, since a cut axis exaggerates differences.
func (c *Chart) valueAxis() charts.ValueAxisOption {
	axis := charts.ValueAxisOption{
		Title:               c.spec.Y,
		PreferNiceIntervals: new(true),
		ValueFormatter:      func(v float64) string { return fmt.Sprintf("%.4g", v) },
	}
	if lowest, _ := c.bounds(); lowest == 0 {
		axis.Min = new(0.0)
	}
	return axis
}

// bounds returns the smallest range that holds zero and all values.
func (c *Chart) bounds() (lowest, highest float64) {
	for _, s := range c.series {
		for _, v := range s.values {
			if !math.IsNaN(v) {
				lowest = min(lowest, v)
				highest = max(highest, v)
			}
		}
	}
	return lowest, highest
}

// Text draws the chart with bars of block characters. Each line of a line chart is a group of bars.
func (c *Chart) Text(w io.Writer, width int) error {
	const valueWidth = 10
	labelWidth := 0
	for _, label := range c.labels {
		labelWidth = max(labelWidth, runewidth.StringWidth(label))
	}
	labelWidth = min(labelWidth, width/2)
	// A space stands on each side of the value, and the terminal's last column stays free.
	barWidth := max(width-labelWidth-valueWidth-3, 1)
	lowest, highest := c.bounds()
	longest := max(-lowest, highest)

	var b strings.Builder
	for line, s := range c.series {
		fmt.Fprintln(&b, render.Shorten(s.name, width))
		for i, v := range s.values {
			if math.IsNaN(v) {
				continue
			}
			if mark := c.marks[place{line, i}]; mark != "" {
				fmt.Fprintln(&b, render.Shorten("── "+mark+" ──", width))
			}
			label := runewidth.FillRight(render.Shorten(c.labels[i], max(labelWidth, 4)), labelWidth)
			fmt.Fprintf(&b, "%s %*.4g %s\n", label, valueWidth, v, render.Bar(math.Abs(v)/longest, barWidth))
		}
	}
	if c.Omitted > 0 {
		fmt.Fprintln(&b, c.omissionNote())
	}
	_, err := io.WriteString(w, b.String())
	return err
}
