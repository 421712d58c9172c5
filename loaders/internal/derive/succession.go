package derive

import (
	"cmp"
	"math"
	"slices"

	"github.com/perfql/perfql/schema"
)

// A program that starts new threads for each step has many threads and few workers. This file finds
// which threads follow each other, and joined.go rewrites the run's figures for the workers.

// A chain is the threads of one worker. The first gives it its ids.
type chain []*thread

func (c chain) sum() *thread {
	worker := &thread{id: c[0].id}
	for _, t := range c {
		worker.add(t)
	}
	return worker
}

// joinThreads makes one worker of threads that follow each other.
func joinThreads(run *schema.Run, o Overrides) {
	threads := allThreads(run)
	if len(threads) == 0 {
		joinUnlistedThreads(run, o)
		return
	}
	spans := map[schema.Thread]schema.ThreadSpan{}
	for _, span := range run.ThreadSpans {
		spans[keyOf(span.Thread)] = span
	}
	lacksSpans := slices.ContainsFunc(threads, func(t *thread) bool {
		_, known := spans[keyOf(t.id)]
		return !known
	})
	var chains []chain
	for _, group := range groupsOf(threads, usesMPI(run)) {
		if lacksSpans {
			chains = append(chains, guessChains(run, group, o)...)
		} else {
			chains = append(chains, chainsInTime(group, spans)...)
		}
	}
	// A user who counts every thread as a worker says that none follows another.
	if len(chains) == len(threads) || o.Threads.Valid && run.Workers.V >= int64(len(threads)) {
		return
	}
	workers := make([]*thread, len(chains))
	for i, c := range chains {
		workers[i] = c.sum()
	}
	run.WorkersEstimated = lacksSpans
	if !o.setsWorkers(run) {
		run.Workers = workersAmong(workers, expectedWorkers(run, o), run.Wall)
	}
	rewriteForWorkers(run, chains, workers)
}

// groupsOf splits sorted threads into those that could be one worker: of one machine, or of one rank.
func groupsOf(threads []*thread, byProcess bool) (groups [][]*thread) {
	from := 0
	for i, t := range threads {
		first := threads[from].id
		if t.id.Host != first.Host || t.id.Rank != first.Rank || byProcess && t.id.Process != first.Process {
			groups = append(groups, threads[from:i])
			from = i
		}
	}
	return append(groups, threads[from:])
}

// chainsInTime gives each thread to the first worker that is free when it starts.
func chainsInTime(threads []*thread, spans map[schema.Thread]schema.ThreadSpan) (chains []chain) {
	byStart := slices.SortedStableFunc(slices.Values(threads), func(a, b *thread) int {
		return cmp.Compare(spans[keyOf(a.id)].Start, spans[keyOf(b.id)].Start)
	})
	var ends []float64
	for _, t := range byStart {
		span := spans[keyOf(t.id)]
		free := slices.IndexFunc(ends, func(end float64) bool { return end <= span.Start })
		if free < 0 {
			chains = append(chains, chain{t})
			ends = append(ends, span.End)
			continue
		}
		chains[free] = append(chains[free], t)
		ends[free] = span.End
	}
	return chains
}

// guessChains shares out threads whose start and end are unknown, each to the least busy worker. Ids
// grow with time, so their order is that of the starts.
func guessChains(run *schema.Run, threads []*thread, o Overrides) []chain {
	var working int64
	var longest, sum float64
	busiest := busiestOf(threads)
	for _, t := range threads {
		if !t.isIdle(busiest) {
			working++
		}
		longest = max(longest, t.seconds)
		sum += t.seconds
	}
	count := guessWorkers(run, o, working, longest, sum)
	if count == 0 {
		chains := make([]chain, len(threads))
		for i, t := range threads {
			chains[i] = chain{t}
		}
		return chains
	}
	chains := make([]chain, count)
	loads := make([]float64, count)
	for _, t := range threads {
		least := slices.Index(loads, slices.Min(loads))
		chains[least] = append(chains[least], t)
		loads[least] += t.seconds
	}
	return slices.DeleteFunc(chains, func(c chain) bool { return len(c) == 0 })
}

// guessWorkers returns how many workers some threads of one process amount to, given the longest and
// the sum of their times. It returns 0 unless they seem to follow each other.
func guessWorkers(run *schema.Run, o Overrides, threads int64, longest, sum float64) int64 {
	const (
		littleOfRun      = 1.0 / 3
		threadsPerWorker = 4
		evenSteps        = 0.9
		// Threads that together leave most of the run empty may just as well be waiting.
		leastActivity = 0.5
		// Sampling can overstate a time a little.
		excess = 0.05
	)
	isConfigured := run.Threads.Valid && !o.Threads.Valid
	if isConfigured || threads == 0 || run.Wall.V <= 0 || longest > littleOfRun*run.Wall.V {
		return 0
	}
	activity := sum / run.Wall.V
	needed := math.Ceil(activity - excess)
	// Threads of equal length are steps, of which only a whole number fits into the run.
	mean := sum / float64(threads)
	if mean > evenSteps*longest {
		steps := math.Floor(run.Wall.V/mean + excess)
		needed = max(needed, math.Ceil(float64(threads)/steps))
	}
	if activity < leastActivity || float64(threads) < threadsPerWorker*needed {
		return 0
	}
	if o.Threads.Valid {
		return min(o.Threads.V, threads)
	}
	return int64(needed)
}

// joinUnlistedThreads is joinThreads for a profile that counts its threads and has no figures for each.
func joinUnlistedThreads(run *schema.Run, o Overrides) {
	processes := max(run.Processes.V, 1)
	threads := mostActiveThreads(run).V / processes
	// The run's sum may be an upper estimate that counts helpers.
	sum := min(run.ThreadSum.V/float64(processes), float64(threads)*run.Profiled.V)
	each := guessWorkers(run, o, threads, run.Profiled.V, sum)
	if each == 0 || each >= threads {
		return
	}
	workers := each * processes
	run.WorkersEstimated = true
	if !o.setsWorkers(run) {
		run.Workers = schema.Of(workers)
	}
	setProfiled(run, max(run.Profiled.V, sum/float64(each)))
	rewriteCosts(run, workers)
}
