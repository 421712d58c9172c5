package caliper

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

const (
	// noRegion is the function that gets the time outside all regions.
	noRegion = "<no region>"
	// roundingShare is how much of the cost inner regions may exceed outer ones by, through rounding alone.
	roundingShare = 1e-4
)

// run makes the run from the sums.
func (p *profile) run() (*schema.Run, error) {
	main := p.best(mainEvents...)
	if main == nil {
		return nil, &format.AbortedError{Path: p.file, Reason: "a Caliper file without a sum of time or a count"}
	}
	run := &schema.Run{}
	p.describe(run)
	run.Event = main.event
	run.Unit = main.unit
	if main.event == countEvent && (main.unit == schema.Seconds || p.globals["sample.frequency"].text != "") {
		run.Event = sampleEvent
		run.Unit = cmp.Or(main.unit, sampleEvent)
	}
	if longest := p.longestRegion(main.event); longest > 0 && !run.Wall.Valid {
		run.Wall = schema.Of(longest)
		run.WallEstimated = true
	}
	names := p.functionNames()
	p.fillCosts(run, main, names)
	if !run.Cost.Valid {
		return nil, &format.AbortedError{Path: p.file, Reason: "a Caliper file in which nothing was measured"}
	}
	p.fillCalls(run, names)
	p.fillCounters(run, main, names)
	return run, nil
}

// functionNames returns the names of each path's last region.
func (p *profile) functionNames() []schema.Names {
	names := make([]schema.Names, len(p.paths))
	known := map[string]schema.Names{}
	names[0] = schema.Names{Function: noRegion, ShortName: noRegion}
	for id := 1; id < len(p.paths); id++ {
		printed := cmp.Or(p.paths[id].name, "<unnamed region>")
		if _, seen := known[printed]; !seen {
			known[printed] = calltree.Names("", printed)
		}
		names[id] = known[printed]
	}
	return names
}

// countThreads sets the ranks and threads that were seen, and reports whether the file tells them apart.
func (p *profile) countThreads(run *schema.Run, main *column) bool {
	ranks := map[schema.Int]bool{}
	threads := map[threadID]bool{}
	for _, at := range main.places {
		threads[at.thread] = true
		if rank := p.threads[at.thread].Rank; rank.Valid {
			ranks[rank] = true
		}
	}
	if len(ranks) == 0 && run.Processes.V > 1 {
		run.Parallelism = "MPI"
		run.ObservedProcesses = run.Processes
		run.ObservedThreads = schema.Of(run.Processes.V * int64(len(threads)))
		return false
	}
	if len(ranks) > 1 {
		run.Parallelism = "MPI"
	}
	run.ObservedProcesses = schema.Of(int64(max(len(ranks), 1)))
	run.ObservedThreads = schema.Of(int64(len(threads)))
	run.Processes = run.Processes.Or(run.ObservedProcesses)
	return true
}

func (p *profile) fillCosts(run *schema.Run, main *column, names []schema.Names) {
	threadsApart := p.countThreads(run, main)
	tree := calltree.New()
	tree.Rooted = true
	frames := make([]calltree.FrameID, len(names))
	for id := range names {
		frames[id] = tree.Frame(calltree.Frame{Names: names[id]})
	}
	own := p.own(main)
	excess := 0.0
	var stack []calltree.FrameID
	for _, at := range main.places {
		stack = append(stack[:0], frames[at.path])
		for outer := p.paths[at.path].parent; outer != 0; outer = p.paths[outer].parent {
			stack = append(stack, frames[outer])
		}
		slices.Reverse(stack)
		thread := calltree.NoThread
		if threadsApart {
			thread = tree.Thread(p.threads[at.thread])
		}
		tree.Add(thread, stack, own[at])
		excess += max(0, -own[at])
	}
	tree.Fill(run)
	if run.Cost.Valid && excess > roundingShare*run.Cost.V {
		const message = "inner regions exceed the regions around them by %.2g%% of the run; those have no own cost"
		p.warn(run, fmt.Sprintf(message, 100*excess/run.Cost.V))
	}
	if run.ObservedProcesses.V < run.Processes.V {
		p.warn(run, fmt.Sprintf("the file has %d of the run's %d ranks", run.ObservedProcesses.V, run.Processes.V))
	}
}

func (p *profile) warn(run *schema.Run, message string) {
	run.Notices = append(run.Notices, schema.Notice{Origin: schema.At(p.file, 0), Message: message, Warning: true})
}

// byFunction returns each function's own total of a column, and the functions in the order of the file.
func (p *profile) byFunction(c *column, names []schema.Names) (map[schema.Names]float64, []schema.Names) {
	own := p.own(c)
	totals := map[schema.Names]float64{}
	var order []schema.Names
	for _, at := range c.places {
		function := names[at.path]
		if _, seen := totals[function]; !seen {
			order = append(order, function)
		}
		totals[function] += own[at]
	}
	return totals, order
}

func (p *profile) fillCalls(run *schema.Run, names []schema.Names) {
	c := p.best(callEvents...)
	if c == nil {
		return
	}
	calls, _ := p.byFunction(c, names)
	for i := range run.Functions {
		f := &run.Functions[i]
		if count := calls[f.Names]; count > 0 && count < 1<<63 && f.Function != noRegion {
			f.Calls = schema.Of(int64(count))
		}
	}
}

// fillCounters adds every other event that the file sums.
func (p *profile) fillCounters(run *schema.Run, main *column, names []schema.Names) {
	done := map[string]bool{main.event: true, countEvent: true, "": true}
	for _, candidate := range p.columns {
		event := candidate.event
		if done[event] || slices.Contains(callEvents, event) {
			continue
		}
		done[event] = true
		c := p.best(event)
		if c == nil {
			continue
		}
		totals, functions := p.byFunction(c, names)
		for _, f := range functions {
			counter := schema.Counter{Function: f.Function, Event: event, Unit: c.unit, Value: schema.Of(totals[f])}
			run.Counters = append(run.Counters, counter)
		}
	}
}
