package difference

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/schema"
)

// unbroken joins words that a line must not end between. It is the no-break space.
const unbroken = "\u00a0"

const shareUnit = "%"

// otherWay leads into the code that moved against the run.
const otherWay = "The other way:"

// outcomes word each status of a run, in the order in which several pairs are counted.
var outcomes = []struct{ status, words string }{
	{"slower", "slower"},
	{"more", "costlier"},
	{"faster", "faster"},
	{"less", "cheaper"},
	{"noise", "the same within noise"},
	{"same", "the same"},
	{"unknown", "not comparable"},
	{"added", "only in the new report"},
	{"removed", "only in the old report"},
}

// verdict says in one line what became of a run.
func verdict(run engine.Change) string {
	outcome := run.Status
	for _, o := range outcomes {
		if o.status == run.Status {
			outcome = o.words
		}
	}
	start := capital(outcome) + ": " + run.Name + ", "
	switch run.Status {
	case "unknown":
		return "No verdict on " + run.Name + ", since a wall time is missing"
	case "added", "removed":
		if !run.Old.Valid && !run.New.Valid {
			return strings.TrimSuffix(start, ", ")
		}
		return start + amount(run.Old.Float64+run.New.Float64, run.Unit)
	}
	var remarks []string
	if percent, known := run.Percent(); known && run.Status != "same" {
		remarks = append(remarks, signed(percent, 1)+"%")
	}
	if max(run.OldRepeats, run.NewRepeats) > 1 && !strings.Contains(run.Name, " repeats)") {
		remarks = append(remarks, fmt.Sprintf("%d and %d repeats", run.OldRepeats, run.NewRepeats))
	}
	if run.P.Valid {
		remarks = append(remarks, pValue(run.P.Float64))
	}
	if len(remarks) == 0 {
		return start + oldToNew(run)
	}
	return start + oldToNew(run) + " (" + strings.Join(remarks, ", ") + ")"
}

// verdictWithCause is the line of one pair among several.
func verdictWithCause(pair engine.Explanation) string {
	line := verdict(pair.Run)
	if pair.Run.Moved() && pair.Comparable && len(pair.Causes) > 0 {
		first := pair.Causes[0]
		line += fmt.Sprintf("; %s %s", first.Label, delta(first.Change))
	}
	return line
}

// GateOutcome says in a sentence whether the gate has passed.
func GateOutcome(passed bool) string {
	if passed {
		return "The gate passes."
	}
	return "The gate fails."
}

// Caution words a note that puts a whole comparison in doubt.
func Caution(warning string) string { return "Take care: " + warning + "." }

func pValue(p float64) string {
	if p < 0.001 {
		return "p" + unbroken + "<" + unbroken + "0.001"
	}
	return "p" + unbroken + "=" + unbroken + strconv.FormatFloat(p, 'f', 3, 64)
}

// tally is the verdict on several pairs of runs.
func tally(pairs []engine.Explanation) string {
	statuses := map[string]int{}
	for _, pair := range pairs {
		statuses[pair.Run.Status]++
	}
	var counts []string
	for _, o := range outcomes {
		if statuses[o.status] > 0 {
			counts = append(counts, fmt.Sprint(statuses[o.status], " ", o.words))
		}
	}
	return fmt.Sprintf("Of %d configurations: %s", len(pairs), strings.Join(counts, ", "))
}

// introduction says what the causes are, where they are not simply the reasons for the verdict.
func introduction(e engine.Explanation) string {
	switch {
	case len(e.Causes) == 0:
		return ""
	case e.Causes[0].Unit == shareUnit:
		return "The largest changes, in shares of each run:"
	case !e.Comparable:
		return "The largest changes:"
	case !e.Run.Moved():
		return "Yet some code moved:"
	}
	return ""
}

