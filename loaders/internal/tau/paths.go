package tau

import (
	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// addPaths adds the paths that start at a root. TAU keeps only the innermost timers of a path that is
// deeper than TAU_CALLPATH_DEPTH. The callers of such a one count as unknown, and it only gives an edge.
func addPaths(run *schema.Run, paths []*tally, total float64) {
	isCalled := make([]bool, len(run.Functions))
	for _, path := range paths {
		for _, id := range path.timers[1:] {
			isCalled[id] = true
		}
	}
	tree := calltree.New()
	roots := map[int64]bool{}
	var frames []calltree.FrameID
	for _, path := range paths {
		if isCalled[path.timers[0]] {
			continue
		}
		frames = frames[:0]
		for _, id := range path.timers {
			frames = append(frames, tree.Frame(calltree.Frame{Names: run.Functions[id].Names}))
		}
		roots[int64(frames[0])] = true
		tree.AddShare(frames, schema.Int{}, share(path.exclusive, total).V)
	}
	tree.Explain(run)
	// A root has no callers, so nothing is unknown about its own time.
	for i := range run.CallPaths {
		path := &run.CallPaths[i]
		if !path.CallersKnown && roots[path.Frames[0]] {
			path.CallersKnown = true
			run.CallPathsPct.V = min(100, run.CallPathsPct.V+path.Coverage.V)
		}
	}
}

type edge struct{ caller, callee int }

// addEdges takes the last call of each path, which is known also where the path is cut.
func addEdges(run *schema.Run, paths []*tally, flat []tally, total float64) {
	var edges []edge
	sums := map[edge]tally{}
	for _, path := range paths {
		last := len(path.timers) - 1
		e := edge{path.timers[last-1], path.timers[last]}
		sum, known := sums[e]
		if !known {
			edges = append(edges, e)
		}
		sum.calls += path.calls
		if !passesThrough(path.timers[:last], e) { // Under recursion the outer call has this one's time.
			sum.inclusive += path.inclusive
		}
		sums[e] = sum
	}
	run.CallEdges = make([]schema.CallEdge, len(edges))
	for i, e := range edges {
		run.CallEdges[i] = schema.CallEdge{
			Caller:   run.Functions[e.caller].Function,
			Callee:   run.Functions[e.callee].Function,
			Calls:    schema.Of(int64(sums[e].calls)),
			Coverage: share(min(sums[e].inclusive, flat[e.callee].inclusive), total),
		}
	}
}

func passesThrough(timers []int, e edge) bool {
	for i := 1; i < len(timers); i++ {
		if e == (edge{timers[i-1], timers[i]}) {
			return true
		}
	}
	return false
}
