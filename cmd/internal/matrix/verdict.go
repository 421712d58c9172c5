package matrix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/schema"
)

// verdict says which side is best and by how much, and what the figures rest on.
func verdict(m *engine.Matrix, names sideNames) []string {
	sentences := []string{"The reports give no time of the whole run, so no side is called the best."}
	if i := slices.IndexFunc(m.Rows, func(row engine.Row) bool { return row.Kind == kindRun }); i >= 0 {
		if ranking := newRanking(m.Rows[i], names); len(ranking.sides) > 0 {
			sentences = ranking.describe()
		}
	}
	if repeats := describeRepeats(m, names); repeats != "" {
		sentences = append(sentences, repeats)
	}
	return sentences
}

// ranking is the sides that have a figure for the run, from the least on.
type ranking struct {
	run     engine.Row
	names   sideNames
	sides   []int
	unknown []int
	figures []string // rounded, for each side
}

func newRanking(run engine.Row, names sideNames) ranking {
	r := ranking{run: run, names: names, figures: roundRows([]engine.Row{run})[0]}
	for side, cell := range run.Cells {
		if cell.Value.Valid {
			r.sides = append(r.sides, side)
		} else {
			r.unknown = append(r.unknown, side)
		}
	}
	slices.SortStableFunc(r.sides, func(a, b int) int { return cmp.Compare(r.value(a), r.value(b)) })
	return r
}

func (r ranking) value(side int) float64 { return r.run.Cells[side].Value.Float64 }

func (r ranking) amount(side int) string { return r.figures[side] + " " + render.Visible(r.run.Unit) }

func (r ranking) describe() []string {
	first := r.sides[0]
	if len(r.sides) == 1 {
		return []string{fmt.Sprintf("Only %s has a figure for the whole run (%s), so no side is called the best.",
			r.names.inSentence(first), r.amount(first))}
	}
	sentences := []string{r.compare()}
	if len(r.unknown) > 0 {
		unknown := r.names.list(r.unknown, 0)
		sentences = append(sentences, "Not ranked, for lack of a figure for the whole run: "+unknown+".")
	}
	return sentences
}

func (r ranking) compare() string {
	first := r.sides[0]
	last := r.sides[len(r.sides)-1]
	var best, others []int
	for _, side := range r.sides {
		if r.run.Cells[side].Best {
			best = append(best, side)
		} else {
			others = append(others, side)
		}
	}
	switch {
	case r.run.Status == statusSame:
		return "No side is best: each takes " + r.amount(first) + "."
	case len(best) == 0 || len(others) == 0:
		return fmt.Sprintf("No side is best: from %s to %s, the runs differ only by noise.",
			r.figures[first], r.amount(last))
	}

	good, bad := "fastest", "slowest"
	if r.run.Unit != schema.Seconds {
		good, bad = "cheapest", "dearest"
	}
	sentence := fmt.Sprintf("%s is %s, at %s", r.names.inSentence(best[0]), good, r.amount(best[0]))
	if len(best) > 1 {
		sentence += ", with " + r.names.list(best[1:], maxListed) + " within noise of it"
	}
	if len(others) == 1 {
		return sentence + ". " + r.names.inSentence(others[0]) + " takes " + r.behind(others[0]) + "."
	}
	worst := others[len(others)-1]
	return fmt.Sprintf("%s. Next is %s, at %s; the %s is %s, at %s.", sentence,
		r.names.inSentence(others[0]), r.behind(others[0]), bad, r.names.inSentence(worst), r.behind(worst))
}

// behind returns a side's figure, with how far it is from the least.
func (r ranking) behind(side int) string {
	least := r.value(r.sides[0])
	if least <= 0 {
		return r.amount(side)
	}
	return r.amount(side) + " (" + excess(r.value(side)/least) + ")"
}

// excess writes a ratio of 1 or more as people say it: a small one as a percentage, and a large one as a factor.
func excess(ratio float64) string {
	switch {
	case ratio < 2:
		return fmt.Sprintf("+%.1f%%", 100*(ratio-1))
	case ratio < 100:
		return fmt.Sprintf("%.1fx", ratio)
	}
	return fmt.Sprintf("%.0fx", ratio)
}
