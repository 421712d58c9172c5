package engine

import (
	"context"

	"github.com/perfql/perfql/queries"
)

// runs returns a diagnosis for each run that is chosen, with its facts and its shares by role.
func (w *whyReader) runs(ctx context.Context) ([]Diagnosis, error) {
	script := w.script(whyQuery("runs"), nil)
	rows, err := readRows[struct {
		Diagnosis
		Roles []BudgetPart `json:"roles"`
	}](ctx, w, script)
	if err != nil {
		return nil, err
	}
	var all []Diagnosis
	for _, row := range rows {
		d := row.Diagnosis
		d.Budget = row.Roles
		all = append(all, d)
	}
	return all, w.db.Execute(ctx, script, func(r *Result) error {
		remark, err := r.Explain(ctx)
		if remark != "" {
			w.db.store.Notify(remark)
		}
		return err
	})
}

// addOverview fills in the doubts, budget and costs of each diagnosis.
func (w *whyReader) addOverview(ctx context.Context, all []Diagnosis) error {
	doubts, err := w.doubts(ctx)
	if err != nil {
		return err
	}
	budgets, err := w.budgets(ctx)
	if err != nil {
		return err
	}
	costs, err := w.costs(ctx)
	if err != nil {
		return err
	}
	for i := range all {
		d := &all[i]
		d.Doubts = orEmpty(doubts[d.key()])
		d.Costs = orEmpty(costs[d.key()])
		d.MostToGain = mostToGain(d.Costs)
		if budget, exists := budgets[d.key()]; exists {
			d.Budget = budget
		}
		d.Budget = orEmpty(d.Budget)
	}
	return nil
}

// orEmpty makes a list without items [] in JSON, where null means unknown.
func orEmpty[Item any](items []Item) []Item {
	if items == nil {
		return []Item{}
	}
	return items
}

func (w *whyReader) doubts(ctx context.Context) (map[runKey][]Doubt, error) {
	rows, err := readRows[struct {
		runKey
		Doubt
	}](ctx, w, w.script(queries.Canned("doubts"), nil))
	byRun := map[runKey][]Doubt{}
	for _, row := range rows {
		byRun[row.runKey] = append(byRun[row.runKey], row.Doubt)
	}
	return byRun, err
}

func (w *whyReader) budgets(ctx context.Context) (map[runKey][]BudgetPart, error) {
	rows, err := readRows[struct {
		runKey
		BudgetPart
		WallPct float64 `json:"wall_pct"`
	}](ctx, w, w.script(queries.Canned("budget"), nil))
	byRun := map[runKey][]BudgetPart{}
	for _, row := range rows {
		row.SharePct = row.WallPct
		byRun[row.runKey] = append(byRun[row.runKey], row.BudgetPart)
	}
	return byRun, err
}

func (w *whyReader) costs(ctx context.Context) (map[runKey][]Cost, error) {
	rows, err := readRows[struct {
		runKey
		Cost
	}](ctx, w, w.script(whyQuery("costs"), nil))
	byRun := map[runKey][]Cost{}
	for _, row := range rows {
		byRun[row.runKey] = append(byRun[row.runKey], row.Cost)
	}
	return byRun, err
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
