package matrix

import (
	"fmt"
	"math"
	"strings"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/engine"
)

// A chart has a bar for each side in each group, so with many sides it has fewer groups.
const (
	maxChartBars   = 48
	maxChartGroups = 7
	minChartGroups = 3
)

// Chart returns a group of bars for the run, and one for each of the functions that differ most.
func Chart(m *engine.Matrix) *chart.Groups {
	limit := min(max(maxChartBars/len(m.Sides), minChartGroups), maxChartGroups)
	entries := newChooser(m).choose(len(m.Rows))
	entries = entries[:min(len(entries), limit)]
	var rows []engine.Row
	for i, e := range entries {
		entries[i].within = nil
		rows = append(rows, m.Rows[e.row])
	}
	names := shortNames(m, maxNameWidth)
	notes := []string{strings.Join([]string{meansBest, meansNoise, meansAbsent}, "; ") + "."}
	if len(rows) < len(m.Rows) {
		notes = append(notes, fmt.Sprintf("%d of %d rows are drawn.", len(rows), len(m.Rows)))
	}
	groups := &chart.Groups{
		Title: "The run, and the code that differs most",
		Note:  strings.Join(append(notes, names.key(false)...), " "),
		Names: names.short,
	}
	figures := roundRows(rows)
	for i, label := range labels(m.Rows, entries) {
		group := chart.Group{Label: label, Unit: unitName(rows[i].Unit)}
		for side, mark := range marks(rows[i]) {
			bar := chart.Bar{Value: math.NaN(), Text: absent}
			if cell := rows[i].Cells[side]; cell.Value.Valid {
				bar = chart.Bar{Value: cell.Value.Float64, Text: strings.TrimSpace(figures[i][side] + mark)}
			}
			group.Bars = append(group.Bars, bar)
		}
		groups.Groups = append(groups.Groups, group)
	}
	return groups
}
