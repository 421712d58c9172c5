package calltree

import (
	"slices"

	"github.com/perfql/perfql/schema"
)

// edge is the calls from one frame to one function.
type edge struct {
	site   FrameID
	callee FunctionID
}

type edgeTally struct {
	edge
	tally
}

// sumEdges returns the cost under each edge, in the order in which the paths first take them.
func (t *Tree) sumEdges() []edgeTally {
	sums := make([]edgeTally, 0, len(t.frames))
	index := make(map[edge]int32, len(t.frames))
	for position, p := range t.paths {
		for depth := 1; depth < len(p.frames); depth++ {
			e := edge{FrameID(p.frames[depth-1]), t.functionOf[p.frames[depth]]}
			at, known := index[e]
			if !known {
				at = int32(len(sums))
				index[e] = at
				sums = append(sums, edgeTally{edge: e})
			}
			sums[at].add(position, p.cost)
		}
	}
	return sums
}

func (t *Tree) writeEdges(run *schema.Run, toPercent float64) {
	sums := t.sumEdges()
	run.CallEdges = slices.Grow(run.CallEdges, len(sums))
	for _, sum := range sums {
		at := t.frames[sum.site]
		caller := t.functions[at.function]
		callee := t.functions[sum.callee]
		run.CallEdges = append(run.CallEdges, schema.CallEdge{
			Caller: caller.Function, CallerModule: caller.Module,
			Callee: callee.Function, CalleeModule: callee.Module,
			File: at.file, Line: at.knownLine(),
			Coverage: schema.Of(sum.cost * toPercent),
		})
	}
}
