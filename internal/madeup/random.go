package madeup

import (
	"fmt"
	"math/rand/v2"
)

// spellings are the kinds of name that the functions have in turn.
var spellings = []string{
	"kernel_%d",
	"ns::step%d(int, double*)",
	"void apply<Op<%d, 2>, float>(Grid const&)",
	"solve%d._omp_fn.0",
	"opérateur_%d",
}

// Random returns an experiment in which each function has up to three loops.
// The same seed gives the same one.
func Random(seed uint64, runs, functions, threads int) Experiment {
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), seed: seed, threads: threads}
	e := Experiment{App: "app", Flags: "GNU C17 13.2.0 -O3 -march=znver4"}
	for n := range runs {
		run := Run{Label: fmt.Sprint("run_", n), Processes: 1, Threads: threads}
		for i := range functions {
			run.Functions = append(run.Functions, g.function(i))
		}
		run.Wall = 1.01 * run.profile().profiled
		e.Runs = append(e.Runs, run)
	}
	return e
}

type generator struct {
	random  *rand.Rand
	seed    uint64
	threads int
}

// times draws for each thread a time from 0.01 to 2 s.
func (g generator) times() []float64 {
	drawn := make([]float64, g.threads)
	for thread := range drawn {
		drawn[thread] = float64(1+g.random.IntN(200)) / 100
	}
	return drawn
}

// function returns function number i, which has the same loops in every run.
// A file holds ten functions of a hundred lines each.
func (g generator) function(i int) Function {
	f := Function{
		Name:  fmt.Sprintf(spellings[i%len(spellings)], i),
		File:  fmt.Sprintf("file%d.c", i/10),
		Times: g.times(),
	}
	firstLine := 100 * (i % 10)
	loop := func(n, first, last int, inner ...Loop) Loop {
		return Loop{ID: 3*i + n, First: firstLine + first, Last: firstLine + last, Times: g.times(), Inner: inner}
	}
	switch (uint64(i) + g.seed) % 3 {
	case 1:
		f.Loops = []Loop{loop(0, 10, 20)}
	case 2:
		inner := loop(1, 20, 30)
		f.Loops = []Loop{loop(0, 10, 50, inner), loop(2, 60, 70)}
	}
	return f
}
