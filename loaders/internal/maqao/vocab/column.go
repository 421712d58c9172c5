package vocab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// everyRun is the run of a column that holds for all of them.
const everyRun = -1

// column is one header, understood.
type column struct {
	header string // as printed
	key    string // the header less the run's label: its name in extra
	field  field
	unit   string
	label  string
	median bool
	run    int
}

var (
	unitSuffix = regexp.MustCompile(`(?i) ?[(\[](%|% app\. time|s|sec|ms|us|µs|ns|min|h)[)\]]$`)
	statistic  = regexp.MustCompile(`(?i)^(min|avg|med|max) \((.*)\)$`)
)

// parseHeader splits a header into its term, run label and unit. The label may
// stand in the middle, "Coverage run_0 (%)", or in front, "(run_0) Efficiency".
func parseHeader(header string) column {
	c := column{header: header, key: header, run: everyRun}
	if t, ok := headers[header]; ok {
		c.field = t.field
		return c
	}
	name := strings.Join(strings.Fields(header), " ")
	c.header, c.key = name, name
	if strings.HasSuffix(name, ")") || strings.HasSuffix(name, "]") {
		if m := unitSuffix.FindStringSubmatchIndex(name); m != nil {
			name, c.unit = name[:m[0]], strings.ToLower(name[m[2]:m[3]])
			c.unit = strings.Replace(strings.TrimSuffix(c.unit, " app. time"), "sec", "s", 1)
		}
		if m := statistic.FindStringSubmatch(name); m != nil {
			if c.median = strings.EqualFold(m[1], "med"); !c.median {
				return c
			}
			name = m[2]
		}
	}
	t, label := lookup(name)
	if c.unit == "" || c.unit == t.unit {
		c.field = t.field
		c.setLabel(label)
	}
	return c
}

func lookup(name string) (t term, label string) {
	if t, ok := headers[strings.ToLower(name)]; ok {
		return t, ""
	}
	if end := strings.LastIndex(name, ") "); end > 0 && name[0] == '(' {
		if t := headers[strings.ToLower(name[end+2:])]; t.field.isPerRun() {
			return t, name[1:end]
		}
	}
	const longestTerm = 40
	for end := min(len(name)-1, longestTerm); end > 0; end-- {
		if name[end] != ' ' {
			continue
		}
		if t := headers[strings.ToLower(name[:end])]; t.field.isPerRun() {
			return t, name[end+1:]
		}
	}
	return term{}, ""
}

func (c *column) setLabel(label string) {
	if c.label = label; label == "" {
		return
	}
	if rest, ok := strings.CutPrefix(c.header, "("+label+") "); ok {
		c.key = rest
	} else if i := strings.LastIndex(c.header, " "+label); i > 0 {
		c.key = c.header[:i] + c.header[i+1+len(label):]
	}
}

// runLabels returns the labels of the runs that columns hold, and disowns the
// columns whose label is no run's. An unknown header such as "Coverage Delta
// run_0 (%)" parses as the coverage of a run "Delta run_0"; it gives itself away
// by ending in a label that more columns carry.
func runLabels(columns []column, described []*schema.Run) []string {
	var labels []string
	count := map[string]int{}
	for _, c := range columns {
		if !c.field.isPerRun() {
			continue
		}
		key := strings.ToLower(c.label)
		if count[key]++; count[key] == 1 && key != "" {
			labels = append(labels, c.label)
		}
	}
	isDescribed := map[string]bool{}
	for _, d := range described {
		isDescribed[strings.ToLower(d.Label)] = true
	}
	labels = slices.DeleteFunc(labels, func(label string) bool {
		key := strings.ToLower(label)
		if isDescribed[key] {
			return false
		}
		for _, tail, more := strings.Cut(key, " "); more; _, tail, more = strings.Cut(tail, " ") {
			if count[tail] > count[key] || isDescribed[tail] {
				return true
			}
		}
		return count[""] >= count[key]
	})

	// The descriptions give the runs' order and spelling, whatever the columns' order.
	var ordered []string
	for _, d := range described {
		if count[strings.ToLower(d.Label)] > 0 {
			ordered = append(ordered, d.Label)
		}
	}
	for _, label := range labels {
		if !isDescribed[strings.ToLower(label)] {
			ordered = append(ordered, label)
		}
	}
	return ordered
}

// assignRuns gives each column the position of its label, known header or not.
func assignRuns(columns []column, labels []string) {
	position := map[string]int{}
	for i, label := range labels {
		position[strings.ToLower(label)] = i
	}
	for i := range columns {
		c := &columns[i]
		if _, ok := position[strings.ToLower(c.label)]; !ok && c.label != "" {
			c.field, c.label, c.key = unknown, "", c.header
		}
		if c.field == unknown && len(labels) > 0 {
			c.setLabel(labelWithin(c.header, position))
		}
		if c.label != "" {
			c.run = position[strings.ToLower(c.label)]
		}
	}
}

func labelWithin(header string, position map[string]int) string {
	name := unitSuffix.ReplaceAllString(header, "")
	if end := strings.Index(name, ") "); end > 0 && name[0] == '(' {
		if _, ok := position[strings.ToLower(name[1:end])]; ok {
			return name[1:end]
		}
	}
	for _, tail, more := strings.Cut(name, " "); more; _, tail, more = strings.Cut(tail, " ") {
		if _, ok := position[strings.ToLower(tail)]; ok {
			return tail
		}
	}
	return ""
}
