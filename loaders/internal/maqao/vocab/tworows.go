package vocab

import (
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// twoRowHeader reads a header with metrics above and run labels below. It
// returns no columns if the two rows are not that.
//
// Spans do not survive pasting, and a page can even say colspan="0", so the
// labels are dealt to the metrics in order: N labels each, for N runs.
func twoRowHeader(file string, upper, lower grid.Row) ([]column, []string, error) {
	var metrics, places []int
	fixed := map[int]column{}
	known := false
	for i, cell := range upper.Cells {
		switch c := parseHeader(cell); {
		case cell == "":
		case c.field.isText() && !c.field.isPerRun():
			fixed[i] = c // it spans both rows
		case c.label != "" && c.field != fOldTime:
			return nil, nil, nil
		default:
			metrics, known = append(metrics, i), known || c.field.isPerRun()
		}
	}
	if !known {
		return nil, nil, nil
	}
	below, namedBelow := lower.Cells, len(fixed) == 0
	if !namedBelow && lower.Cell(0) != "" {
		if len(metrics) == 1 { // no label would repeat, and any row could pass for labels
			return nil, nil, nil
		}
		below = append(make([]string, len(fixed)), below...) // the spanning cells left no gaps
	}
	count := map[string]int{}
	for _, cell := range below {
		count[cell]++
	}
	several := slices.ContainsFunc(metrics, func(i int) bool { return upper.Cells[i] != upper.Cells[metrics[0]] })
	for i, cell := range below {
		c := parseHeader(cell)
		_, spanned := fixed[i]
		switch {
		case cell == "":
		case spanned:
			return nil, nil, nil
		case namedBelow && (c.field != unknown && !c.field.isPerRun() || several && count[cell] == 1):
			fixed[i] = c
		default:
			places = append(places, i)
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(fixed)), func(c column) bool { return c.field.isText() }) {
		return nil, nil, nil
	}

	columns := make([]column, max(len(below), len(upper.Cells)))
	for i := range columns {
		columns[i] = column{run: everyRun}
	}
	for i, c := range fixed {
		columns[i] = c
	}
	labels, ok := deal(upper.Cells, below, metrics, places, columns, namedBelow)
	switch {
	case ok:
		return columns, labels, nil
	case namedBelow && slices.ContainsFunc(metrics, func(i int) bool { return parseHeader(upper.Cells[i]).field.isRegion() }):
		return nil, nil, grid.Errorf(file, lower.Line,
			"the run labels do not line up with the metrics in the row above; put each metric over its own column")
	}
	return nil, nil, nil
}

// deal fills the columns at places, where the labels stand, with the metrics.
func deal(upper, below []string, metrics, places []int, columns []column, namedBelow bool) (labels []string, ok bool) {
	if len(places) == 0 || len(places)%len(metrics) != 0 {
		return nil, false
	}
	runs := len(places) / len(metrics)
	seen := map[string]int{}
	for n, i := range places {
		metric, label := metrics[n/runs], below[i]
		c := parseHeader(upper[metric])
		c.header += " " + label
		c.label, c.run = label, n%runs
		switch {
		case runs > 1 && n < runs:
			labels = append(labels, label)
		case runs > 1 && !strings.EqualFold(label, labels[c.run]):
			return nil, false
		case runs == 1:
			// Each column has its metric over it, perhaps with the whole row shifted.
			if i-metric != places[0]-metrics[0] {
				return nil, false
			}
			if _, ok := seen[label]; !ok {
				seen[label], labels = len(labels), append(labels, label)
			}
			c.run = seen[label]
		}
		columns[i] = c
	}
	// Where the names stand above, only repetition or the lack of a figure tells
	// labels from a row of data.
	if !namedBelow && (len(metrics) > 1 && len(labels) == len(places) || (runs == 1 || len(metrics) == 1) && slices.ContainsFunc(labels, isNumeric)) {
		return nil, false
	}
	return labels, true
}
