package page

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/secret"
)

// mostDetailedPairs have a flame graph and tables. Every pair has its verdict and its causes.
const mostDetailedPairs = 20

// RowLimit is what the user has said about the length of tables.
type RowLimit struct {
	// Rows counts only if IsChosen. Then 0 asks for all.
	IsChosen bool
	Rows     int
	// Hint is what the user types to get all rows.
	Hint string
}

// or returns the chosen number of rows, or else the usual one. It is 0 for all.
func (l RowLimit) or(usual int) int {
	if l.IsChosen {
		return max(l.Rows, 0)
	}
	return usual
}

// DiffOptions say what a page of changes has besides them.
type DiffOptions struct {
	// Gate is the gate's verdict, or nil.
	Gate  *engine.Verdict
	Limit RowLimit
}

// diffPage is the page of perfql diff. One pair of runs has a single view, and several have one each after their list.
type diffPage struct {
	difference.Outline
	Old, New string
	Gate     *engine.Verdict
	Views    []*pairView
}

// pairView is what changed between one pair of runs.
type pairView struct {
	difference.Pair
	ID     string
	Causes []causeGroup
	// HasDetails is false where the page has no room.
	HasDetails bool
	Flame      *flame
	// Repeats says which runs the flame graph is of, if there is a choice.
	Repeats string
	Tables  []changeTable
}

type causeGroup struct {
	Lead  string
	Lines []causeLine
}

// causeLine has a bar, whose width is in percent of the largest change among the causes.
type causeLine struct {
	difference.Line
	Name  name
	Trend string
	Width string
}

// Diff returns the page of a comparison of two reports in db.
func Diff(ctx context.Context, db *engine.DB, c *engine.Comparison, options DiffOptions) ([]byte, error) {
	page := &diffPage{Outline: difference.NewOutline(c), Old: c.Old, New: c.New, Gate: options.Gate}
	changes := map[string][]engine.Change{}
	for _, change := range c.Changes {
		changes[change.Runs] = append(changes[change.Runs], change)
	}
	b := &builder{ctx: ctx, db: db}
	for i, pair := range page.Pairs {
		view := &pairView{Pair: pair, ID: fmt.Sprint("pair-", i+1), Causes: causeGroups(pair.Groups)}
		view.HasDetails = pair.Compared != nil && (i < mostDetailedPairs || options.Limit.or(1) == 0)
		if view.HasDetails {
			view.Flame = b.flameOfChange(key{c.Old, pair.Compared.OldRun}, key{c.New, pair.Compared.NewRun},
				pair.Compared.Joined...)
			view.Repeats = medianRepeats(pair)
			view.Tables = changeTables(changes[pair.Run.Runs], options.Limit)
		}
		page.Views = append(page.Views, view)
	}
	if b.err != nil {
		return nil, b.err
	}
	return write(render.Visible("What changed from "+c.Old+" to "+c.New), "diff", page)
}

// Notice returns a page that has one sentence in place of a comparison.
func Notice(sentence string) ([]byte, error) { return write("What changed", "notice", sentence) }

func medianRepeats(pair difference.Pair) string {
	if max(pair.Run.OldRepeats, pair.Run.NewRepeats) < 2 {
		return ""
	}
	return fmt.Sprintf("The graph is of the median repeats: %s (old) and %s (new).",
		secret.Label(pair.Compared.OldRun), secret.Label(pair.Compared.NewRun))
}

func causeGroups(groups []difference.Group) (all []causeGroup) {
	// Regions are in seconds even where functions are not, so each unit has a scale of its own.
	largest := map[string]float64{}
	for _, group := range groups {
		for _, line := range group.Lines {
			largest[line.Change.Unit] = max(largest[line.Change.Unit], math.Abs(line.Change.Delta()))
		}
	}
	for _, group := range groups {
		shown := causeGroup{Lead: group.Lead}
		for _, line := range group.Lines {
			shown.Lines = append(shown.Lines, causeLine{
				Line: line, Name: codeName(line.Change.Kind, line.Label, line.Change.Name), Trend: trend(line.Change),
				Width: percentOf(math.Abs(line.Change.Delta()), largest[line.Change.Unit]),
			})
		}
		all = append(all, shown)
	}
	return all
}

// codeName gives only a function a whole name. That of a loop or region repeats its function's.
func codeName(kind, label, whole string) name {
	if kind != "function" {
		return newName(cmp.Or(label, whole), "")
	}
	return newName(label, whole)
}

// trend is the class that colours a change. It is empty for noise, and for a run that has no partner.
func trend(c engine.Change) string {
	isAlone := c.Kind == "run" && slices.Contains([]string{"added", "removed"}, c.Status)
	switch {
	case !c.Moved() || isAlone:
		return ""
	case c.Delta() > 0:
		return "worse"
	}
	return "better"
}

func percentOf(part, whole float64) string {
	if !(whole > 0) {
		return "0"
	}
	return fmt.Sprintf("%.1f", 100*part/whole)
}

// Trend is the class that colours the pair's verdict.
func (v *pairView) Trend() string { return trend(v.Run) }

// Only returns the view of the pair, if there is just one.
func (p *diffPage) Only() *pairView {
	if len(p.Views) != 1 {
		return nil
	}
	return p.Views[0]
}

// GateOutcome says whether the gate passes.
func (p *diffPage) GateOutcome() string { return difference.GateOutcome(p.Gate.Passed) }
