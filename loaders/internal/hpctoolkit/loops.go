package hpctoolkit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// loopKey is the same for one loop in all the contexts that reach it.
type loopKey struct {
	header calltree.Frame
	offset uint64
	parent *loop
}

// loop is a loop of one function. What it calls, even inlined, is the callee's cost.
type loop struct {
	loopKey
	id        int64
	depth     int64
	lastLine  int64
	children  []*loop
	own       spread
	inclusive spread
}

// spread is a cost for each thread. The costs of one thread come together.
type spread struct {
	threads []schema.Thread
	costs   []float64
	total   float64
}

func (s *spread) add(thread schema.Thread, cost float64) {
	if len(s.threads) == 0 || s.threads[len(s.threads)-1] != thread {
		s.threads = append(s.threads, thread)
		s.costs = append(s.costs, 0)
	}
	s.costs[len(s.costs)-1] += cost
	s.total += cost
}

func newLoop(key loopKey, id int64) *loop {
	l := &loop{loopKey: key, id: id, depth: 1}
	if key.parent != nil {
		l.depth = key.parent.depth + 1
		key.parent.children = append(key.parent.children, l)
	}
	return l
}

// reach extends the loop, and those around it, to a line of its body. The loop may be nil.
func (l *loop) reach(line calltree.Frame) {
	for ; l != nil; l = l.parent {
		if line.File == l.header.File {
			l.lastLine = max(l.lastLine, line.Line)
		}
	}
}

func (l *loop) add(thread schema.Thread, cost float64) {
	l.own.add(thread, cost)
	for ; l != nil; l = l.parent {
		l.inclusive.add(thread, cost)
	}
}

func (l *loop) level() string {
	switch {
	case l.parent == nil && len(l.children) == 0:
		return schema.Single
	case l.parent == nil:
		return schema.Outermost
	case len(l.children) == 0:
		return schema.Innermost
	}
	return schema.InBetween
}

type loopWriter struct {
	run *schema.Run
	// threadCosts is each thread's whole cost. It is empty if threads are not told apart.
	threadCosts map[schema.Thread]float64
}

// writeLoops adds the loops that have a cost to a run that has its functions.
func writeLoops(run *schema.Run, loops []*loop) {
	// A program that hpcstruct did not analyse has loops all the same, so their absence says nothing.
	if len(loops) == 0 {
		return
	}
	run.AllLoops = true
	w := loopWriter{run, map[schema.Thread]float64{}}
	for _, row := range run.ThreadFunctions {
		w.threadCosts[row.Thread] += row.OwnCost.V
	}
	outermost := map[schema.Names][]*loop{}
	for _, l := range loops {
		if l.parent == nil {
			outermost[l.header.Names] = append(outermost[l.header.Names], l)
		}
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		if f.OwnCost.V == 0 || len(outermost[f.Names]) == 0 {
			continue
		}
		outside := f.OwnCost.V
		for _, l := range outermost[f.Names] {
			outside -= l.inclusive.total
		}
		if outside < noise*f.OwnCost.V {
			outside = 0
		}
		f.OutsideLoopsPct, f.OutsideLoops = w.share(outside)
		w.write(outermost[f.Names], "")
	}
}

// share returns a cost as a percentage of the run, and as that part of the profiled time.
func (w loopWriter) share(cost float64) (percent, seconds schema.Float) {
	part := cost / w.run.Cost.V
	return schema.Of(100 * part), schema.Float{V: part * w.run.Profiled.V, Valid: w.run.Profiled.Valid}
}

func (w loopWriter) seconds(cost float64) schema.Float {
	if w.run.Unit != schema.Seconds {
		return schema.Float{}
	}
	return schema.Of(cost)
}

func (w loopWriter) write(siblings []*loop, prefix string) {
	slices.SortStableFunc(siblings, func(a, b *loop) int { return cmp.Compare(b.inclusive.total, a.inclusive.total) })
	for i, l := range siblings {
		if l.inclusive.total == 0 {
			return
		}
		row := w.row(l)
		row.TreePath = fmt.Sprintf("%s%04d", prefix, i+1)
		if len(w.threadCosts) > 0 {
			w.addThreads(&row, l)
		}
		w.run.Loops = append(w.run.Loops, row)
		w.write(l.children, row.TreePath+".")
	}
}

func (w loopWriter) row(l *loop) schema.Loop {
	row := schema.Loop{Names: l.header.Names, LoopID: schema.Of(l.id), Depth: schema.Of(l.depth), Level: l.level()}
	if l.parent != nil {
		row.Parent = schema.Of(l.parent.id)
	}
	if l.header.Line > 0 {
		row.File = l.header.File
		row.LineFirst = schema.Of(l.header.Line)
		row.LineLast = schema.Of(l.lastLine)
	}
	row.Coverage, row.Time = w.share(l.own.total)
	row.InclusivePct, row.Inclusive = w.share(l.inclusive.total)
	row.ThreadSum = w.seconds(l.own.total)
	return row
}

func (w loopWriter) addThreads(row *schema.Loop, l *loop) {
	row.InclusiveMaxThread = w.seconds(slices.Max(l.inclusive.costs))
	row.ActiveThreads = schema.Of(int64(len(l.own.threads)))
	if len(l.own.threads) == 0 {
		row.MaxThread = w.seconds(0)
		return
	}
	row.MaxThread = w.seconds(slices.Max(l.own.costs))
	row.MinThread = w.seconds(slices.Min(l.own.costs))
	row.AvgThread = w.seconds(l.own.total / float64(len(l.own.costs)))
	for i, thread := range l.own.threads {
		cost := l.own.costs[i]
		part := schema.ThreadLoop{Names: row.Names, LoopID: row.LoopID, Thread: thread}
		part.Coverage = schema.Of(100 * cost / w.threadCosts[thread])
		part.Time = w.seconds(cost)
		w.run.ThreadLoops = append(w.run.ThreadLoops, part)
	}
}
