package derive

import (
	"strings"

	"github.com/perfql/perfql/schema"
)

// MaxWorkers limits a count of processes or threads.
const MaxWorkers = 1 << 30

// CountWorkers sets a run's processes, threads and workers, from what was configured and what was seen.
func CountWorkers(run *schema.Run, o Overrides) {
	if !run.ObservedThreads.Valid {
		run.ObservedThreads = mostActiveThreads(run)
	}
	if !run.ObservedThreads.Valid {
		countCategorised(run)
	}
	if !run.Threads.Valid {
		run.Threads = mostRequestedThreads(run)
	}
	// A configuration says one process by default, also under "mpirun -n 4".
	usesMPI := run.MPICommand != "" || strings.Contains(run.Parallelism, "MPI")
	if !run.Processes.Valid || usesMPI && run.Processes.V == 1 {
		run.Processes = run.ObservedProcesses.Or(run.Processes)
	}
	run.Processes = o.Processes.Or(run.Processes)
	run.Threads = o.Threads.Or(run.Threads)

	worksByProcess := usesMPI || o.Processes.V > 1 || run.Parallelism == "" && run.Processes.V > 1
	switch {
	case run.Threads.Valid:
		run.Workers = schema.Of(max(run.Processes.V, 1) * run.Threads.V)
	case run.Processes.Valid && worksByProcess:
		run.Workers = run.Processes
	default:
		run.Workers = run.ObservedThreads
	}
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
