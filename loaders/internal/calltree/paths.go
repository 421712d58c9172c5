package calltree

import (
	"slices"

	"github.com/perfql/perfql/schema"
)

// negligible is a share of the run, in percent, that is left over only by rounding.
const negligible = 1e-6

// Explain adds the paths to a run that has its functions. Each function gets a further
// path, without callers, for the part of its coverage that no stack explains.
func (t *Tree) Explain(run *schema.Run) {
	run.CallPathsPct = schema.Of(0.0)
	if !slices.ContainsFunc(t.paths, t.knowsCallers) {
		return
	}
	leaves := make([]FrameID, len(run.Functions))
	for i := range run.Functions {
		leaves[i] = t.Frame(Frame{Names: run.Functions[i].Names})
	}
	// Several rows may have one name, as static functions do.
	explained := t.ownCosts()
	for i, leaf := range leaves {
		function := t.functionOf[leaf]
		coverage := run.Functions[i].Coverage.V
		if rest := coverage - explained[function]; rest > negligible {
			t.addPath([]FrameID{leaf}, schema.Int{}, rest)
		}
		explained[function] = max(0, explained[function]-coverage)
	}
	t.writeCalls(run, 1)
}

func (t *Tree) knowsCallers(p path) bool { return t.Rooted || len(p.frames) > 1 }

// writeCalls fills all that follows from the paths. A cost times toPercent is a share of the run.
func (t *Tree) writeCalls(run *schema.Run, toPercent float64) {
	known := 0.0
	run.CallPaths = make([]schema.CallPath, len(t.paths))
	used := make([]bool, len(t.frames))
	for i, p := range t.paths {
		row := schema.CallPath{
			Stack:        make([]string, len(p.frames)),
			Frames:       make([]int64, len(p.frames)),
			LoopID:       p.loop,
			CallersKnown: t.knowsCallers(p),
			Coverage:     schema.Of(p.cost * toPercent),
		}
		for depth, id := range p.frames {
			row.Stack[depth] = t.frames[id].ShortName
			row.Frames[depth] = int64(id)
			used[id] = true
		}
		if row.CallersKnown {
			known += row.Coverage.V
		}
		run.CallPaths[i] = row
	}
	run.CallPathsPct = schema.Of(min(known, 100))
	for id, f := range t.frames {
		if used[id] {
			row := schema.CallFrame{Frame: schema.Of(int64(id)), Names: f.Names, File: f.File, Line: f.line()}
			run.CallFrames = append(run.CallFrames, row)
		}
	}
	t.writeEdges(run, toPercent)
	t.writeWithCallees(run, toPercent)
}

func (f Frame) line() schema.Int { return schema.Int{V: f.Line, Valid: f.Line > 0} }

// tally sums costs so that a path counts once, however often it passes through the same thing.
type tally struct {
	cost     float64
	lastPath int // One more than the position of the last path that was counted.
}

func (s *tally) add(position int, cost float64) {
	if s.lastPath != position+1 {
		s.lastPath = position + 1
		s.cost += cost
	}
}

func (t *Tree) writeEdges(run *schema.Run, toPercent float64) {
	type edge struct {
		site   FrameID
		callee functionID
	}
	var edges []edge
	var sums []tally
	index := map[edge]int{}
	for position, p := range t.paths {
		for depth := 1; depth < len(p.frames); depth++ {
			e := edge{p.frames[depth-1], t.functionOf[p.frames[depth]]}
			at, known := index[e]
			if !known {
				at = len(edges)
				index[e] = at
				edges = append(edges, e)
				sums = append(sums, tally{})
			}
			sums[at].add(position, p.cost)
		}
	}
	for at, e := range edges {
		caller, callee := t.frames[e.site], t.functions[e.callee]
		run.CallEdges = append(run.CallEdges, schema.CallEdge{
			Caller: caller.Function, CallerModule: caller.Module,
			Callee: callee.Function, CalleeModule: callee.Module,
			File: caller.File, Line: caller.line(),
			Coverage: schema.Of(sums[at].cost * toPercent),
		})
	}
}

// writeWithCallees also gives a row to each caller that has none, since it was never sampled itself.
func (t *Tree) writeWithCallees(run *schema.Run, toPercent float64) {
	below := make([]tally, len(t.functions)) // The cost of other functions' samples under each.
	for position, p := range t.paths {
		sampled := t.functionOf[p.last()]
		for _, id := range p.frames {
			if function := t.functionOf[id]; function != sampled {
				below[function].add(position, p.cost)
			}
		}
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		id, inTree := t.functionIDs[f.Names]
		f.WithCallees = f.Coverage
		if inTree && f.Coverage.Valid {
			f.WithCallees.V += below[id].cost * toPercent
			below[id].cost = 0 // Of several rows with one name, the first gets the callees.
		}
	}
	for id, sum := range below {
		if sum.cost > 0 {
			run.Functions = append(run.Functions, unsampled(t.functions[id], sum.cost*toPercent))
		}
	}
}

func unsampled(names schema.Names, withCallees float64) schema.Function {
	f := schema.Function{Names: names, OwnCost: schema.Of(0.0), WithCallees: schema.Of(withCallees)}
	f.Coverage = schema.Of(0.0)
	f.ActiveThreads = schema.Of[int64](0)
	return f
}
