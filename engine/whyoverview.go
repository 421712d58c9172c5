package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/perfql/perfql/queries"
)

// runs reads and masks some queries. It returns a diagnosis for each run that is chosen, with its facts and its
// shares by role, and the mask for any query that is read later.
func (w *whyReader) runs(ctx context.Context, others ...*whyQuery) ([]Diagnosis, rowMask, error) {
	runs := &whyQuery{name: "why/runs"}
	labels := &whyQuery{name: "why/labels"}
	if err := w.read(ctx, append(others, runs, labels)...); err != nil {
		return nil, rowMask{}, err
	}
	mask := maskOf(labels)
	mask.apply(runs)
	mask.apply(others...)
	rows, err := decode[struct {
		Diagnosis
		Roles   []BudgetPart `json:"roles"`
		Version int          `json:"version"`
	}](runs)
	if err != nil {
		return nil, mask, err
	}
	var all []Diagnosis
	mayHaveOlder := len(rows) == 0
	for _, row := range rows {
		row.Budget = row.Roles
		all = append(all, row.Diagnosis)
		mayHaveOlder = mayHaveOlder || row.Version > 1
	}
	if mayHaveOlder {
		err = w.noteOlder(ctx)
	}
	if err == nil && len(all) == 0 {
		err = errors.New("there is no report to diagnose")
	}
	return all, mask, err
}

// overview returns the diagnoses with their doubts, budget and costs.
func (w *whyReader) overview(ctx context.Context) ([]Diagnosis, error) {
	ofCode, ofRest, err := w.costQueries(ctx)
	if err != nil {
		return nil, err
	}
	ofDoubts := &whyQuery{name: "doubts"}
	ofBudget := &whyQuery{name: "why/budget"}
	all, _, err := w.runs(ctx, ofCode, ofRest, ofDoubts, ofBudget)
	if err != nil {
		return nil, err
	}
	doubts, doubtsErr := byRun[Doubt](ofDoubts)
	budgets, budgetsErr := byRun[BudgetPart](ofBudget)
	costs, costsErr := byRun[Cost](ofCode, ofRest)
	for i := range all {
		d := &all[i]
		d.Doubts = orEmpty(doubts[d.key()])
		d.Costs = orEmpty(costs[d.key()])
		slices.SortStableFunc(d.Costs, func(a, b Cost) int {
			return cmp.Or(cmp.Compare(b.SharePct, a.SharePct), cmp.Compare(a.Target, b.Target))
		})
		d.MostToGain = mostToGain(d.Costs)
		if budget, exists := budgets[d.key()]; exists {
			d.Budget = budget
		}
		d.Budget = orEmpty(d.Budget)
	}
	return all, cmp.Or(doubtsErr, budgetsErr, costsErr)
}

// costQueries parts the kinds of cost into two queries that take about as long to plan.
// It leaves out those that are only for runs without functions, unless there is such a run.
func (w *whyReader) costQueries(ctx context.Context) (ofCode, ofRest *whyQuery, err error) {
	bareRuns, err := w.db.Strings(ctx, queries.Internal("why/bare"))
	if err != nil {
		return nil, nil, err
	}
	isNeeded := func(kind string) bool {
		return len(bareRuns) > 0 || !slices.Contains([]string{"loop", "region", "outside-regions"}, kind)
	}
	isCode := func(kind string) bool { return kind == "program" || kind == "loop" }
	ofCode = &whyQuery{name: "costs", keep: func(kind string) bool { return isNeeded(kind) && isCode(kind) }}
	ofRest = &whyQuery{name: "costs", keep: func(kind string) bool { return isNeeded(kind) && !isCode(kind) }}
	return ofCode, ofRest, nil
}

// byRun returns the rows of some queries for each run.
func byRun[Row any](from ...*whyQuery) (map[runKey][]Row, error) {
	keys, err := decode[runKey](from...)
	if err != nil {
		return nil, err
	}
	rows, err := decode[Row](from...)
	if err != nil {
		return nil, err
	}
	grouped := map[runKey][]Row{}
	for i, key := range keys {
		grouped[key] = append(grouped[key], rows[i])
	}
	return grouped, nil
}

// orEmpty makes a list without items [] in JSON, where null means unknown.
func orEmpty[Item any](items []Item) []Item {
	if items == nil {
		return []Item{}
	}
	return items
}

func mostToGain(costs []Cost) *Cost {
	var best *Cost
	for _, cost := range costs {
		if cost.GainS != nil && (best == nil || *cost.GainS > *best.GainS) {
			best = &cost
		}
	}
	return best
}
