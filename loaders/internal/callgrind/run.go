package callgrind

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// run returns the profile's rows. The run's Cost is NULL if nothing was counted.
func (p *profile) run() *schema.Run {
	run := &schema.Run{}
	total := 0.0
	for _, f := range p.functions {
		total += f.own[0]
	}
	if total == 0 {
		return run
	}
	p.writeFacts(run)
	p.writeOwnCosts(run)

	// Without marks of recursion, the calls within a cycle count the same cost an unknown number of times.
	if !p.marksRecursion {
		markCycles(p.functions, p.edges)
	}
	for i := range run.Functions {
		row := &run.Functions[i]
		f := p.function(row.Names)
		row.Source = f.source
		row.Calls = f.calls
		if len(p.edges) > 0 && f.cycle == noCycle {
			// A function that was running when counting began may have inner calls alone.
			row.WithCallees = share(max(f.outermost, f.own[0]), total)
		}
	}
	run.CallEdges = slices.Grow(run.CallEdges, len(p.edges))
	for _, e := range p.edges {
		row := e.row()
		inCycle := e.caller.cycle != noCycle && e.caller.cycle == e.callee.cycle
		if e.cost.Valid && !inCycle {
			row.Coverage = share(e.cost.V, total)
		}
		run.CallEdges = append(run.CallEdges, row)
	}
	p.writeCounters(run)
	return run
}

// share returns a percentage, or NULL for a cost that must have been counted twice.
func share(cost, total float64) schema.Float {
	const slack = 1.001 // Callgrind's calls can have a few instructions that no line has.
	if cost > slack*total {
		return schema.Float{}
	}
	return schema.Of(min(100, 100*cost/total))
}

func (p *profile) writeFacts(run *schema.Run) {
	run.Event = p.first.events[0]
	run.Unit, _ = unitOf(run.Event)
	run.Command = p.first.command
	run.Executable, _, _ = strings.Cut(run.Command, " ")
	if len(p.processes) > 0 {
		run.ObservedProcesses = schema.Of(int64(len(p.processes)))
	}
	if len(p.threads) > 0 {
		run.ObservedThreads = schema.Of(int64(len(p.threads)))
	}
}

// writeOwnCosts gives each function a row. Stacks of one frame make no paths.
func (p *profile) writeOwnCosts(run *schema.Run) {
	_, factor := unitOf(run.Event)
	for _, f := range p.functions {
		stack := []calltree.FrameID{f.id}
		for _, part := range f.byThread {
			p.tree.Add(part.thread, stack, part.cost*factor)
		}
	}
	run.Functions = slices.Grow(run.Functions, len(p.functions))
	p.tree.Fill(run)
	for _, f := range p.functions {
		if f.own[0] > 0 {
			continue
		}
		row := schema.Function{Names: f.names, OwnCost: schema.Of(0.0)}
		row.Coverage = schema.Of(0.0)
		row.ActiveThreads = schema.Of[int64](0)
		run.Functions = append(run.Functions, row)
	}
}

func (e *edge) row() schema.CallEdge {
	row := schema.CallEdge{
		Caller: e.caller.names.Function, CallerModule: e.caller.names.Module,
		Callee: e.callee.names.Function, CalleeModule: e.callee.names.Module,
		File: e.file, Calls: schema.Of(e.calls),
	}
	if e.line > 0 {
		row.Line = schema.Of(e.line)
	}
	return row
}

func (p *profile) writeCounters(run *schema.Run) {
	run.Counters = slices.Grow(run.Counters, p.countCounters())
	for i := 1; i < len(p.first.events); i++ {
		event := p.first.events[i]
		unit, factor := unitOf(event)
		for _, f := range p.functions {
			if f.own[i] == 0 {
				continue
			}
			run.Counters = append(run.Counters, schema.Counter{
				Module: f.names.Module, Function: f.names.Function,
				Event: event, Unit: unit, Value: schema.Of(f.own[i] * factor),
			})
		}
	}
}

// countCounters returns how many costs of the events after the first are not zero.
func (p *profile) countCounters() (count int) {
	for _, f := range p.functions {
		for _, cost := range f.own[1:] {
			if cost != 0 {
				count++
			}
		}
	}
	return count
}
