package callgrind

import (
	"slices"

	"github.com/perfql/perfql/loaders/internal/calltree"
)

// cycle is a number for functions that can call themselves through each other.
type cycle int

// noCycle is that of any other function.
const noCycle cycle = 0

// markCycles sets each function's cycle. It finds the strongly connected components by Kosaraju's method.
func markCycles(functions []*function, edges []*edge) {
	callees := newWalk(len(functions))
	callers := newWalk(len(functions))
	for _, e := range edges {
		callees.link(e.caller.id, e.callee.id)
		callers.link(e.callee.id, e.caller.id)
	}
	var order []calltree.FrameID
	for _, f := range functions {
		order = callees.appendReached(order, f.id)
	}
	last := noCycle
	for _, id := range slices.Backward(order) {
		component := callers.appendReached(nil, id)
		if len(component) < 2 {
			continue
		}
		last++
		for _, member := range component {
			functions[member].cycle = last
		}
	}
}

// walk goes through the calls in one direction, and comes to each function once.
type walk struct {
	next [][]calltree.FrameID
	seen []bool
}

func newWalk(functions int) walk {
	return walk{next: make([][]calltree.FrameID, functions), seen: make([]bool, functions)}
}

func (w walk) link(from, to calltree.FrameID) { w.next[from] = append(w.next[from], to) }

// appendReached appends the functions not yet seen that one leads to, each after those that it leads to.
func (w walk) appendReached(list []calltree.FrameID, id calltree.FrameID) []calltree.FrameID {
	if w.seen[id] {
		return list
	}
	w.seen[id] = true
	for _, other := range w.next[id] {
		list = w.appendReached(list, other)
	}
	return append(list, id)
}
