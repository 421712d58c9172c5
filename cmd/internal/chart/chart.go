// Package chart draws a result as SVG, as PNG, or in the terminal.
//
// A query's header says which columns to draw (see queries.Chart), and what it leaves out is guessed
// from the types of the columns. New reads the rows into points (points.go) and arranges those as
// bars or lines (chart.go). Image and Text draw them (draw.go).
package chart

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/queries"
)

// A chart shows only the start of a result, since nobody could read more.
const (
	MaxBars  = 25
	MaxLines = 8
	MaxRows  = 5000 // how many rows a caller need give
)

// Chart is a result's values, ready to draw.
type Chart struct {
	Title string
	// Omitted counts the bars or lines that are left out.
	Omitted int

	spec   queries.Chart
	labels []string // the names of the bars, or the places along the x axis
	series []series // a bar chart has one
	marks  map[place]string
}

// series has a value for each label of the chart, which is NaN where it has none.
type series struct {
	name   string
	values []float64
}

// New reads a result as spec says, and guesses what spec leaves out.
func New(title string, spec queries.Chart, grid render.Grid) (*Chart, error) {
	spec, err := complete(spec, grid.Columns)
	if err != nil {
		return nil, err
	}
	points, err := readPoints(spec, grid)
	if err != nil {
		return nil, err
	}
	if len(points) == 0 {
		return nil, errors.New("there is nothing to draw")
	}
	c := &Chart{Title: render.Visible(title), spec: spec}
	if c.hasLines() {
		c.arrangeLines(points)
	} else {
		c.arrangeBars(points)
	}
	return c, nil
}

func (c *Chart) hasLines() bool { return c.spec.Kind == "line" }

func (c *Chart) arrangeBars(points []point) {
	c.Omitted = max(0, len(points)-MaxBars)
	points = points[:len(points)-c.Omitted]
	nameGroups(points)
	bars := series{name: c.spec.Y}
	for _, p := range points {
		label := p.x
		if p.group != "" {
			label += " (" + p.group + ")"
		}
		c.labels = append(c.labels, label)
		bars.values = append(bars.values, p.y)
	}
	c.series = []series{bars}
}

func (c *Chart) arrangeLines(points []point) {
	nameGroups(points)
	lines := splitByGroup(points)
	c.Omitted = max(0, len(lines)-MaxLines)
	if c.spec.Mark != "" && c.Omitted > 0 {
		slices.SortStableFunc(lines, byInterest)
	}
	lines = lines[:len(lines)-c.Omitted]
	c.keepOrder(lines)

	for _, p := range slices.Concat(lines...) {
		c.labels = append(c.labels, p.x)
	}
	slices.SortFunc(c.labels, compareLabels)
	c.labels = slices.Compact(c.labels)

	for _, line := range lines {
		values := c.noValues()
		for _, p := range line {
			values[slices.Index(c.labels, p.x)] = p.y
		}
		c.series = append(c.series, series{name: cmp.Or(line[0].group, c.spec.Y), values: values})
	}
	c.addMarks(lines)
	if c.spec.Ideal != "" {
		c.addIdeals(lines)
	}
}

// addIdeals adds the ideal of each line. Lines that start at the same place share one.
func (c *Chart) addIdeals(lines [][]point) {
	byStart := map[string][]float64{}
	for _, line := range lines {
		start := line[0].x
		if byStart[start] == nil {
			byStart[start] = c.noValues()
		}
		for _, p := range line {
			byStart[start][slices.Index(c.labels, p.x)] = p.ideal
		}
	}
	for _, start := range c.labels {
		if byStart[start] == nil {
			continue
		}
		name := "ideal"
		if len(byStart) > 1 {
			name += " from " + start
		}
		c.series = append(c.series, series{name: name, values: byStart[start]})
	}
}

func (c *Chart) noValues() []float64 { return slices.Repeat([]float64{math.NaN()}, len(c.labels)) }

// compareLabels orders numbers by their value, and dates and other text by their characters.
func compareLabels(a, b string) int {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
}
