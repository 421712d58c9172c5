// Package madeup invents experiments for tests and benchmarks. An experiment is
// given as each thread's time in each piece of code; the package works out the
// figures that MAQAO would print, and writes them in any container.
package madeup

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Experiment is one report.
type Experiment struct {
	App   string
	Flags string // the compiler's options for all source files
	Runs  []Run
}

// Run is one run. Thread t of process p is number p*Threads+t in all Times.
type Run struct {
	Label              string
	Config             string // shared by repeats
	Started            string // as 2006-01-02 15:04:05
	Processes, Threads int
	Wall               float64
	Functions          []Function
}

// Function is a function. Times is each thread's time outside its loops.
type Function struct {
	Name, Module, Category string // the module is the executable and the category Exe, unless given
	File                   string
	Times                  []float64
	Loops                  []Loop
}

// Loop is a loop. Times is each thread's time outside nested loops.
type Loop struct {
	ID, First, Last int
	Times           []float64
	Inner           []Loop

	Vectorized, NoScalar float64 // the static speed-ups; 0 if not analysed
	Stride1, StrideN     float64
}

// Even returns n times the same time.
func Even(n int, time float64) []float64 { return slices.Repeat([]float64{time}, n) }

// times is a time for each thread.
type times []float64

func (t times) plus(other times) times {
	sum := make(times, max(len(t), len(other)))
	copy(sum, t)
	for i, v := range other {
		sum[i] += v
	}
	return sum
}

func (t times) at(thread int) float64 {
	if thread < len(t) {
		return t[thread]
	}
	return 0
}

func (t times) sum() (sum float64) {
	for _, v := range t {
		sum += v
	}
	return sum
}

func (t times) greatest() float64 { return slices.Max(append(times{0}, t...)) }

// sampled returns the times of the threads that ran the code.
func (t times) sampled() times {
	return slices.DeleteFunc(slices.Clone(t), func(v float64) bool { return v == 0 })
}

func (t times) active() int    { return len(t.sampled()) }
func (t times) least() float64 { return slices.Min(append(t.sampled(), t.greatest())) }

func withLoops(own times, loops []Loop) times {
	for _, l := range loops {
		own = own.plus(withLoops(l.Times, l.Inner))
	}
	return own
}

// Total returns the time of all threads in the function and its loops.
func (f Function) Total() float64 { return withLoops(f.Times, f.Loops).sum() }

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

func (l Loop) level(parent *Loop) string {
	return map[[2]bool]string{
		{false, false}: "Single", {false, true}: "Outermost", {true, true}: "InBetween", {true, false}: "Innermost",
	}[[2]bool{parent != nil, len(l.Inner) > 0}]
}

// profile is what a run's figures are measured against.
type profile struct {
	active          times
	total, profiled float64
}

func (r Run) profile() profile {
	p := profile{active: make(times, r.Processes*r.Threads)}
	for _, f := range r.Functions {
		for i, v := range withLoops(f.Times, f.Loops) {
			p.active[i] += v
		}
	}
	p.total, p.profiled = p.active.sum(), p.active.greatest()
	return p
}

func (p profile) coverage(t times) float64 { return 100 * t.sum() / p.total }
func (p profile) time(t times) float64     { return t.sum() / p.total * p.profiled }

func (e Experiment) module(f Function) string { return cmp.Or(f.Module, e.App) }

// Random returns an experiment in which each function has up to three loops.
// The same seed gives the same one.
func Random(seed uint64, runs, functions, threads int) Experiment {
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func() []float64 {
		t := make([]float64, threads)
		for i := range t {
			t[i] = float64(1+random.IntN(200)) / 100
		}
		return t
	}
	spellings := []string{"kernel_%d", "ns::step%d(int, double*)", "void apply<Op<%d, 2>, float>(Grid const&)", "solve%d._omp_fn.0", "opérateur_%d"}
	e := Experiment{App: "app", Flags: "GNU C17 13.2.0 -O3 -march=znver4"}
	for n := range runs {
		run := Run{Label: fmt.Sprint("run_", n), Processes: 1, Threads: threads}
		for i := range functions {
			f := Function{Name: fmt.Sprintf(spellings[i%len(spellings)], i), File: fmt.Sprintf("file%d.c", i/10), Times: draw()}
			loop := func(k, first, last int, inner ...Loop) Loop {
				return Loop{ID: 3*i + k, First: 100*(i%10) + first, Last: 100*(i%10) + last, Times: draw(), Inner: inner}
			}
			switch (uint64(i) + seed) % 3 {
			case 1:
				f.Loops = []Loop{loop(0, 10, 20)}
			case 2:
				f.Loops = []Loop{loop(0, 10, 50, loop(1, 20, 30)), loop(2, 60, 70)}
			}
			run.Functions = append(run.Functions, f)
		}
		run.Wall = 1.01 * run.profile().profiled
		e.Runs = append(e.Runs, run)
	}
	return e
}
