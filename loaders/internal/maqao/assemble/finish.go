package assemble

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

// Overrides is what the user knows better than the report.
type Overrides struct {
	App                string
	Processes, Threads schema.Int
}

// Finish completes the report. A run's App stays empty if nothing names one.
func (b *Builder) Finish(o Overrides) *schema.Report {
	if len(b.Runs) == 0 {
		return &b.Report
	}
	inferred := inferParents(b)
	maskLabels(b.Runs)
	labelRuns(b.Runs)
	for i, run := range b.Runs {
		run.Index = schema.Of(int64(i))
		RenameBinary(run, run.Executable)
		countWorkers(run, o)
		if !run.Wall.Valid {
			if run.Wall = impliedWall(run); run.Wall.Valid {
				run.Wall.V, run.WallEstimated = significant(run.Wall.V), true
			}
		}
		completeCosts(run)
		completeThreadSum(run)
		completeTree(run, !inferred)
		completeOutside(run)
		completeCategories(run)
		run.App = cmp.Or(o.App, appOf(run))
		run.Unit = schema.Seconds
		derive.Classify(run)
	}
	groupRepeats(b.Runs)
	maskSecrets(&b.Report)
	return &b.Report
}

// significant rounds an estimate to five digits, which is more than it has.
func significant(v float64) float64 {
	scale := math.Pow(10, 4-math.Floor(math.Log10(v)))
	if rounded := math.Round(v*scale) / scale; rounded > 0 {
		return rounded
	}
	return v
}

// labelRuns gives each run a label of its own. A comparison labels its runs by
// their directories' paths, of which the last name is enough.
func labelRuns(runs []*schema.Run) {
	short, seen := map[string]int{}, map[string]bool{}
	for _, run := range runs {
		short[path.Base(run.Label)]++
	}
	for i, run := range runs {
		if base := path.Base(run.Label); strings.HasPrefix(run.Label, "/") && short[base] == 1 {
			run.Label = base
		}
		base := cmp.Or(run.Label, fmt.Sprint("run_", i))
		run.Label = base
		for n := i + 1; seen[run.Label]; n++ {
			run.Label = fmt.Sprint(base, "#", n)
		}
		seen[run.Label] = true
	}
}

// groupRepeats leaves a Config only where runs share it and are set up alike.
func groupRepeats(runs []*schema.Run) {
	setup := func(r *schema.Run) string {
		return fmt.Sprint(r.Config, "\n", r.Processes, r.Threads, r.Executable, r.Command, r.MPICommand, r.Dataset, r.Env)
	}
	first := map[string]string{}
	for _, run := range runs {
		if run.Config == "" {
			run.Config = run.Label
			continue
		}
		s := setup(run)
		first[s] = cmp.Or(first[s], run.Label)
		run.Config = first[s]
	}
}

func countWorkers(run *schema.Run, o Overrides) {
	if !run.ObservedThreads.Valid {
		for c := range costs(run) {
			if c.ActiveThreads.V > run.ObservedThreads.V {
				run.ObservedThreads = c.ActiveThreads
			}
		}
	}
	if !run.ObservedThreads.Valid {
		countCategorised(run)
	}
	if !run.Threads.Valid {
		for i := range run.Regions {
			if r := &run.Regions[i]; r.Level.V == 0 && r.RequestedThreads.V > run.Threads.V {
				run.Threads = r.RequestedThreads
			}
		}
	}
	// number_processes is 1 by default, also under "mpirun -n 4".
	mpi := run.MPICommand != "" || strings.Contains(run.Parallelism, "MPI")
	if !run.Processes.Valid || mpi && run.Processes.V == 1 {
		run.Processes = run.ObservedProcesses.Or(run.Processes)
	}
	run.Processes, run.Threads = o.Processes.Or(run.Processes), o.Threads.Or(run.Threads)
	switch {
	case run.Threads.Valid:
		run.Workers = schema.Of(max(run.Processes.V, 1) * run.Threads.V)
	case run.Processes.Valid && (mpi || o.Processes.V > 1 || run.Parallelism == "" && run.Processes.V > 1):
		run.Workers = run.Processes
	default:
		run.Workers = run.ObservedThreads
	}
}

// countCategorised counts the threads and processes in the categorisation. The
// files of the oldest versions state neither number.
func countCategorised(run *schema.Run) {
	threads := map[schema.Thread]bool{}
	processes := map[schema.Thread]bool{}
	for _, c := range run.ThreadCategories {
		if !c.Process.Valid || !c.Thread.Thread.Valid {
			return
		}
		threads[c.Thread] = true
		processes[schema.Thread{Host: c.Host, Process: c.Process}] = true
	}
	if len(threads) > 0 {
		run.ObservedThreads = schema.Of(int64(len(threads)))
		run.ObservedProcesses = run.ObservedProcesses.Or(schema.Of(int64(len(processes))))
	}
}

func appOf(run *schema.Run) string {
	if run.Executable != "" {
		return programName(run.Executable)
	}
	heat := map[string]float64{}
	for i := range run.Functions {
		heat[run.Functions[i].Module] += cmp.Or(run.Functions[i].Coverage.V, run.Functions[i].Time.V)
	}
	for i := 0; len(run.Functions) == 0 && i < len(run.Loops); i++ {
		heat[run.Loops[i].Module] += cmp.Or(run.Loops[i].Coverage.V, run.Loops[i].Time.V)
	}
	for i := 0; len(run.Functions)+len(run.Loops) == 0 && i < len(run.Regions); i++ {
		heat[run.Regions[i].Module] += run.Regions[i].Time.V
	}
	app, most := "", -1.0
	for module, h := range heat {
		if name := derive.AppOfModule(module); name != "" && module != "binary" && (h > most || h == most && name < app) {
			app, most = name, h
		}
	}
	return app
}

// completeCategories sums a run's categories from its threads or its functions,
// where it has no table of them.
func completeCategories(run *schema.Run) {
	if len(run.Categories) > 0 {
		return
	}
	sums, total := map[string]float64{}, 0.0
	for _, t := range run.ThreadCategories {
		sums[t.Category] += t.Time.V
		total += t.Time.V
	}
	if total == 0 {
		total = 100
		for i := range run.Functions {
			f := &run.Functions[i]
			for _, e := range f.Categories {
				sums[e.Key] += f.Coverage.V * e.Value / 100
			}
		}
	}
	for name, sum := range sums {
		if sum > 0 {
			run.Categories = append(run.Categories, schema.Category{Category: name, Coverage: schema.Of(tidy(100 * sum / total))})
		}
	}
	slices.SortFunc(run.Categories, func(a, b schema.Category) int { return cmp.Compare(a.Category, b.Category) })
}
