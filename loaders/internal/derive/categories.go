package derive

import (
	"maps"
	"slices"

	"github.com/perfql/perfql/schema"
)

// completeCategories sums a run's categories from its threads or its functions, where it has no table of them.
func completeCategories(run *schema.Run) {
	if len(run.Categories) > 0 {
		return
	}
	sums := map[string]float64{}
	total := 0.0
	for _, t := range run.ThreadCategories {
		sums[t.Category] += t.Time.V
		total += t.Time.V
	}
	if total == 0 {
		total = 100 // The functions give percentages.
		for i := range run.Functions {
			f := &run.Functions[i]
			for _, share := range f.Categories {
				sums[share.Key] += f.Coverage.V * share.Value / 100
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		if sums[name] > 0 {
			coverage := schema.Of(Tidy(100 * sums[name] / total))
			run.Categories = append(run.Categories, schema.Category{Category: name, Coverage: coverage})
		}
	}
}
