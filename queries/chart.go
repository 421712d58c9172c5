package queries

import (
	"fmt"
	"strings"
)

// Chart says how to draw a result. Kind is "bar", "line", or "" for no chart. The other fields name columns.
type Chart struct {
	// X names a bar, where it may be several columns with commas between, or places a point.
	Kind, X, Y string
	// By parts the rows into lines, or adds to the names of bars.
	By []string
	// Each is like By, and gives its lines a panel with axes of their own.
	Each []string
	// Label tells apart the points of one line that have the same X.
	Label []string
	// Rank says which bars or lines a limit keeps: those where it is largest. Without it, Y does.
	Rank string
	// Stack makes one bar of the rows with the same name, and names each row's part of it.
	Stack string
	// Ideal is drawn as a dashed line.
	Ideal string
	// To is where a row ends that starts at X. The line then goes in steps.
	To string
	// Order takes the place of X unless X rises along every line, as dates may fail to.
	Order string
	// Mark is a column of text. A point of a line is marked with it, where it is not NULL.
	Mark string
	// Parts are drawn as a stacked bar for each point, below the lines. They add up to Total, if there is one.
	Parts []string
	Total string
}

// ParseChart reads a chart's kind and its settings, such as x=workers.
func ParseChart(kind string, settings []string) (Chart, error) { return Chart{}.with(kind, settings) }

// with returns the chart with more settings, as a header may give them on several lines.
func (c Chart) with(kind string, settings []string) (Chart, error) {
	c.Kind = kind
	if kind != "bar" && kind != "line" {
		return c, fmt.Errorf("a chart is bar or line, not %q", kind)
	}
	single := map[string]*string{
		"x": &c.X, "y": &c.Y, "rank": &c.Rank, "stack": &c.Stack, "ideal": &c.Ideal,
		"to": &c.To, "order": &c.Order, "mark": &c.Mark, "total": &c.Total,
	}
	several := map[string]*[]string{"by": &c.By, "each": &c.Each, "label": &c.Label, "parts": &c.Parts}
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); {
		case single[key] != nil:
			*single[key] = value
		case several[key] != nil:
			*several[key] = strings.Split(value, ",")
		default:
			return c, fmt.Errorf("a chart takes x=, y=, by=, each=, label=, rank=, stack=, ideal=, to=, "+
				"order=, mark=, parts= and total=, not %q", setting)
		}
	}
	return c, nil
}
