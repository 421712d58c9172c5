package main

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/perfql/perfql/internal/madeup"
)

const (
	pathDepth       = 60
	storedFunctions = 500
)

// writeDeepPaths writes so many different stacks as folded text.
func writeDeepPaths(path string, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	random := rand.New(rand.NewPCG(1, 1))
	graph := newLayeredProgram(random)
	seed := maphash.MakeSeed()
	written := map[uint64]bool{}
	for len(written) < count {
		stack := strings.Join(graph.walk(random), ";")
		hash := maphash.String(seed, stack)
		if !written[hash] {
			written[hash] = true
			fmt.Fprintln(out, stack, 1+random.IntN(20))
		}
	}
	return errors.Join(out.Flush(), file.Close())
}

// layeredProgram is a call graph with one layer of functions for each depth.
type layeredProgram [pathDepth][100]layeredFunction

type layeredFunction struct {
	name string
	// callees are places in the next layer.
	callees [4]int
}

func newLayeredProgram(random *rand.Rand) *layeredProgram {
	verbs := []string{"add", "mix", "get", "put", "fit", "map", "run"}
	var program layeredProgram
	for depth := range program {
		for i := range program[depth] {
			f := &program[depth][i]
			f.name = fmt.Sprint(verbs[random.IntN(len(verbs))], depth, "_", i)
			for n := range f.callees {
				f.callees[n] = random.IntN(len(program[depth]))
			}
		}
	}
	return &program
}

// walk returns a stack. Most calls go to a function's first callee, some go through OpenMP,
// some are recursive, and a third of the stacks end in a library.
func (p *layeredProgram) walk(random *rand.Rand) []string {
	stack := append(make([]string, 0, pathDepth+1), "__libc_start_main", "main")
	for depth, at := 0, 0; len(stack) < pathDepth; {
		f := p[depth][at]
		if at%50 == 7 {
			stack = append(stack, "GOMP_parallel")
		}
		stack = append(stack, f.name)
		switch choice := random.IntN(100); {
		case choice < 1:
			continue
		case choice < 85:
			at = f.callees[0]
		default:
			at = f.callees[choice%len(f.callees)]
		}
		depth++
	}
	routines := []string{"MPI_Allreduce", "MPI_Wait", "malloc", "memcpy", "GOMP_barrier"}
	if random.IntN(3) == 0 {
		stack[pathDepth-1] = routines[random.IntN(len(routines))]
	}
	return stack[:pathDepth]
}

// writeBuilds writes an experiment for each build. The builds differ in their options, times and loops.
func writeBuilds(dir string, count int) error {
	for n, name := range buildNames(count) {
		build := madeup.Random(uint64(n), 1, storedFunctions, 2)
		build.Flags += fmt.Sprint(" -finline-limit=", 100+n)
		if err := build.Directory().Save(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func buildNames(count int) []string {
	var names []string
	for n := range count {
		names = append(names, fmt.Sprint("build", n))
	}
	return names
}

// writeNights writes an experiment for each night. After three fifths of them, one function is slower for good.
func writeNights(dir string, count int) error {
	nights := madeup.SteadyNights(rand.New(rand.NewPCG(1, 1)), count, storedFunctions).Slow(0, count*3/5, count, 0.05)
	first := time.Date(2024, time.January, 1, 2, 0, 0, 0, time.UTC)
	for night, wall := range nights.Wall {
		run := madeup.Run{Label: "run_0", Processes: 1, Threads: 1, Wall: wall}
		run.Started = first.AddDate(0, 0, night).Format(time.DateTime)
		for i, times := range nights.Functions {
			// Every function has a sample, since one without would have no row.
			seconds := times[night] + madeup.NightSample
			run.Functions = append(run.Functions, madeup.Function{Name: fmt.Sprint("step", i), Times: []float64{seconds}})
		}
		run.Wall += storedFunctions * madeup.NightSample
		experiment := madeup.Experiment{App: "app", Runs: []madeup.Run{run}}
		if err := experiment.Directory().Save(filepath.Join(dir, fmt.Sprint("night", night))); err != nil {
			return err
		}
	}
	return nil
}
