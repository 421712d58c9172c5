// Package madeup invents experiments for tests and benchmarks. An experiment is
// given as each thread's time in each piece of code; the package works out the
// figures that MAQAO would print, and writes them in any container.
package madeup

import (
	"cmp"
	"slices"
)

// Experiment is one report.
type Experiment struct {
	App   string
	Flags string // The compiler's options for all source files.
	Runs  []Run
}

// Run is one run. Thread t of process p is number p*Threads+t in all Times.
type Run struct {
	Label     string
	Config    string // Repeats share it.
	Started   string // It is written as 2006-01-02 15:04:05.
	Processes int
	Threads   int
	Wall      float64
	Functions []Function
}

// Function is a function. Times is each thread's time outside its loops.
type Function struct {
	Name     string
	Module   string // It is the executable, unless given.
	Category string // It is Exe, unless given.
	File     string
	Times    []float64
	Loops    []Loop
}

// Loop is a loop. Times is each thread's time outside nested loops.
type Loop struct {
	ID          int
	First, Last int // Its source lines.
	Times       []float64
	Inner       []Loop

	Vectorized, NoScalar float64 // The static speed-ups. They are 0 if the loop was not analysed.
	Stride1, StrideN     float64
}

// Even returns n times the same time.
func Even(n int, time float64) []float64 { return slices.Repeat([]float64{time}, n) }

// Total returns the time of all threads in the function and its loops.
func (f Function) Total() float64 { return f.inclusive().sum() }

func (f Function) inclusive() times { return withLoops(f.Times, f.Loops) }
func (f Function) category() string { return cmp.Or(f.Category, "Exe") }

// EachLoop visits the function's loops, outer ones first, with their parent or nil.
func (f Function) EachLoop(visit func(l Loop, parent *Loop)) {
	var walk func(loops []Loop, parent *Loop)
	walk = func(loops []Loop, parent *Loop) {
		for _, l := range loops {
			visit(l, parent)
			walk(l.Inner, &l)
		}
	}
	walk(f.Loops, nil)
}

// level returns MAQAO's word for the loop's place in its nest.
func (l Loop) level(parent *Loop) string {
	hasInner := len(l.Inner) > 0
	switch {
	case parent == nil && hasInner:
		return "Outermost"
	case parent == nil:
		return "Single"
	case hasInner:
		return "InBetween"
	}
	return "Innermost"
}

func (e Experiment) module(f Function) string { return cmp.Or(f.Module, e.App) }
