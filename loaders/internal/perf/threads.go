package perf

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// origin is how a thread began, as far as its stacks tell.
type origin int

const (
	unknownOrigin origin = iota
	mainThread
	spawnedThread
)

func originOf(frames []*sharedFrame) origin {
	for _, f := range frames {
		switch {
		case strings.HasPrefix(f.symbol, "__libc_start_"):
			return mainThread
		case f.symbol == "start_thread":
			return spawnedThread
		}
	}
	return unknownOrigin
}

// showsOneProcess is for a text without process ids: one thread runs main, and all others were spawned.
func (r *reader) showsOneProcess() bool {
	counts := map[origin]int{}
	for _, began := range r.threads {
		counts[began]++
	}
	return counts[mainThread] == 1 && counts[unknownOrigin] == 0
}

// countThreads counts those that any event saw, and names the runtimes that were at work.
func (r *reader) countThreads(run *schema.Run) {
	processes := map[int64]bool{}
	for thread := range r.threads {
		if thread.Process.Valid {
			processes[thread.Process.V] = true
		}
	}
	run.ObservedThreads = schema.Int{V: int64(len(r.threads)), Valid: len(r.threads) > 0}
	run.ObservedProcesses = schema.Int{V: int64(len(processes)), Valid: len(processes) > 0}
	if len(processes) == 0 && r.showsOneProcess() {
		run.ObservedProcesses = schema.Of[int64](1)
	}

	var runtimes []string
	if r.sawLibrary("libmpi", "libmpich", "libmpi_cray", "libmpi_ibm") {
		runtimes = append(runtimes, "MPI")
	}
	if r.sawLibrary("libgomp", "libomp", "libiomp5", "libnvomp") {
		runtimes = append(runtimes, "OpenMP")
	} else if run.ObservedProcesses.Valid && run.ObservedThreads.V > run.ObservedProcesses.V {
		runtimes = append(runtimes, "Pthread")
	}
	run.Parallelism = strings.Join(runtimes, "; ")
}

func (r *reader) sawLibrary(libraries ...string) bool {
	for printed := range r.names {
		if stem, _, _ := strings.Cut(printed.module, "."); slices.Contains(libraries, stem) {
			return true
		}
	}
	return false
}
