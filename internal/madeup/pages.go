package madeup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// codeTimes is an experiment by function and by loop. Each list has an entry for each run.
type codeTimes struct {
	profiles  []profile
	functions map[string][]times // With their loops.
	loops     map[int][]times    // Without nested loops.
}

func (e Experiment) codeTimes() codeTimes {
	c := codeTimes{functions: map[string][]times{}, loops: map[int][]times{}}
	for _, run := range e.Runs {
		c.profiles = append(c.profiles, run.profile())
		for _, f := range run.Functions {
			c.functions[f.Name] = append(c.functions[f.Name], f.inclusive())
			f.EachLoop(func(l Loop, _ *Loop) { c.loops[l.ID] = append(c.loops[l.ID], l.Times) })
		}
	}
	return c
}

// figures returns the code's coverage in each run, then its slowest thread's time in each, then its time in each.
func (c codeTimes) figures(perRun []times) []string {
	format := func(v float64) string { return strconv.FormatFloat(v, 'f', 4, 64) }
	var coverage, slowest, time []string
	for n, p := range c.profiles {
		coverage = append(coverage, format(p.coverage(perRun[n])))
		slowest = append(slowest, format(perRun[n].greatest()))
		time = append(time, format(p.time(perRun[n])))
	}
	return slices.Concat(coverage, slowest, time)
}

// perRun returns a header for each run, with the run's label between the metric and its unit.
func (e Experiment) perRun(metric, unit string) []string {
	var headers []string
	for _, run := range e.Runs {
		headers = append(headers, fmt.Sprintf("%s %s (%s)", metric, run.Label, unit))
	}
	return headers
}

// TreeTable returns the table of functions with their loops. All runs must have the same code.
func (e Experiment) TreeTable() Table {
	code := e.codeTimes()
	table := Table{slices.Concat(
		[]string{"Name", "Module"},
		e.perRun("Coverage", "%"),
		e.perRun("Max Time Over Threads", "s"),
		e.perRun("Time w.r.t. Wall Time", "s"),
	)}
	addRow := func(name, module string, perRun []times) {
		table = append(table, append([]string{name, module}, code.figures(perRun)...))
	}
	for _, f := range e.Runs[0].Functions {
		addRow(marked(f.Name, f.Loops), e.module(f), code.functions[f.Name])
		f.EachLoop(func(l Loop, _ *Loop) {
			name := fmt.Sprintf("Loop %d - %s:%d-%d - %s", l.ID, f.File, l.First, l.Last, e.module(f))
			addRow(marked(name, l.Inner), "", code.loops[l.ID])
		})
	}
	return table
}

// marked returns a name with the signs by which the tree shows whether it has children.
func marked(name string, children []Loop) string {
	if len(children) > 0 {
		return "►" + name + "+"
	}
	return "○" + name
}

var staticHeaders = []string{
	"Speedup If Fully Vectorized", "Speedup If No Scalar Integer",
	"Stride 0", "Stride 1", "Stride n", "Stride Unknown", "Stride Indirect",
}

// staticCells returns the cells under staticHeaders.
func (l Loop) staticCells() []string {
	if l.Vectorized <= 0 {
		return slices.Repeat([]string{"NA"}, len(staticHeaders))
	}
	var cells []string
	for _, v := range []float64{l.Vectorized, cmp.Or(l.NoScalar, 1), 0, l.Stride1, l.StrideN, 0, 0} {
		cells = append(cells, fmt.Sprint(v))
	}
	return cells
}

// LoopsTable returns the table of loops. All runs must have the same loops.
func (e Experiment) LoopsTable() Table {
	code := e.codeTimes()
	table := Table{slices.Concat(
		[]string{"Loop id", "Source Location", "Source Function", "Level"},
		e.perRun("Exclusive Coverage", "%"),
		e.perRun("Max Exclusive Time Over Threads", "s"),
		e.perRun("Exclusive Time w.r.t. Wall Time", "s"),
		staticHeaders,
	)}
	for _, f := range e.Runs[0].Functions {
		f.EachLoop(func(l Loop, parent *Loop) {
			location := fmt.Sprintf("%s - %s:%d-%d", e.module(f), f.File, l.First, l.Last)
			identity := []string{strconv.Itoa(l.ID), location, f.Name, l.level(parent)}
			table = append(table, slices.Concat(identity, code.figures(code.loops[l.ID]), l.staticCells()))
		})
	}
	return table
}
