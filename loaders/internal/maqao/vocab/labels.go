package vocab

import (
	"iter"
	"strings"

	"github.com/perfql/perfql/schema"
)

// runLabels returns the labels of the runs that columns hold, without those that
// are no run's. An unknown header such as "Coverage Delta run_0 (%)" parses as
// the coverage of a run "Delta run_0". It gives itself away by ending in a label
// that more columns carry. Labels are compared without regard to case.
func runLabels(columns []column, described []*schema.Run) []string {
	var candidates []string
	columnCount := map[string]int{}
	for _, c := range columns {
		if !c.field.isPerRun() {
			continue
		}
		key := strings.ToLower(c.label)
		if key != "" && columnCount[key] == 0 {
			candidates = append(candidates, c.label)
		}
		columnCount[key]++
	}

	// The descriptions give the runs' order and spelling, whatever the columns' order.
	var labels []string
	isDescribed := map[string]bool{}
	for _, run := range described {
		key := strings.ToLower(run.Label)
		isDescribed[key] = true
		if columnCount[key] > 0 {
			labels = append(labels, run.Label)
		}
	}

	isRun := func(key string) bool {
		for tail := range tails(key) {
			if columnCount[tail] > columnCount[key] || isDescribed[tail] {
				return false
			}
		}
		return columnCount[key] > columnCount[""]
	}
	for _, label := range candidates {
		key := strings.ToLower(label)
		if !isDescribed[key] && isRun(key) {
			labels = append(labels, label)
		}
	}
	return labels
}

// tails yields what follows each space in text, the longest first.
func tails(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(text) {
			if text[i] == ' ' && !yield(text[i+1:]) {
				return
			}
		}
	}
}

// assignRuns gives each column the position of its label, whether its header is known or not.
// A column whose label is not among labels becomes unknown.
func assignRuns(columns []column, labels []string) {
	position := map[string]int{}
	for i, label := range labels {
		position[strings.ToLower(label)] = i
	}
	isLabel := func(text string) bool {
		_, ok := position[strings.ToLower(text)]
		return ok
	}
	for i := range columns {
		c := &columns[i]
		if c.label != "" && !isLabel(c.label) {
			c.field = unknown
			c.label = ""
			c.key = c.header
		}
		if c.field == unknown && len(labels) > 0 {
			c.setLabel(labelWithin(c.header, isLabel))
		}
		if c.label != "" {
			c.run = position[strings.ToLower(c.label)]
		}
	}
}

// labelWithin returns the label that an unknown header starts or ends with, or "".
func labelWithin(header string, isLabel func(string) bool) string {
	name, _ := cutUnit(header)
	end := strings.Index(name, ") ")
	if end > 0 && name[0] == '(' && isLabel(name[1:end]) {
		return name[1:end]
	}
	for tail := range tails(name) {
		if isLabel(tail) {
			return tail
		}
	}
	return ""
}
