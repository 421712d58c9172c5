package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// sampledProgram is a made-up program, with the stacks that a profiler finds it in.
type sampledProgram struct {
	random    *rand.Rand
	functions []sampledFunction
}

type sampledFunction struct {
	name, module  string
	address, size int
	callees       [callSites]int
}

// callSite is a function, and which of its calls it is making.
type callSite struct{ function, call int }

const callSites = 4

var (
	sampledModules = []string{
		"/home/user/build/bin/solver", "/home/user/build/bin/solver", "/home/user/build/lib/libmesh.so.2",
		"/opt/petsc/lib/libpetsc.so.3.20", "/usr/lib/x86_64-linux-gnu/libhdf5.so.103",
	}
	sampledWords = strings.Fields(`apply assemble block boundary cell compute dense edge exchange face factor field flux
		gather grid halo index kernel level limit matrix mesh node norm pack patch reduce refine residual scatter smooth
		solve sparse state stencil step sweep update vector`)
)

func newSampledProgram(functions int) *sampledProgram {
	p := &sampledProgram{random: rand.New(rand.NewPCG(1, uint64(functions)))}
	address := 0x1000
	for i := range functions {
		f := sampledFunction{name: p.name(i), module: sampledModules[i%len(sampledModules)], address: address}
		f.size = 64 << p.random.IntN(6)
		for call := range f.callees {
			f.callees[call] = p.random.IntN(functions)
		}
		address += f.size
		p.functions = append(p.functions, f)
	}
	return p
}

// name spells a function as C, Fortran or C++ would.
func (p *sampledProgram) name(number int) string {
	word := func() string { return sampledWords[p.random.IntN(len(sampledWords))] }
	switch p.random.IntN(4) {
	case 0:
		return fmt.Sprintf("__%s_MOD_%s%d", word(), word(), number)
	case 1:
		return fmt.Sprintf("%s::%s<double, %d>::%s%d", word(), word(), number%4, word(), number)
	}
	return fmt.Sprintf("%s_%s%d", word(), word(), number)
}

// stacks returns so many stacks, the outermost frame first. Each branches off an earlier one, so that they share
// their starts as real ones do. Their depths are spread evenly between the two bounds.
func (p *sampledProgram) stacks(count, shallowest, deepest int) [][]callSite {
	stacks := make([][]callSite, count)
	for i := range stacks {
		depth := shallowest + p.random.IntN(deepest-shallowest+1)
		stack := []callSite{{}}
		if i > 0 {
			earlier := stacks[p.random.IntN(i)]
			shared := 1 + p.random.IntN(min(depth, len(earlier)))
			stack = slices.Clone(earlier[:shared])
		}
		stacks[i] = p.descend(stack, depth)
	}
	return stacks
}

// descend follows calls at random from a stack's last function, until the stack is so deep.
func (p *sampledProgram) descend(stack []callSite, depth int) []callSite {
	for len(stack) < depth {
		last := &stack[len(stack)-1]
		last.call = p.random.IntN(callSites)
		stack = append(stack, callSite{function: p.functions[last.function].callees[last.call]})
	}
	return stack
}

// offset returns where in its function a call is.
func (p *sampledProgram) offset(site callSite) int {
	return p.functions[site.function].size/callSites*site.call + 5 + site.function%11
}
