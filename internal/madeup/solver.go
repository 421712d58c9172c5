package madeup

// Solver returns a small scalability experiment whose answers can be worked out
// on paper. In seconds for each thread:
//
//	                  t1      t4
//	wall time         100     50
//	compute           2       0.5  0.5  0.5  0.5
//	  loop 1          8       2    2    2    2
//	    loop 2        60      24   20   20   16    4x if vectorized, 1.5x without scalar integers
//	setup             20      20   0    0    0
//	exp               10      2.5  2.5  2.5  2.5
//	gomp_barrier_wait         0    4    4    8
//	all               100     49   29   29   29
func Solver() Experiment {
	serial := solverTimes{
		compute: Even(1, 2),
		outer:   Even(1, 8),
		inner:   Even(1, 60),
		setup:   Even(1, 20),
		exp:     Even(1, 10),
	}
	parallel := solverTimes{
		compute: Even(4, 0.5),
		outer:   Even(4, 2),
		inner:   []float64{24, 20, 20, 16},
		setup:   []float64{20},
		exp:     Even(4, 2.5),
	}
	barrier := Function{
		Name:     "gomp_barrier_wait",
		Module:   "libgomp.so.1",
		Category: "OMP",
		Times:    []float64{0, 4, 4, 8},
	}
	return Experiment{
		App:   "solver",
		Flags: "GNU C17 13.2.0 -O3 -march=znver4 -fno-tree-vectorize",
		Runs: []Run{
			{Label: "t1", Processes: 1, Threads: 1, Wall: 100, Functions: serial.functions()},
			{Label: "t4", Processes: 1, Threads: 4, Wall: 50, Functions: append(parallel.functions(), barrier)},
		},
	}
}

// solverTimes is the threads' times in the code that both runs have.
type solverTimes struct {
	compute, outer, inner, setup, exp []float64
}

func (t solverTimes) functions() []Function {
	inner := Loop{ID: 2, First: 20, Last: 30, Times: t.inner, Vectorized: 4, NoScalar: 1.5, Stride1: 1, StrideN: 3}
	outer := Loop{ID: 1, First: 10, Last: 40, Times: t.outer, Inner: []Loop{inner}}
	return []Function{
		{Name: "compute", File: "compute.c", Times: t.compute, Loops: []Loop{outer}},
		{Name: "setup", File: "setup.c", Times: t.setup},
		{Name: "exp", Module: "libm.so.6", Category: "Math", Times: t.exp},
	}
}
