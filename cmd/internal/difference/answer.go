package difference

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// These limits keep the answer on one screen.
const (
	mostAnswerRows = 12
	mostPairs      = 8
	mostInlined    = 3
	mostSetupLines = 4
)

// answer is the top of a comparison, and what that leaves out.
type answer struct {
	blocks document
	// rest has the rows that the blocks do not show: runs, then changes by size, then noise.
	rest []engine.Change
	// rows counts the causes and parts shown, and smallest is the least of their changes.
	rows     int
	smallest float64
	shown    map[rowKey]bool
}

type rowKey struct {
	runs, kind, name string
	old, next        float64
}

func keyOf(c engine.Change) rowKey {
	return rowKey{c.Runs, c.Kind, c.Name, c.Old.Float64, c.New.Float64}
}

func newAnswer(c *engine.Comparison, o Options) *answer {
	mostRows := mostAnswerRows
	if o.Rows > 0 {
		mostRows = min(mostRows, o.Rows)
	}
	a := &answer{shown: map[rowKey]bool{}, smallest: math.Inf(1)}
	pairs := c.Explain(mostRows)
	if len(pairs) == 1 {
		a.blocks.add(headline, verdict(pairs[0].Run))
		a.shown[keyOf(pairs[0].Run)] = true
		a.addExplanation(pairs[0])
	} else {
		a.addPairs(pairs)
	}
	warnings, _ := c.SplitNotes()
	for _, warning := range warnings {
		a.blocks = slices.Insert(a.blocks, 1, block{role: prose, text: Caution(warning)})
	}
	a.rest = slices.DeleteFunc(slices.Clone(c.Changes), func(row engine.Change) bool { return a.shown[keyOf(row)] })
	slices.SortStableFunc(a.rest, func(x, y engine.Change) int {
		return cmp.Or(cmp.Compare(interest(y), interest(x)), cmp.Compare(size(y), size(x)))
	})
	return a
}

func interest(row engine.Change) int {
	switch {
	case row.Kind == "run":
		return 2
	case row.Moved():
		return 1
	}
	return 0
}

func size(row engine.Change) float64 { return math.Abs(row.Delta()) }

// addPairs gives each pair of runs a line, and explains the first that has something to explain.
func (a *answer) addPairs(pairs []engine.Explanation) {
	a.blocks.add(headline, tally(pairs))
	for _, pair := range pairs[:min(len(pairs), mostPairs)] {
		a.blocks.add(item, verdictWithCause(pair))
		a.shown[keyOf(pair.Run)] = true
	}
	if len(pairs) > mostPairs {
		a.blocks.add(item, fmt.Sprintf("and %d more", len(pairs)-mostPairs))
	}
	first := slices.IndexFunc(pairs, func(pair engine.Explanation) bool {
		return len(pair.Causes) > 0 || pair.Run.Moved() && pair.Kind != ""
	})
	if first >= 0 {
		a.blocks.addGap()
		a.blocks.add(prose, "In "+pairs[first].Run.Runs+" (REPORT:RUN chooses another pair):")
		a.addExplanation(pairs[first])
	}
}

func (a *answer) addExplanation(e engine.Explanation) {
	if a.blocks[len(a.blocks)-1].role == headline {
		a.blocks.addGap()
	}
	a.blocks.add(prose, introduction(e))
	a.addCauses(e.Causes)
	if len(e.Against) > 0 {
		a.blocks.add(prose, otherWay)
		a.addCauses(e.Against)
	}
	a.blocks.addGap()
	a.blocks.add(prose, account(e))
	for _, sentence := range inlinings(e, mostInlined) {
		a.blocks.add(prose, sentence)
	}
}

func (a *answer) addCauses(causes []engine.Cause) {
	for _, c := range causes {
		a.addRow(cause, c.Change)
		for _, p := range c.Parts {
			a.addRow(part, p)
		}
	}
}

func (a *answer) addRow(r role, row engine.Change) {
	a.blocks = append(a.blocks, block{role: r, text: cmp.Or(row.Label, row.Name), change: row})
	a.shown[keyOf(row)] = true
	a.rows++
	a.smallest = min(a.smallest, size(row))
}

// takeRest removes from the rest, and returns, as many rows as the answer leaves of a limit.
func (a *answer) takeRest(limit int) []engine.Change {
	n := min(len(a.rest), max(limit-a.rows, 0))
	taken := a.rest[:n]
	a.rest = a.rest[n:]
	return taken
}

// leftOut counts the rest. Changes that are not smaller than those shown are totals by
// category or module, offset each other within a function, or belong to other pairs.
func (a *answer) leftOut(hint string) string {
	var noise, smaller, others int
	for _, row := range a.rest {
		switch {
		case !row.Moved() && row.Status != "unknown":
			noise++
		case a.rows > 0 && row.Kind != "run" && size(row) <= a.smallest:
			smaller++
		default:
			others++
		}
	}
	var counts []string
	if noise > 0 {
		counts = append(counts, render.Count(noise, "row")+" within noise")
	}
	if smaller > 0 {
		counts = append(counts, render.Count(smaller, "smaller change"))
	}
	if others > 0 {
		counts = append(counts, render.Count(others, "other change"))
	}
	if len(counts) == 0 {
		return ""
	}
	return "Not shown: " + list(counts) + "; " + hint + "."
}

// setup says what differs in the set-up, and gives the notes. Unless it is whole, it keeps to a few lines.
func setup(c *engine.Comparison, isWhole bool) document {
	var doc document
	changed, unknown := c.SplitSetup()
	switch {
	case len(changed) > 0:
		doc.add(prose, "The set-up differs:")
	case len(unknown) > 0:
		doc.add(prose, "The set-up cannot be compared in full; no difference shows in the rest:")
	default:
		doc.add(prose, "The set-up is the same, as far as the reports tell.")
	}
	lines := slices.Concat(changed, unknown)
	if !isWhole && len(lines) > mostSetupLines+1 {
		lines = append(lines[:mostSetupLines:mostSetupLines], otherFacts(lines[mostSetupLines:]))
	}
	for _, line := range lines {
		doc = append(doc, block{role: item, text: line, isBrief: !isWhole})
	}
	_, notes := c.SplitNotes()
	for _, note := range notes {
		doc.add(item, "note: "+note)
	}
	return doc
}
