package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/cmd/internal/diagnosis"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// run is one run that is diagnosed: its line in a list, and its view.
type run struct {
	ID  string
	App *app
	// HasView and HasDetails are false where the page has no room.
	HasView, HasDetails bool
	Details             *details
	Flame               *flame

	diagnosis engine.Diagnosis
	// checks has what the query audit finds in the run's report.
	checks []string
}

func (r *run) key() key { return key{r.diagnosis.Report, r.diagnosis.Run} }

// IsLead reports whether the run stands for its application.
func (r *run) IsLead() bool { return r.App.Lead() == r }

// ShowsScaling reports whether the run's view has the application's scaling. Many runs would repeat it too often.
func (r *run) ShowsScaling() bool {
	const fewRuns = 6
	return r.IsLead() || len(r.App.Runs) <= fewRuns
}

// Report returns the name of the run's report.
func (r *run) Report() string { return r.diagnosis.Report }

// Name tells the run from the others of its application.
func (r *run) Name() string { return diagnosis.RunName(r.diagnosis) }

// Size gives the workers and the wall time.
func (r *run) Size() string { return diagnosis.RunSize(r.diagnosis) }

// Doubts returns the reasons not to trust the run, the worst first.
func (r *run) Doubts() []string {
	var doubts []string
	for _, doubt := range r.diagnosis.Doubts {
		doubts = append(doubts, doubt.Doubt)
	}
	return append(doubts, r.checks...)
}

// DoubtCount is for a line in a list. It is empty if there is no doubt.
func (r *run) DoubtCount() string {
	if n := len(r.Doubts()); n > 0 {
		return render.Count(n, "doubt")
	}
	return ""
}

// Failures returns the first of the inputs that failed. Nothing tells which application they were of.
func (r *run) Failures() []string {
	const most = 3
	failures := r.App.page.Failures
	if len(failures) <= most {
		return failures
	}
	return append(slices.Clone(failures[:most]), fmt.Sprintf("and %d more", len(failures)-most))
}

// finding is a cost, in words.
type finding struct {
	Target                         name
	Location                       string
	Size, Evidence, Remedy, Saving string
	// Gain is the saving as a share of the wall time. It is empty if that is unknown.
	Gain string
}

func findingOf(cost engine.Cost) finding {
	f := finding{
		Target: newName(cost.Target, ""), Size: diagnosis.CostSize(cost), Remedy: diagnosis.Remedy(cost.Remedy),
		Saving: diagnosis.Gain(cost.GainS, cost.GainPct), Gain: diagnosis.Percent(cost.GainPct),
	}
	isOwnCode := cost.Function != nil && cost.ShortName != nil && strings.Contains(cost.Target, *cost.ShortName)
	if isOwnCode {
		f.Target = newName(cost.Target, *cost.Function)
	}
	if cost.Location != nil {
		f.Location = *cost.Location
	}
	if cost.Evidence != nil {
		f.Evidence = *cost.Evidence
	}
	return f
}

// Best returns the cost with most to gain or, if no gain is known, the largest. It is nil if there is none.
func (r *run) Best() *finding {
	switch d := r.diagnosis; {
	case d.MostToGain != nil:
		return new(findingOf(*d.MostToGain))
	case len(d.Costs) > 0:
		return new(findingOf(d.Costs[0]))
	}
	return nil
}

// Costs returns the largest costs, and the one with most to gain if that is not among them.
func (r *run) Costs() []finding {
	var costs []finding
	for _, cost := range r.diagnosis.Costs {
		costs = append(costs, findingOf(cost))
	}
	if best := r.Best(); best != nil && !slices.Contains(costs, *best) {
		costs = append(costs, *best)
	}
	return costs
}

// MoreCosts counts the smaller costs that Costs leaves out.
func (r *run) MoreCosts() int {
	return len(r.diagnosis.Costs) + r.diagnosis.MoreCosts - len(r.Costs())
}

// part is one use of a run's time.
type part struct {
	// Kind is as in the query budget, and chooses the colour.
	Kind, Meaning, Amount string
	Width                 string
}

// partMeanings has the parts of a budget in words, in their order.
var partMeanings = []part{
	{Kind: "program", Meaning: "The program"},
	{Kind: "math-library", Meaning: "Math libraries"},
	{Kind: "mpi", Meaning: "MPI"},
	{Kind: "sync", Meaning: "Waiting threads"},
	{Kind: "atomics", Meaning: "Atomic updates"},
	{Kind: "system", Meaning: "System"},
	{Kind: "idle", Meaning: "Idle workers"},
	{Kind: "unsampled", Meaning: "Not sampled"},
	{Kind: "unknown", Meaning: "Unknown"},
	{Kind: "not listed", Meaning: "Not listed"},
}

// Budget returns the parts of the wall time, or of the profile.
func (r *run) Budget() []part {
	var parts []part
	for _, p := range partMeanings {
		at := slices.IndexFunc(r.diagnosis.Budget, func(b engine.BudgetPart) bool { return b.Part == p.Kind })
		if at < 0 || !(r.diagnosis.Budget[at].SharePct > 0) {
			continue
		}
		p.Amount = diagnosis.PartSize(r.diagnosis.Budget[at])
		p.Width = fmt.Sprintf("%.2f", r.diagnosis.Budget[at].SharePct)
		parts = append(parts, p)
	}
	return parts
}

// HasSharesOnly reports whether the budget is of the profile, since the wall time cannot be divided.
func (r *run) HasSharesOnly() bool {
	return len(r.diagnosis.Budget) > 0 && r.diagnosis.Budget[0].TimeS == nil
}

// legendOf returns the parts that any of the runs has, without amounts.
func legendOf(runs []*run) []part {
	used := map[string]bool{}
	for _, r := range runs {
		for _, p := range r.Budget() {
			used[p.Kind] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(partMeanings), func(p part) bool { return !used[p.Kind] })
}
