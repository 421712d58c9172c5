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

// maxLabelWidth is the room for each value in a label.
const maxLabelWidth = 36

// point is one row, read for a chart.
type point struct {
	x           string
	y, ideal    float64
	order, mark string
	by          []string // the values of the columns that sort points into groups
	group       string   // set by nameGroups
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

// readPoints returns a point for each row whose y is a finite number.
func readPoints(spec queries.Chart, grid render.Grid) ([]point, error) {
	xColumns := strings.Split(spec.X, ",")
	idealColumn := cmp.Or(spec.Ideal, spec.Y)
	orderColumns := strings.Fields(spec.Order)
	markColumns := strings.Fields(spec.Mark)
	index := map[string]int{}
	for _, name := range slices.Concat(xColumns, spec.By, orderColumns, markColumns, []string{spec.Y, idealColumn}) {
		index[name] = slices.IndexFunc(grid.Columns, func(c engine.Column) bool { return c.Name == name })
		if index[name] < 0 {
			return nil, fmt.Errorf("the result has no column %s to draw", name)
		}
	}
	texts := func(row render.Row, names []string) []string {
		values := make([]string, len(names))
		for i, name := range names {
			values[i] = render.Visible(row[index[name]].String)
		}
		return values
	}
	var points []point
	err := grid.EachRow(func(row render.Row) error {
		p := point{
			x:     joinLabel(texts(row, xColumns)),
			y:     number(row[index[spec.Y]].String),
			ideal: number(row[index[idealColumn]].String),
			order: joinLabel(texts(row, orderColumns)),
			mark:  joinLabel(texts(row, markColumns)),
			by:    texts(row, spec.By),
		}
		if !math.IsNaN(p.y) {
			points = append(points, p)
		}
		return nil
	})
	return points, err
}

// number returns NaN for NULL, and for anything else that cannot be drawn.
func number(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// nameGroups names the group of each point. A value that all points share tells nothing, and is left out.
func nameGroups(points []point) {
	var varying []int
	for i, first := range points[0].by {
		if slices.ContainsFunc(points, func(p point) bool { return p.by[i] != first }) {
			varying = append(varying, i)
		}
	}
	for i, p := range points {
		var values []string
		for _, column := range varying {
			values = append(values, p.by[column])
		}
		points[i].group = joinLabel(values)
	}
}

// splitByGroup returns the points of each group, in the order in which the groups first appear.
func splitByGroup(points []point) [][]point {
	var groups [][]point
	index := map[string]int{}
	for _, p := range points {
		i, known := index[p.group]
		if !known {
			i = len(groups)
			index[p.group] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

func joinLabel(values []string) string {
	var parts []string
	for _, value := range values {
		if value != "" {
			parts = append(parts, render.Shorten(value, maxLabelWidth))
		}
	}
	return strings.Join(parts, " ")
}
