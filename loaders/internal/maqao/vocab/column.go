package vocab

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// everyRun is the run of a column that holds for all of them.
const everyRun = -1

// A column is what one header says.
type column struct {
	header string // as printed
	key    string // the header less the run's label, which is the column's name in extra
	field  field
	unit   string
	label  string // of the run
	median bool   // the column holds the median of a stability experiment's repeats
	run    int    // the position of the label, or everyRun
}

var (
	unitSuffix = regexp.MustCompile(`(?i) ?[(\[](%|% app\. time|s|sec|ms|us|µs|ns|min|h)[)\]]$`)
	statistic  = regexp.MustCompile(`(?i)^(min|avg|med|max) \((.*)\)$`)
)

// parseHeader splits a header into its term, run label and unit. The label may
// stand in the middle, "Coverage run_0 (%)", or in front, "(run_0) Efficiency".
// A known term with another unit is an unknown field, so milliseconds never pass for seconds.
func parseHeader(header string) column {
	exact, ok := headers[header]
	if ok {
		return column{header: header, key: header, field: exact.field, run: everyRun}
	}
	name := singleSpaced(header)
	c := column{header: name, key: name, run: everyRun}
	if strings.HasSuffix(name, ")") || strings.HasSuffix(name, "]") {
		name, c.unit = cutUnit(name)
		match := statistic.FindStringSubmatch(name)
		if match != nil {
			// Of the statistics on a stability page, only the median stands for the run.
			if !strings.EqualFold(match[1], "med") {
				return c
			}
			c.median = true
			name = match[2]
		}
	}
	t, label := findTerm(name)
	if c.unit == "" || c.unit == t.unit {
		c.field = t.field
		c.setLabel(label)
	}
	return c
}

// singleSpaced trims a text, and makes one space of each gap in it. Most texts need no copy for that.
func singleSpaced(text string) string {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		isPlain := ' ' < text[i] && text[i] < utf8.RuneSelf || text[i] == ' ' && text[i+1] != ' '
		if !isPlain {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// cutUnit returns a header without its unit, and the unit as the vocabulary spells it.
func cutUnit(header string) (name, unit string) {
	match := unitSuffix.FindStringSubmatch(header)
	if match == nil {
		return header, ""
	}
	unit = strings.ToLower(match[1])
	switch unit {
	case "% app. time":
		unit = "%"
	case "sec":
		unit = "s"
	}
	return strings.TrimSuffix(header, match[0]), unit
}

// findTerm returns the longest term in a name, and the rest of the name as a run's label.
func findTerm(name string) (t term, label string) {
	t, ok := headers[strings.ToLower(name)]
	if ok {
		return t, ""
	}
	labelEnd := strings.LastIndex(name, ") ")
	if labelEnd > 0 && name[0] == '(' {
		t = headers[strings.ToLower(name[labelEnd+len(") "):])]
		if t.field.isPerRun() {
			return t, name[1:labelEnd]
		}
	}
	const longestTerm = 40
	for end := min(len(name)-1, longestTerm); end > 0; end-- {
		if name[end] != ' ' {
			continue
		}
		t = headers[strings.ToLower(name[:end])]
		if t.field.isPerRun() {
			return t, name[end+1:]
		}
	}
	return term{}, ""
}

// setLabel gives the column a label, and takes the label out of its key.
func (c *column) setLabel(label string) {
	c.label = label
	if label == "" {
		return
	}
	rest, inFront := strings.CutPrefix(c.header, "("+label+") ")
	if inFront {
		c.key = rest
		return
	}
	start := strings.LastIndex(c.header, " "+label)
	if start > 0 {
		c.key = c.header[:start] + c.header[start+len(" ")+len(label):]
	}
}

// distinguishKeys makes the keys of each run's columns differ, as those of a map must.
func distinguishKeys(columns []column) {
	type keyInRun struct {
		key string
		run int
	}
	used := map[keyInRun]bool{}
	usedInAnyRun := map[string]bool{}
	isUsed := func(c *column) bool {
		if c.run == everyRun {
			return usedInAnyRun[c.key]
		}
		return used[keyInRun{c.key, c.run}] || used[keyInRun{c.key, everyRun}]
	}
	for i := range columns {
		c := &columns[i]
		for c.key == "" || isUsed(c) {
			c.key = strings.TrimSpace(fmt.Sprintf("%s (column %d)", c.key, i+1))
		}
		used[keyInRun{c.key, c.run}] = true
		usedInAnyRun[c.key] = true
	}
}
