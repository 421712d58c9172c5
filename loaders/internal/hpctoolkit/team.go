package hpctoolkit

import (
	"strings"

	"github.com/perfql/perfql/schema"
)

// team counts the processes and threads of a run.
type team struct {
	threads map[schema.Thread]int64
	// openMP has, for each process, how many threads beside its first were seen in an OpenMP runtime.
	openMP map[schema.Thread]int64
	hosts  map[string]bool
	count  int64
	hasMPI bool
}

// add counts a thread, and returns what tells it from the others. The file has no process ids, so
// a rank stands for its process, and processes without one whose threads look the same are numbered.
func (t *team) add(thread schema.Thread, inOpenMP bool) schema.Thread {
	if t.threads == nil {
		t.threads = map[schema.Thread]int64{}
		t.openMP = map[schema.Thread]int64{}
		t.hosts = map[string]bool{}
	}
	earlier := t.threads[thread]
	t.threads[thread]++
	if thread.Rank.Valid {
		thread.Process = thread.Rank
	} else if earlier > 0 {
		thread.Process = schema.Of(earlier)
	}
	process := thread
	process.Thread = schema.Int{}
	further := t.openMP[process]
	if inOpenMP && thread.Thread.V > 0 {
		further++
	}
	t.openMP[process] = further
	if thread.Host != "" {
		t.hosts[thread.Host] = true
	}
	t.count++
	t.hasMPI = t.hasMPI || thread.Rank.Valid
	return thread
}

func (t *team) describe(run *schema.Run) {
	if t.count == 0 {
		return
	}
	run.ObservedThreads = schema.Of(t.count)
	run.ObservedProcesses = schema.Of(int64(len(t.openMP)))
	run.Processes = run.ObservedProcesses
	if len(t.hosts) > 0 {
		run.Nodes = schema.Of(int64(len(t.hosts)))
	}
	var runtimes []string
	if t.hasMPI {
		runtimes = append(runtimes, "MPI")
	}
	further := int64(0)
	workers := int64(0)
	for _, count := range t.openMP {
		further = max(further, count)
		workers += 1 + count
	}
	if further > 0 {
		runtimes = append(runtimes, "OpenMP")
		run.Threads = schema.Of(1 + further)
		// Teams may differ in size, and the largest was not asked of every process.
		run.ConfiguredWorkers = schema.Of(workers)
	}
	run.Parallelism = strings.Join(runtimes, "; ")
}
