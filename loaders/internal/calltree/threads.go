package calltree

import (
	"cmp"
	"maps"
	"slices"

	"github.com/perfql/perfql/schema"
)

// ThreadID stands for a thread in one Tree.
type ThreadID int32

// NoThread is for a profile that does not tell its threads apart.
const NoThread ThreadID = -1

type threadFunction struct {
	thread   ThreadID
	function FunctionID
}

// threads is each thread's own cost in each function.
type threads struct {
	threadList  []schema.Thread
	threadIDs   map[schema.Thread]ThreadID
	threadCosts map[threadFunction]float64
}

// Thread returns the same id for equal threads.
func (t *Tree) Thread(thread schema.Thread) ThreadID {
	if t.threadIDs == nil {
		t.threadIDs = map[schema.Thread]ThreadID{}
		t.threadCosts = map[threadFunction]float64{}
	}
	id, known := t.threadIDs[thread]
	if !known {
		id = ThreadID(len(t.threadList))
		t.threadIDs[thread] = id
		t.threadList = append(t.threadList, thread)
	}
	return id
}

// Fill makes a run's functions, threads and paths from the stacks alone. Set the run's Unit
// first: only seconds fill the columns of times. If no stack has a caller, there are no paths.
func (t *Tree) Fill(run *schema.Run) {
	own := t.ownCosts()
	total := 0.0
	for _, cost := range own {
		total += cost
	}
	if total == 0 {
		return
	}
	run.Cost = schema.Of(total)
	run.Functions = slices.Grow(run.Functions, len(own))
	rowOf := make([]int, len(own))
	for id, cost := range own {
		if cost == 0 {
			continue
		}
		f := schema.Function{Names: t.functions[id], OwnCost: schema.Of(cost)}
		f.Coverage = schema.Of(100 * cost / total)
		rowOf[id] = len(run.Functions)
		run.Functions = append(run.Functions, f)
	}
	t.writeThreads(run, rowOf)
	Times(run)
	if slices.ContainsFunc(t.paths, func(p path) bool { return len(p.frames) > 1 }) {
		t.writeCalls(run, 100/total)
	}
}

// writeThreads adds the rows for each thread, and what they say of the functions, whose positions rowOf has.
func (t *Tree) writeThreads(run *schema.Run, rowOf []int) {
	keys := slices.SortedFunc(maps.Keys(t.threadCosts), func(a, b threadFunction) int {
		return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(a.function, b.function))
	})
	totals := make([]float64, len(t.threadList))
	for _, key := range keys {
		totals[key.thread] += t.threadCosts[key]
	}
	run.ThreadFunctions = slices.Grow(run.ThreadFunctions, len(keys))
	for _, key := range keys {
		cost := t.threadCosts[key]
		row := schema.ThreadFunction{Names: t.functions[key.function], Thread: t.threadList[key.thread]}
		row.OwnCost = schema.Of(cost)
		row.Coverage = schema.Of(100 * cost / totals[key.thread])
		f := &run.Functions[rowOf[key.function]]
		f.ActiveThreads = schema.Of(f.ActiveThreads.V + 1)
		run.ThreadFunctions = append(run.ThreadFunctions, row)
	}
}