// account says how much of the run's change the causes cover.
func account(e engine.Explanation) string {
	hasCauses := len(e.Causes)+len(e.Against) > 0
	switch {
	case e.Kind == "":
		return "The reports have no kind of code in common to compare."
	case !hasCauses && e.Comparable && e.Run.Moved():
		return fmt.Sprintf("No %s moved enough beyond noise to explain the run's %s.", e.Kind, delta(e.Run))
	case !hasCauses:
		return fmt.Sprintf("No %s moved both beyond noise and by 1%% of the whole.", e.Kind)
	case !e.Run.Moved():
		return ""
	case !e.Comparable:
		return "These are not measured as the run is, so they do not tell how much of its change they explain."
	}
	run := delta(e.Run)
	waiting := difference(e.Waiting, e.Run.Unit)
	isWork := func(c engine.Cause) bool { return !c.IsWaiting() }
	hasWork := slices.ContainsFunc(slices.Concat(e.Causes, e.Against), isWork)
	switch {
	case !hasWork:
		return fmt.Sprintf("This is %s in MPI or a threading runtime, against the run's %s. "+
			"That is often waiting, whose cause lies elsewhere.", waiting, run)
	case e.Waiting != 0:
		return fmt.Sprintf("Against the run's %s, the work here comes to %s, and MPI or waiting to %s; "+
			"they may overlap.", run, difference(e.Work, e.Run.Unit), waiting)
	}
	sum := "Together these come to " + difference(e.Work, e.Run.Unit)
	switch share := e.Work / e.Run.Delta(); {
	case share <= 0:
		return fmt.Sprintf("%s, which leaves the run's %s unexplained.", sum, run)
	case share < 0.9:
		rest := difference(e.Run.Delta()-e.Work, e.Run.Unit)
		return fmt.Sprintf("%s of the run's %s, and leave about %s unexplained.", sum, run, rest)
	case share <= 1.1:
		return fmt.Sprintf("%s, about all of the run's %s.", sum, run)
	}
	return fmt.Sprintf("%s, more than the run's %s: threads overlap, or other changes offset them.", sum, run)
}

// inlinings has a sentence on each of so many functions that others are inlined into, and counts the rest.
func inlinings(e engine.Explanation, most int) (sentences []string) {
	for _, host := range e.Inlined[:min(len(e.Inlined), most)] {
		sentences = append(sentences, fmt.Sprintf("Compared together: %s, %s.", host.Label, oldToNew(host)))
	}
	if more := len(e.Inlined) - most; more > 0 {
		sentences = append(sentences, "Code is also inlined into "+render.Count(more, "other function")+".")
	}
	return sentences
}

// otherFacts stands for lines of the set-up, by their names.
func otherFacts(lines []string) string {
	var names []string
	for _, line := range lines {
		name, _, _ := strings.Cut(line, ":")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf("and %d more: %s", len(lines), strings.Join(names, ", "))
}

// mostDecimals reaches a nanosecond.
const mostDecimals = 9

// decimalsFor returns how many decimals show so many digits of a value.
func decimalsFor(value float64, digits int) int {
	if value == 0 {
		return 0
	}
	before := int(math.Floor(math.Log10(math.Abs(value)))) + 1
	return min(max(digits-before, 0), mostDecimals)
}

// fixed writes a number without an exponent, and a zero without a sign.
func fixed(value float64, decimals int) string {
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func signed(value float64, decimals int) string {
	text := fixed(value, decimals)
	if value > 0 {
		return "+" + text
	}
	return text
}

// number has three digits, and all before the point. Those of a large count are grouped.
func number(value float64, unit string) string {
	if unit == schema.Seconds || unit == shareUnit || value != math.Trunc(value) && math.Abs(value) < 100 {
		return fixed(value, decimalsFor(value, 3))
	}
	text := fixed(value, 0)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func amount(value float64, unit string) string {
	if unit == shareUnit {
		return number(value, unit) + unit
	}
	return number(value, unit) + unbroken + unit
}

func difference(value float64, unit string) string {
	text := amount(value, unit)
	if unit == shareUnit {
		text = number(value, unit) + unbroken + "points"
	}
	if value > 0 {
		return "+" + text
	}
	return text
}

func delta(c engine.Change) string { return difference(c.Delta(), c.Unit) }

// oldToNew gives both sides of a change. A side that never sampled the code has none.
func oldToNew(c engine.Change) string {
	const arrow = unbroken + "->" + unbroken
	switch {
	case !c.Old.Valid:
		return "none" + arrow + amount(c.New.Float64, c.Unit)
	case !c.New.Valid:
		return amount(c.Old.Float64, c.Unit) + arrow + "none"
	case c.Unit == schema.Seconds || c.Unit == shareUnit:
		return amount(c.Old.Float64, c.Unit) + arrow + amount(c.New.Float64, c.Unit)
	}
	return number(c.Old.Float64, c.Unit) + " -> " + amount(c.New.Float64, c.Unit)
}

func list(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func withSpaces(text string) string { return strings.ReplaceAll(text, unbroken, " ") }
