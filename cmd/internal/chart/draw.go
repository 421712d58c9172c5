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

// Image returns the chart as "svg" or "png".
func (c *Chart) Image(format string, width int) ([]byte, error) {
	var values [][]float64
	var names []string
	least := 0.0
	for _, s := range c.series {
		row := slices.Clone(s.values)
		for i, v := range row {
			if math.IsNaN(v) {
				row[i] = charts.GetNullValue()
			} else {
				least = min(least, v)
			}
		}
		values, names = append(values, row), append(names, s.name)
	}
	title := charts.TitleOption{Text: c.Title, FontStyle: charts.FontStyle{FontSize: 14}}
	if c.Omitted > 0 {
		title.Subtext = fmt.Sprintf("%d more are not shown", c.Omitted)
	}
	axis := charts.ValueAxisOption{Title: c.spec.Y, PreferNiceIntervals: new(true), ValueFormatter: func(v float64) string { return fmt.Sprintf("%.4g", v) }}
	if least == 0 {
		axis.Min = new(0.0)
	}
	options := charts.PainterOptions{OutputFormat: format, Width: width, Height: 420}
	var painter *charts.Painter
	var err error
	if c.spec.Kind == "line" {
		o := charts.NewLineChartOptionWithData(values)
		o.Title, o.YAxis[0], o.XAxis.Labels, o.XAxis.Title = title, axis, c.labels, c.spec.X
		o.Legend.SeriesNames, o.Legend.Offset.Top = names, "bottom"
		painter = charts.NewPainter(options)
		err = painter.LineChart(o)
	} else {
		labels := slices.Clone(c.labels) // they are drawn from the bottom up
		slices.Reverse(labels)
		slices.Reverse(values[0])
		o := charts.NewBarChartOptionWithData(values)
		o.Horizontal, o.Title, o.ValueAxis = true, title, []charts.ValueAxisOption{axis}
		o.CategoryAxis.Labels, o.CategoryAxis.LabelCount = labels, len(labels)
		o.CategoryAxis.LabelFontStyle.FontSize = 10
		options.Height = 130 + 26*len(labels)
		painter = charts.NewPainter(options)
		err = painter.BarChart(o)
	}
	if err != nil {
		return nil, err
	}
	return painter.Bytes()
}

// Text draws the chart with bars of block characters, a group for each line of a line chart.
func (c *Chart) Text(w io.Writer, width int) error {
	var b strings.Builder
	labels, most := 0, 0.0
	for _, l := range c.labels {
		labels = min(max(labels, runewidth.StringWidth(l)), width/2)
	}
	for _, s := range c.series {
		for _, v := range s.values {
			if !math.IsNaN(v) {
				most = max(most, math.Abs(v))
			}
		}
	}
	for _, s := range c.series {
		fmt.Fprintln(&b, render.Shorten(s.name, width))
		for i, v := range s.values {
			if !math.IsNaN(v) {
				name := runewidth.FillRight(render.Shorten(c.labels[i], max(labels, 4)), labels)
				fmt.Fprintf(&b, "%s %10.4g %s\n", name, v, render.Bar(math.Abs(v)/most, max(width-labels-13, 1)))
			}
		}
	}
	if c.Omitted > 0 {
		fmt.Fprintf(&b, "%d more are not shown\n", c.Omitted)
	}
	_, err := io.WriteString(w, b.String())
	return err
}
