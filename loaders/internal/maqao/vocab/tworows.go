package vocab

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// twoRows is a header with metrics above and run labels below, while it is being read.
type twoRows struct {
	upper, lower []string

	metrics     []int          // the places of the metrics in the upper row
	labelPlaces []int          // the places of the labels in the lower row
	fixed       map[int]column // the columns that hold for all runs, by place
	namedBelow  bool           // the headers of the fixed columns stand in the lower row
}

// twoRowHeader reads a header with metrics above and run labels below. It
// returns no columns if the two rows are not that.
//
// Spans do not survive pasting, and a page can even say colspan="0", so the
// labels are given to the metrics in order: N labels each, for N runs.
func twoRowHeader(file string, upper, lower grid.Row) ([]column, []string, error) {
	h := twoRows{upper: upper.Cells, lower: lower.Cells, fixed: map[int]column{}}
	isHeader := h.readUpper() && h.readLower()
	if !isHeader {
		return nil, nil, nil
	}
	columns, labels := h.matchLabels()
	if columns == nil && h.namedBelow && h.hasRegionMetric() {
		return nil, nil, grid.Errorf(file, lower.Line,
			"the run labels do not line up with the metrics in the row above; put each metric over its own column")
	}
	return columns, labels, nil
}

// readUpper finds the metrics, and reports whether the row can be the upper one.
func (h *twoRows) readUpper() bool {
	hasKnownMetric := false
	for i, cell := range h.upper {
		c := parseHeader(cell)
		switch {
		case cell == "":
		case c.field.isText() && !c.field.isPerRun():
			h.fixed[i] = c // It spans both rows.
		case c.label != "" && c.field != fVagueTime:
			return false // A header with its own label needs no second row.
		default:
			h.metrics = append(h.metrics, i)
			hasKnownMetric = hasKnownMetric || c.field.isPerRun()
		}
	}
	h.namedBelow = len(h.fixed) == 0
	return hasKnownMetric
}

// readLower finds the labels, and reports whether the row can be the lower one.
func (h *twoRows) readLower() bool {
	if !h.namedBelow && len(h.lower) > 0 && h.lower[0] != "" {
		if len(h.metrics) == 1 {
			return false // No label would repeat, so any row could pass for labels.
		}
		// In a paste, the cells that span both rows leave no gaps in the lower one.
		h.lower = append(make([]string, len(h.fixed)), h.lower...)
	}
	count := map[string]int{}
	for _, cell := range h.lower {
		count[cell]++
	}
	severalMetrics := slices.ContainsFunc(h.metrics, func(i int) bool { return h.upper[i] != h.upper[h.metrics[0]] })
	for i, cell := range h.lower {
		if cell == "" {
			continue
		}
		_, spanned := h.fixed[i]
		if spanned {
			return false
		}
		// A label recurs under each metric, so a cell that stands only once is a header.
		c := parseHeader(cell)
		isHeader := c.field != unknown && !c.field.isPerRun() || severalMetrics && count[cell] == 1
		if h.namedBelow && isHeader {
			h.fixed[i] = c
		} else {
			h.labelPlaces = append(h.labelPlaces, i)
		}
	}
	for _, c := range h.fixed {
		if c.field.isText() {
			return true
		}
	}
	return false
}

func (h *twoRows) hasRegionMetric() bool {
	return slices.ContainsFunc(h.metrics, func(i int) bool { return parseHeader(h.upper[i]).field.isRegion() })
}

// matchLabels gives each label its metric. It returns no columns if they do not line up.
func (h *twoRows) matchLabels() (columns []column, labels []string) {
	if len(h.labelPlaces) == 0 || len(h.labelPlaces)%len(h.metrics) != 0 {
		return nil, nil
	}
	columns = slices.Repeat([]column{{run: everyRun}}, max(len(h.lower), len(h.upper)))
	for i, c := range h.fixed {
		columns[i] = c
	}
	perMetric := len(h.labelPlaces) / len(h.metrics)
	runOf := map[string]int{}
	for n, place := range h.labelPlaces {
		metric := h.metrics[n/perMetric]
		label := h.lower[place]
		run := n % perMetric
		switch {
		case perMetric == 1:
			// Each column has its own metric over it, perhaps with the whole row shifted.
			if place-metric != h.labelPlaces[0]-h.metrics[0] {
				return nil, nil
			}
			_, seen := runOf[label]
			if !seen {
				runOf[label] = len(labels)
				labels = append(labels, label)
			}
			run = runOf[label]
		case n < perMetric:
			labels = append(labels, label)
		case !strings.EqualFold(label, labels[run]):
			return nil, nil
		}
		c := parseHeader(h.upper[metric])
		c.header += " " + label
		c.label = label
		c.run = run
		columns[place] = c
	}
	if !h.namedBelow && h.lowerMayBeData(labels, perMetric) {
		return nil, nil
	}
	return columns, labels
}

// lowerMayBeData reports whether the supposed labels may be the first row of data. Where the names
// stand above, only repetition or the lack of a figure tells the two apart.
func (h *twoRows) lowerMayBeData(labels []string, perMetric int) bool {
	if len(h.metrics) > 1 && len(labels) == len(h.labelPlaces) {
		return true
	}
	return (perMetric == 1 || len(h.metrics) == 1) && slices.ContainsFunc(labels, isNumeric)
}
