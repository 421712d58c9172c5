// Package chart draws a result as SVG, as PNG, as a figure for a page, or in the terminal.
//
// A query's header says which columns to draw (see queries.Chart), and what it leaves out is guessed
// from the types of the columns. New reads the rows into points (points.go) and arranges those as
// bars (bars.go) or as panels of lines (lines.go, axis.go). Image, Inline and Text draw them. The first
// two share the drawing of a panel (plot.go), which goes to a canvas (canvas.go, svg.go, png.go).
//
// The layout is done here because the library's own charts space all values of x evenly.
package chart

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/queries"
)

// A chart shows only the most telling part of a large result, since nobody could read more.
const (
	maxBars   = 25
	maxPanels = 8
	maxLines  = seriesColors // in one panel
	maxPoints = 2000         // of one line
)

var errNothingToDraw = errors.New("there is nothing to draw")

// Chart is a result's values, ready to draw.
type Chart struct {
	Title string

	spec   queries.Chart
	panels []panel
	bars   *bars // below the panels, if there are both

	rows    int
	omitted []omission
}

// omission counts the rows that are left out for one reason.
type omission struct {
	rows int
	why  string
}

// New reads a result as spec says, and guesses what spec leaves out. It needs all rows, to choose among them.
func New(title string, spec queries.Chart, grid render.Grid) (*Chart, error) {
	spec, err := complete(spec, grid.Columns)
	if err != nil {
		return nil, err
	}
	var c *Chart
	var points []*point
	for y := range strings.SplitSeq(spec.Y, ",") {
		c = &Chart{Title: render.Visible(title), spec: spec}
		c.spec.Y = y
		points, err = c.readPoints(grid)
		if err != nil {
			return nil, err
		}
		if len(points) > 0 {
			break
		}
	}
	if len(points) == 0 {
		return nil, errNothingToDraw
	}
	if c.hasLines() {
		c.arrangeLines(points)
	} else {
		c.arrangeBars(points)
	}
	return c, nil
}

func (c *Chart) hasLines() bool { return c.spec.Kind == "line" }

func (c *Chart) omit(rows int, why string) {
	if rows == 0 {
		return
	}
	i := slices.IndexFunc(c.omitted, func(o omission) bool { return o.why == why })
	if i < 0 {
		c.omitted = append(c.omitted, omission{rows, why})
		return
	}
	c.omitted[i].rows += rows
}

// notes says what is left out.
func (c *Chart) notes() (notes []string) {
	total := 0
	var reasons []string
	for _, o := range c.omitted {
		total += o.rows
		reasons = append(reasons, fmt.Sprintf("%d %s", o.rows, o.why))
	}
	if c.bars != nil && c.bars.note != "" {
		notes = append(notes, c.bars.note)
	}
	if len(c.omitted) == 1 {
		reasons[0] = c.omitted[0].why
	}
	if total > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d rows left out: %s.", total, c.rows, strings.Join(reasons, ", ")))
	}
	return notes
}

// mostTelling returns the first items by an order, at most limit of them, in the sequence that they had.
func mostTelling[T any](items []T, limit int, order func(a, b T) int) []T {
	if len(items) <= limit {
		return items
	}
	indices := make([]int, len(items))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(a, b int) int { return order(items[a], items[b]) })
	slices.Sort(indices[:limit])
	kept := make([]T, limit)
	for i := range kept {
		kept[i] = items[indices[i]]
	}
	return kept
}
