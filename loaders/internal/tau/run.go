package tau

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// The keys of the metadata that tell processes apart.
const (
	hostKey    = "Hostname"
	processKey = "pid"
)

// run turns the sums into rows. The first metric is the main one.
func (p *profile) run() *schema.Run {
	main := p.metrics[0]
	run := &schema.Run{}
	run.Event = main.name
	run.Unit = main.unit()
	if slices.Contains(wallClocks, main.name) && main.longest > 0 {
		// The timestamps in the metadata leave out the start of MPI, and so fall short of the timers.
		run.Wall = main.inUnit(main.longest)
	}
	p.describe(run, main.threads[0].metadata)

	functions := functionsOf(p.timers)
	sums := p.byTimer(main)
	total := 0.0
	for _, sum := range sums {
		total += sum.exclusive
	}
	run.Cost = main.inUnit(total)
	for id, sum := range sums {
		f := &functions[id]
		f.Category = p.categories[id]
		f.OwnCost = main.inUnit(sum.exclusive)
		f.Coverage = share(sum.exclusive, total)
		f.ActiveThreads = schema.Of[int64](0)
		if sum.timers != nil {
			f.Calls = schema.Of(int64(sum.calls))
		}
	}
	run.Functions = functions
	addThreads(run, main)
	calltree.Times(run)
	// With phases, a row joins a timer to its phase, which need not be its caller.
	if len(main.paths.list) > 0 && total > 0 && !p.hasPhases {
		addPaths(run, main.paths.list, total)
		addEdges(run, main.paths.list, sums, total)
	}
	for id, sum := range sums {
		run.Functions[id].WithCallees = share(max(sum.inclusive, sum.exclusive), total)
	}
	p.addCounters(run)
	warnOfUnmeasured(run)
	if main.negative > 0 {
		warn(run, fmt.Sprintf("%d exclusive values are below zero, and count as zero.", main.negative))
	}
	return run
}

// warnOfUnmeasured keeps the timer that TAU puts around each thread from being taken for a hot function.
func warnOfUnmeasured(run *schema.Run) {
	const (
		root       = ".TAU application"
		notablePct = 25
	)
	for _, f := range run.Functions {
		if f.Function == root && f.Coverage.V >= notablePct {
			warn(run, fmt.Sprintf("%.0f%% of the run is in %s itself, which is code without timers, or idling.",
				f.Coverage.V, root))
		}
	}
}

func share(part, whole float64) schema.Float {
	if whole == 0 {
		return schema.Float{}
	}
	return schema.Of(min(100, 100*part/whole))
}

func warn(run *schema.Run, message string) {
	run.Notices = append(run.Notices, schema.Notice{Message: message, Warning: true})
}

func (p *profile) describe(run *schema.Run, metadata map[string]string) {
	run.Host = metadata[hostKey]
	run.Arch = metadata["OS Machine"]
	run.CPU = metadata["CPU Type"]
	run.Executable = metadata["Executable"]
	run.Command = metadata["Command Line"]
	if started, err := time.Parse(time.RFC3339, metadata["Local Time"]); err == nil {
		_, offset := started.Zone()
		run.StartedAt = started.UTC().Add(time.Duration(offset) * time.Second)
	}
	usesMPI := slices.Contains(p.categories, "MPI")
	usesOpenMP := slices.Contains(p.categories, "OMP")
	switch {
	case usesMPI && usesOpenMP:
		run.Parallelism = "MPI; OpenMP"
	case usesMPI:
		run.Parallelism = "MPI"
	case usesOpenMP:
		run.Parallelism = "OpenMP"
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key == "" || key == "username" || metadata[key] == "" {
			continue
		}
		metric := schema.Metric{Metric: key, Text: metadata[key]}
		if value, err := strconv.ParseFloat(metric.Text, 64); err == nil && math.Abs(value) < maxValue {
			metric = schema.Metric{Metric: key, Value: schema.Of(value)}
		}
		run.Metrics = append(run.Metrics, metric)
	}
}

func addThreads(run *schema.Run, m *metric) {
	hosts := map[string]bool{}
	sizes := map[int64]int64{} // The threads of each node, which is TAU's word for a process.
	var first *thread          // Only the first thread of a process has its metadata.
	for _, t := range m.threads {
		if first == nil || first.node != t.node {
			first = t
		}
		sizes[t.node]++
		id := schema.Thread{Host: first.metadata[hostKey], Thread: schema.Of(t.thread)}
		id.Process = integer(first.metadata[processKey]).Or(schema.Of(t.node))
		if t.node >= 0 && len(m.threads) > 1 {
			id.Rank = schema.Of(t.node)
		}
		hosts[id.Host] = true
		addThread(run, m, t, id)
	}
	run.ObservedProcesses = schema.Of(int64(len(sizes)))
	run.Processes = run.ObservedProcesses
	run.ObservedThreads = schema.Of(int64(len(m.threads)))
	counts := slices.Collect(maps.Values(sizes))
	if most := slices.Max(counts); most > 1 && most == slices.Min(counts) {
		run.Threads = schema.Of(most)
	}
	if !hosts[""] {
		run.Nodes = schema.Of(int64(len(hosts)))
	}
	if missing := first.node + 1 - run.Processes.V; missing > 0 {
		warn(run, fmt.Sprintf("The files of %d of the ranks 0 to %d are missing.", missing, first.node))
	}
}

func addThread(run *schema.Run, m *metric, t *thread, id schema.Thread) {
	timers := slices.Sorted(maps.Keys(t.own))
	total := 0.0
	for _, timer := range timers {
		total += t.own[timer]
	}
	for _, timer := range timers {
		own := t.own[timer]
		if own == 0 {
			continue
		}
		f := &run.Functions[timer]
		f.ActiveThreads.V++
		row := schema.ThreadFunction{Names: f.Names, Thread: id, OwnCost: m.inUnit(own)}
		row.Coverage = share(own, total)
		run.ThreadFunctions = append(run.ThreadFunctions, row)
	}
}

// addCounters adds the other metrics, and the samples, whose cost the timers have already.
func (p *profile) addCounters(run *schema.Run) {
	main := p.metrics[0]
	for _, m := range p.metrics[1:] {
		if len(m.threads) != len(main.threads) {
			warn(run, fmt.Sprintf("%s has the files of %d threads, and %s of %d.",
				m.name, len(m.threads), main.name, len(main.threads)))
		}
		for id, sum := range p.byTimer(m) {
			if sum.timers != nil {
				run.Counters = append(run.Counters, m.counter(run.Functions[id].Function, "", sum.exclusive))
			}
		}
	}
	const suffix = " (sampled)"
	for _, name := range slices.Sorted(maps.Keys(main.sampled)) {
		run.Counters = append(run.Counters, main.counter(calltree.Names("", name).Function, suffix, main.sampled[name]))
	}
	if len(main.sampled) > 0 {
		warn(run, "The functions are TAU's timers. Its samples are in counters, as the event "+main.name+suffix+".")
	}
}

func (m *metric) counter(function, suffix string, value float64) schema.Counter {
	return schema.Counter{Function: function, Event: m.name + suffix, Unit: m.unit(), Value: m.inUnit(value)}
}
