package difference

import (
	"cmp"
	"math"
	"strings"

	"github.com/perfql/perfql/engine"
)

// mostOutlinedInlinings is more than a terminal gets, since a page has room.
const mostOutlinedInlinings = 10

// Outline is the answer in parts, for a writer that has a layout of its own. Its text is not escaped.
type Outline struct {
	Verdict  string
	Warnings []string
	// Pairs has the worst first.
	Pairs []Pair
	Setup List
}

// List is a sentence, and the entries that it leads into.
type List struct {
	Lead    string
	Entries []string
}

// Pair is the answer on one pair of runs.
type Pair struct {
	Run engine.Change
	// Verdict has no cause, and Summary has the first.
	Verdict, Summary string
	// Groups has the causes, and then the code that moved the other way.
	Groups []Group
	// Account says how much of the run's change they cover.
	Account string
	Inlined []string
	// Compared and Setup are empty for a run that only one report has.
	Compared *engine.Pair
	Setup    List
}

// Group is code that changed, with a sentence before it that may be empty.
type Group struct {
	Lead  string
	Lines []Line
}

// Line is a cause, or a loop or region of the cause before it.
type Line struct {
	Change engine.Change
	IsPart bool
	// Mark follows the label of code that mostly waits.
	Label, Mark, OldToNew, Delta string
}

// NewOutline words a comparison.
func NewOutline(c *engine.Comparison) Outline {
	pairs := c.Explain(math.MaxInt32)
	o := Outline{Verdict: tally(pairs), Setup: setupList(c)}
	if len(pairs) == 1 {
		o.Verdict = withArrows(verdict(pairs[0].Run))
	}
	warnings, _ := c.SplitNotes()
	for _, warning := range warnings {
		o.Warnings = append(o.Warnings, Caution(warning))
	}
	compared := map[string]*engine.Pair{}
	for i, pair := range c.Compared {
		compared[pair.Runs] = &c.Compared[i]
	}
	for _, e := range pairs {
		o.Pairs = append(o.Pairs, outlinePair(e, compared[e.Run.Runs]))
	}
	return o
}

func outlinePair(e engine.Explanation, compared *engine.Pair) Pair {
	p := Pair{Run: e.Run, Verdict: withArrows(verdict(e.Run)), Summary: withArrows(verdictWithCause(e))}
	if compared == nil || e.Run.Status == "added" || e.Run.Status == "removed" {
		return p
	}
	p.Compared = compared
	p.Setup = setupList(&engine.Comparison{Setup: compared.Setup})
	p.Account = account(e)
	p.Inlined = inlinings(e, mostOutlinedInlinings)
	if len(e.Causes) > 0 {
		p.Groups = append(p.Groups, Group{Lead: introduction(e), Lines: linesOf(e.Causes)})
	}
	if len(e.Against) > 0 {
		p.Groups = append(p.Groups, Group{Lead: otherWay, Lines: linesOf(e.Against)})
	}
	return p
}

func linesOf(causes []engine.Cause) (lines []Line) {
	add := func(r role, c engine.Change) {
		lines = append(lines, Line{
			Change: c, IsPart: r == part, Label: cmp.Or(c.Label, c.Name), Mark: waitingMark(block{role: r, change: c}),
			OldToNew: withArrows(bothSides(c)), Delta: delta(c),
		})
	}
	for _, c := range causes {
		add(cause, c.Change)
		for _, p := range c.Parts {
			add(part, p)
		}
	}
	return lines
}

func setupList(c *engine.Comparison) List {
	doc := setup(c, true)
	l := List{Lead: doc[0].text}
	for _, b := range doc[1:] {
		l.Entries = append(l.Entries, b.text)
	}
	return l
}

// withArrows draws each arrow as one character, since a browser would end a line in the middle of two.
func withArrows(text string) string {
	return strings.NewReplacer(" -> ", " → ", unbroken+"->"+unbroken, unbroken+"→"+unbroken).Replace(text)
}

// PValue returns a change's p-value as a table has it, or "" if there is none.
func PValue(c engine.Change) string {
	if !c.P.Valid {
		return ""
	}
	return pCell(c).String
}

// NotShown counts rows that a table leaves out, all of which are smaller than those that it has.
// It returns "" for none.
func NotShown(rows []engine.Change, hint string) string {
	a := answer{rest: rows, rows: 1, smallest: math.Inf(1)}
	return a.leftOut(hint)
}
