package derive

import (
	"strings"

	"github.com/perfql/perfql/schema"
)

// MaxWorkers limits a count of processes or threads.
const MaxWorkers = 1 << 30

// CountWorkers sets a run's processes, threads and workers, from what was configured and what ran. It
// uses whatever the run has, which may be its facts alone. [Finish] lowers the count if threads turn
// out to follow each other.
func CountWorkers(run *schema.Run, o Overrides) {
	// Only a count that the profiler states is a limit: a table may list some of the code alone.
	limit := run.ObservedThreads
	if !run.ObservedThreads.Valid {
		run.ObservedThreads = mostActiveThreads(run)
	}
	if !run.ObservedThreads.Valid {
		countCategorised(run)
	}
	if !run.Threads.Valid {
		run.Threads = mostRequestedThreads(run)
	}
	run.ConfiguredWorkers = run.ConfiguredWorkers.Or(configuredWorkers(run))
	threads := allThreads(run)
	run.Processes = o.Processes.Or(processesThatRan(run, threads))
	run.Threads = o.Threads.Or(run.Threads)

	expected := expectedWorkers(run, o)
	switch {
	case o.setsWorkers(run):
		run.Workers = expected.Or(run.ObservedThreads)
	case len(threads) > 0:
		run.Workers = workersAmong(threads, expected, run.Wall)
	case limit.V > 0 && limit.V < expected.V:
		run.Workers = limit
	default:
		run.Workers = expected.Or(run.ObservedThreads)
	}
}

// setsWorkers reports whether the user's word replaces the count. Repeating the profile's own number
// of processes says nothing of their threads.
func (o Overrides) setsWorkers(run *schema.Run) bool {
	return o.Threads.Valid || o.Processes.Valid && o.Processes != run.ObservedProcesses
}

func usesMPI(run *schema.Run) bool {
	return run.MPICommand != "" || strings.Contains(run.Parallelism, "MPI")
}

// expectedWorkers multiplies processes and threads. One process alone says nothing of its threads.
func expectedWorkers(run *schema.Run, o Overrides) schema.Int {
	switch {
	case run.Threads.Valid:
		return schema.Of(max(run.Processes.V, 1) * run.Threads.V)
	case usesMPI(run), o.Processes.V > 1, run.Parallelism == "" && run.Processes.V > 1:
		return run.Processes
	}
	return schema.Int{}
}

// configuredWorkers is expectedWorkers for the facts as the report states them.
func configuredWorkers(run *schema.Run) schema.Int {
	stated := schema.Run{Facts: run.Facts}
	// A configuration says one process by default, also under "mpirun -n 4".
	if usesMPI(run) && run.Processes.V == 1 {
		stated.Processes = run.ObservedProcesses.Or(run.Processes)
	}
	return expectedWorkers(&stated, Overrides{})
}

// processesThatRan believes the profile where a launcher decides, since its command may ignore the
// configuration. Idle processes, such as a wrapping script, do not raise the count.
func processesThatRan(run *schema.Run, threads []*thread) schema.Int {
	if !usesMPI(run) || !run.ObservedProcesses.Valid {
		return run.Processes.Or(run.ObservedProcesses)
	}
	if len(threads) == 0 {
		return run.ObservedProcesses
	}
	working := map[schema.Thread]bool{}
	busiest := busiestOf(threads)
	for _, t := range threads {
		if !t.isHelper(busiest) {
			working[schema.Thread{Host: t.id.Host, Process: t.id.Process}] = true
		}
	}
	return schema.Of(min(run.ObservedProcesses.V, max(run.Processes.V, int64(len(working)))))
}

// workersAmong returns the expected number, unless the threads show that fewer or more worked.
func workersAmong(threads []*thread, expected schema.Int, wall schema.Float) schema.Int {
	const (
		// A thread beyond the expected ones must compute for this share of the busiest one's cost.
		computingShare = 0.1
		// Sampling can overstate a time a little.
		margin = 1.05
	)
	var possible, evident, computing int64
	computingSeconds := 0.0
	busiest := busiestOf(threads)
	for _, t := range threads {
		if !t.isHelper(busiest) {
			possible++
		}
		if !t.isIdle(busiest) || t.inTeam {
			evident++
		}
		if t.computing >= computingShare*busiest {
			computing++
			computingSeconds += t.seconds
		}
	}
	switch {
	case !expected.Valid:
		return schema.Of(evident)
	case possible < expected.V:
		return schema.Of(possible)
	case computing > expected.V && wall.V > 0 && computingSeconds > margin*float64(expected.V)*wall.V:
		// The expected workers could not have been active for so long.
		return schema.Of(computing)
	}
	return expected
}

func mostActiveThreads(run *schema.Run) (most schema.Int) {
	for cost := range Costs(run) {
		if cost.ActiveThreads.V > most.V {
			most = cost.ActiveThreads
		}
	}
	return most
}

// mostRequestedThreads returns the largest team of any parallel region that is in no other.
func mostRequestedThreads(run *schema.Run) (most schema.Int) {
	for i := range run.Regions {
		region := &run.Regions[i]
		if region.Level.V == 0 && region.RequestedThreads.V > most.V {
			most = region.RequestedThreads
		}
	}
	return most
}

// countCategorised counts the threads and processes that have categories, for files that state neither number.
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
