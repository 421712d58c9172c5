package calltree

import (
	"slices"
	"sync"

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
	// Each pass only reads the tree, and writes fields of the run that the others leave alone.
	var edges sync.WaitGroup
	edges.Go(func() { t.writeEdges(run, toPercent) })
	t.writePaths(run, toPercent)
	t.writeFrames(run)
	t.writeWithCallees(run, toPercent)
	edges.Wait()
}

func (t *Tree) writePaths(run *schema.Run, toPercent float64) {
	shortNames := make([]string, len(t.frames))
	for id, function := range t.functionOf {
		shortNames[id] = t.functions[function].ShortName
	}
	known := 0.0
	run.CallPaths = make([]schema.CallPath, len(t.paths))
	for i, p := range t.paths {
		row := schema.CallPath{
			Stack:        make([]string, len(p.frames)),
			Frames:       p.frames,
			LoopID:       p.loop,
			CallersKnown: t.knowsCallers(p),
			Coverage:     schema.Of(p.cost * toPercent),
		}
		for depth, id := range p.frames {
			row.Stack[depth] = shortNames[id]
		}
		if row.CallersKnown {
			known += row.Coverage.V
		}
		run.CallPaths[i] = row
	}
	run.CallPathsPct = schema.Of(min(known, 100))
}

// writeFrames gives a row to each frame that some path passes through.
func (t *Tree) writeFrames(run *schema.Run) {
	used := make([]bool, len(t.frames))
	for _, p := range t.paths {
		for _, id := range p.frames {
			used[id] = true
		}
	}
	run.CallFrames = slices.Grow(run.CallFrames, len(t.frames))
	for id, at := range t.frames {
		if used[id] {
			row := schema.CallFrame{Frame: schema.Of(int64(id)), Names: t.functions[at.function]}
			row.File = at.file
			row.Line = at.knownLine()
			run.CallFrames = append(run.CallFrames, row)
		}
	}
}

func (s site) knownLine() schema.Int { return schema.Int{V: s.line, Valid: s.line > 0} }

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
	run.Functions = slices.Grow(run.Functions, max(0, len(t.functions)-len(run.Functions)))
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
