// Package derive adds to a report what follows in the same way for every profiler: its workers, its
// application, the labels of its runs and which of them are repeats, its categories, and the roles and
// keys of its code. It also masks secrets. It reads no file.
//
// [CountWorkers] comes first, since a format may need the workers to complete its figures. [Finish]
// does the rest, and joins the threads that follow each other, which takes complete figures.
package derive

import (
	"cmp"
	"iter"
	"math"

	"github.com/perfql/perfql/schema"
)

// Overrides is what the user knows better than the report.
type Overrides struct {
	App                string
	Processes, Threads schema.Int
}

// Finish completes a report whose workers are counted. A run's App stays empty if nothing names one.
func Finish(report *schema.Report, o Overrides) {
	maskLabels(report.Runs)
	labelRuns(report.Runs)
	for i, run := range report.Runs {
		run.Index = schema.Of(int64(i))
		run.App = cmp.Or(o.App, appOf(run))
		joinThreads(run, o)
		completeCategories(run)
	}
	groupRepeats(report.Runs)
	maskSecrets(report)
	for _, run := range report.Runs {
		// A reader that states the total cost has all of the run's functions.
		isWhole := run.Cost.Valid
		Classify(run)
		identify(run, isWhole)
		if !isWhole {
			continue
		}
		chargeToMPI(run)
		if len(run.Categories) == 0 {
			categoriesFromRoles(run)
		}
	}
}

// Costs yields the cost of each function and loop of a run.
func Costs(run *schema.Run) iter.Seq[*schema.Cost] {
	return func(yield func(*schema.Cost) bool) {
		for i := range run.Functions {
			if !yield(&run.Functions[i].Cost) {
				return
			}
		}
		for i := range run.Loops {
			if !yield(&run.Loops[i].Cost) {
				return
			}
		}
	}
}

// Tidy removes the binary noise from a sum of decimal figures.
func Tidy(v float64) float64 { return math.Round(v*1e9) / 1e9 }
