// Package chart draws a result as SVG, as PNG, or in the terminal.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// A chart shows the first rows of a result: more could not be read.
const (
	MaxBars  = 25
	MaxLines = 8
	MaxRows  = 5000 // that are looked at
)

// Chart is a result's values, ready to draw.
type Chart struct {
	Title  string
	spec   queries.Chart
	labels []string // of the bars, or along the x axis
	series []series // one for bars
	// Omitted counts the bars or lines that are left out.
	Omitted int
}

type series struct {
	name   string
	values []float64 // NaN where there is none
}

// Guess returns bars of the first column of floats (or else of numbers), labelled by the text before it.
func Guess(columns []engine.Column) (queries.Chart, error) {
	y := slices.IndexFunc(columns, engine.Column.IsFloat)
	for i := len(columns) - 1; y < 0 && i >= 0; i-- {
		if columns[i].IsNumber() {
			y = i
		}
	}
	if y < 0 || len(columns) < 2 {
		return queries.Chart{}, errors.New("a chart needs a column of labels and a column of numbers")
	}
	x := y - 1
	if x < 0 {
		x = 1
	}
	return queries.Chart{Kind: "bar", X: columns[x].Name, Y: columns[y].Name}, nil
}

// point is one row, read for a chart.
type point struct {
	x, by    []string
	y, ideal float64
}

// New reads a result as spec says; what spec leaves out is guessed.
func New(title string, spec queries.Chart, s render.Source) (*Chart, error) {
	if spec.X == "" || spec.Y == "" {
		guess, err := Guess(s.Columns)
		if err != nil {
			return nil, err
		}
		spec.Kind, spec.X, spec.Y = cmp.Or(spec.Kind, guess.Kind), cmp.Or(spec.X, guess.X), cmp.Or(spec.Y, guess.Y)
	}
	points, err := read(spec, s)
	if err != nil {
		return nil, err
	}
	if len(points) == 0 {
		return nil, errors.New("there is nothing to draw")
	}
	c := &Chart{Title: render.Visible(title), spec: spec}
	if spec.Kind == "line" {
		c.lines(points)
	} else {
		c.bars(points)
	}
	return c, nil
}

func read(spec queries.Chart, s render.Source) (points []point, err error) {
	indexes := func(names ...string) (found []int) {
		for _, name := range names {
			i := slices.IndexFunc(s.Columns, func(c engine.Column) bool { return c.Name == name })
			if found = append(found, i); i < 0 {
				err = fmt.Errorf("the result has no column %s to draw", name)
			}
		}
		return found
	}
	x, by, y := indexes(strings.Split(spec.X, ",")...), indexes(spec.By...), indexes(spec.Y, cmp.Or(spec.Ideal, spec.Y))
	if err != nil {
		return nil, err
	}
	err = s.Rows(func(row render.Row) error {
		texts := func(columns []int) (values []string) {
			for _, i := range columns {
				values = append(values, render.Visible(row[i].String))
			}
			return values
		}
		value, bad := strconv.ParseFloat(row[y[0]].String, 64)
		ideal, _ := strconv.ParseFloat(row[y[1]].String, 64)
		if bad == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			points = append(points, point{texts(x), texts(by), value, ideal})
		}
		return nil
	})
	return points, err
}

// telling returns a function that joins those of a point's by-values that differ between points.
func telling(points []point) func(point) string {
	varies := make([]bool, len(points[0].by))
	for _, p := range points {
		for i := range varies {
			varies[i] = varies[i] || p.by[i] != points[0].by[i]
		}
	}
	return func(p point) string {
		var parts []string
		for i, value := range p.by {
			if varies[i] {
				parts = append(parts, value)
			}
		}
		return label(parts)
	}
}

func label(parts []string) string {
	var short []string
	for _, part := range parts {
		if part != "" {
			short = append(short, render.Shorten(part, 36))
		}
	}
	return strings.Join(short, " ")
}

func (c *Chart) bars(points []point) {
	c.Omitted = max(0, len(points)-MaxBars)
	points = points[:len(points)-c.Omitted]
	group, values := telling(points), series{name: c.spec.Y}
	for _, p := range points {
		text := label(p.x)
		if g := group(p); g != "" {
			text += " (" + g + ")"
		}
		c.labels, values.values = append(c.labels, text), append(values.values, p.y)
	}
	c.series = []series{values}
}

func (c *Chart) lines(points []point) {
	group := telling(points)
	var names []string
	omitted := map[string]bool{}
	points = slices.DeleteFunc(points, func(p point) bool {
		name := group(p)
		if !slices.Contains(names, name) && len(names) < MaxLines {
			names = append(names, name)
		}
		if !slices.Contains(names, name) {
			omitted[name] = true
			return true
		}
		c.labels = append(c.labels, label(p.x))
		return false
	})
	c.Omitted = len(omitted)
	slices.SortFunc(c.labels, func(a, b string) int {
		x, _ := strconv.ParseFloat(a, 64) // text and dates sort as text
		y, _ := strconv.ParseFloat(b, 64)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	})
	c.labels = slices.Compact(c.labels)
	add := func(name string) []float64 {
		c.series = append(c.series, series{name, slices.Repeat([]float64{math.NaN()}, len(c.labels))})
		return c.series[len(c.series)-1].values
	}
	ideals := map[string][]float64{} // by where the series starts: those that start together share one
	for _, name := range names {
		values := add(cmp.Or(name, c.spec.Y))
		start := ""
		for _, p := range points {
			if group(p) != name {
				continue
			}
			at := slices.Index(c.labels, label(p.x))
			if values[at], start = p.y, cmp.Or(start, c.labels[at]); c.spec.Ideal != "" {
				if ideals[start] == nil {
					ideals[start] = slices.Repeat([]float64{math.NaN()}, len(c.labels))
				}
				ideals[start][at] = p.ideal
			}
		}
	}
	for _, start := range c.labels {
		if name := "ideal"; ideals[start] != nil {
			if len(ideals) > 1 {
				name += " from " + start
			}
			copy(add(name), ideals[start])
		}
	}
}
