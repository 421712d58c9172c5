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
	"github.com/perfql/perfql/internal/lists"
	"github.com/perfql/perfql/queries"
)

// point is one row, read for a chart. A number that the row lacks is NaN.
type point struct {
	row                       int // from 1
	x, by, each, label        name
	order, mark, stack        string
	y, ideal, to, rank, total float64
	parts                     []float64

	// These are set when the point is put on a line.
	at   float64 // its place on the x axis
	twin string  // what tells it from the other points at that place, if there are any
	off  bool    // the line goes through one of those others
}

// complete fills in what spec leaves out: bars of the first column of floats, or else of the last
// column of numbers, labelled by the column before it.
func complete(spec queries.Chart, columns []engine.Column) (queries.Chart, error) {
	if spec.X != "" && spec.Y != "" {
		return spec, nil
	}
	y := slices.IndexFunc(columns, engine.Column.IsFloat)
	for i := len(columns) - 1; y < 0 && i >= 0; i-- {
		if columns[i].IsNumber() {
			y = i
		}
	}
	if y < 0 || len(columns) < 2 {
		return spec, errors.New("a chart needs a column of labels and a column of numbers")
	}
	x := y - 1
	if x < 0 {
		x = 1
	}
	spec.Kind = cmp.Or(spec.Kind, "bar")
	spec.X = cmp.Or(spec.X, columns[x].Name)
	spec.Y = cmp.Or(spec.Y, columns[y].Name)
	return spec, nil
}

// columnsOf returns the place in a row of each column that spec names.
func columnsOf(spec queries.Chart, columns []engine.Column) (map[string]int, error) {
	single := []string{spec.Y, spec.Ideal, spec.To, spec.Rank, spec.Total, spec.Order, spec.Mark, spec.Stack}
	index := map[string]int{}
	for _, name := range slices.Concat(strings.Split(spec.X, ","), single, spec.By, spec.Each, spec.Label, spec.Parts) {
		if name == "" {
			continue
		}
		index[name] = slices.IndexFunc(columns, func(c engine.Column) bool { return c.Name == name })
		if index[name] < 0 {
			return nil, fmt.Errorf("the result has no column %s to draw", name)
		}
	}
	return index, nil
}

// readPoints returns a point for each row that can be drawn, and counts the others.
func (c *Chart) readPoints(grid render.Grid) ([]*point, error) {
	spec := c.spec
	index, err := columnsOf(spec, grid.Columns)
	if err != nil {
		return nil, err
	}
	xColumns := strings.Split(spec.X, ",")
	var points []*point
	err = grid.EachRow(func(row render.Row) error {
		text := func(column string) string {
			if column == "" {
				return ""
			}
			return render.Visible(row[index[column]].String)
		}
		value := func(column string) float64 { return number(text(column)) }
		c.rows++
		p := &point{
			row: c.rows, x: lists.Map(xColumns, text),
			by: lists.Map(spec.By, text), each: lists.Map(spec.Each, text), label: lists.Map(spec.Label, text),
			order: text(spec.Order), mark: text(spec.Mark), stack: text(spec.Stack),
			y: value(spec.Y), ideal: value(spec.Ideal), to: value(spec.To), total: value(spec.Total),
			rank: value(cmp.Or(spec.Rank, spec.Y)), parts: lists.Map(spec.Parts, value),
		}
		if lacking := c.lackingColumn(p); lacking != "" {
			c.omit(1, "without a value of "+render.Visible(lacking))
			return nil
		}
		points = append(points, p)
		return nil
	})
	return points, err
}

// lackingColumn returns the column for want of which a point cannot be drawn, or "".
func (c *Chart) lackingColumn(p *point) string {
	switch {
	case math.IsNaN(p.y):
		return c.spec.Y
	case !c.hasLines():
		return ""
	case c.spec.To != "" && math.IsNaN(p.to):
		return c.spec.To
	case p.order == "" && slices.Contains([]string{"", "nan", "inf", "-inf"}, p.x.String()):
		return c.spec.X
	}
	return ""
}

// number returns NaN for NULL, and for anything else that cannot be drawn.
func number(text string) float64 {
	// Beyond this, the length of an axis could overflow.
	const largest = 1e300
	if text == "" {
		return math.NaN()
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(value) > largest {
		return math.NaN()
	}
	return value
}

// size returns how much a value counts when a limit chooses.
func size(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return math.Abs(value)
}

// figure writes a value with four digits, or with all those before the point.
func figure(value float64) string {
	if math.Abs(value) >= 1e3 && math.Abs(value) < 1e9 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}
