package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-analyze/charts"
)

// place is a point of a line chart, by the indices of its series and of its label.
type place struct{ line, label int }

func (c *Chart) addMarks(lines [][]point) {
	c.marks = map[place]string{}
	for i, line := range lines {
		for _, p := range line {
			if p.mark != "" {
				c.marks[place{i, slices.Index(c.labels, p.x)}] = p.mark
			}
		}
	}
}

// byInterest puts lines with marks first, and then the long ones, for when not all can be shown.
func byInterest(a, b []point) int {
	return cmp.Or(cmp.Compare(countMarks(b), countMarks(a)), cmp.Compare(len(b), len(a)))
}

func countMarks(line []point) (count int) {
	for _, p := range line {
		if p.mark != "" {
			count++
		}
	}
	return count
}

// keepOrder makes the column of the order the x axis, if x would shuffle a line or put two of its points in one place.
func (c *Chart) keepOrder(lines [][]point) {
	if c.spec.Order == "" || !slices.ContainsFunc(lines, failsToRise) {
		return
	}
	c.spec.X = c.spec.Order
	for _, line := range lines {
		for i := range line {
			line[i].x = line[i].order
		}
	}
}

func failsToRise(line []point) bool {
	for i := 1; i < len(line); i++ {
		if compareLabels(line[i-1].x, line[i].x) >= 0 {
			return true
		}
	}
	return false
}

// paintMarks puts a framed label on each marked point.
func (c *Chart) paintMarks(options *charts.LineChartOption) {
	if len(c.marks) == 0 {
		return
	}
	style := &charts.LabelStyle{
		BackgroundColor: charts.ColorWhite.WithAlpha(200), // The line shows through.
		BorderColor:     charts.ColorRed,
		BorderWidth:     1,
		CornerRadius:    2,
	}
	for line := range options.SeriesList {
		// The library asks for each point's label in turn, and gives the index of the line, not of the point.
		marks := c.marksAlong(line)
		asked := -1
		options.SeriesList[line].Label = charts.SeriesLabel{
			Show: new(true),
			LabelFormatter: func(int, string, float64) (string, *charts.LabelStyle) {
				asked++
				return marks[asked%len(marks)], style
			},
		}
	}
}

// marksAlong returns the mark of each point that a line has, or "" where it has none.
func (c *Chart) marksAlong(line int) (marks []string) {
	for label, value := range c.series[line].values {
		if !math.IsNaN(value) {
			marks = append(marks, c.marks[place{line, label}])
		}
	}
	return marks
}
