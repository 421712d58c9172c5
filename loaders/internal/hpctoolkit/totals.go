package hpctoolkit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// noise is the share of a context's cost that rounding may leave over when its children's are taken off.
const noise = 1e-10

// costs has one metric's inclusive cost for each context.
type costs map[*node]float64

// own returns what each context costs without its children, in the order of the tree.
func (c costs) own() []value {
	nodes := slices.SortedFunc(maps.Keys(c), func(a, b *node) int { return cmp.Compare(a.order, b.order) })
	below := make(costs, len(c))
	for _, n := range nodes {
		below[n.parent] += c[n]
	}
	var own []value
	for _, n := range nodes {
		if cost := c[n] - below[n]; cost > 0 && cost > noise*c[n] {
			own = append(own, value{node: n, cost: cost})
		}
	}
	return own
}

// totals gathers the profiles into a run.
type totals struct {
	*meta
	main    int
	tree    *calltree.Tree
	stack   []calltree.FrameID
	others  []costs // For each metric, over all profiles.
	partial float64
	team    team
}

func newTotals(m *meta) *totals {
	t := &totals{meta: m, main: m.mainMetric(), tree: calltree.New()}
	t.tree.Rooted = true
	for range m.metrics {
		t.others = append(t.others, costs{})
	}
	return t
}

func (t *totals) add(p profile, values []value) {
	main := costs{}
	for _, v := range values {
		// A stream's share of the main metric is no thread's time, so it becomes a counter.
		if v.metric == t.main && (!p.isGPU || t.metrics[t.main].isGPU()) {
			main[v.node] += v.cost
		} else {
			t.others[v.metric][v.node] += v.cost
		}
	}
	own := main.own()
	if !p.isGPU {
		p.thread = t.team.add(p.thread, slices.ContainsFunc(own, func(v value) bool { return v.node.inOpenMP }))
	}
	if len(own) == 0 {
		return
	}
	// Work on a GPU overlaps, and is not the time of the thread that started it.
	thread := calltree.NoThread
	if !t.metrics[t.main].isGPU() {
		thread = t.tree.Thread(p.thread)
	}
	for _, v := range own {
		t.addCost(thread, p.thread, v)
	}
}

func (t *totals) addCost(id calltree.ThreadID, thread schema.Thread, v value) {
	t.stack = t.stack[:0]
	for n := v.node; n != nil; n = n.caller {
		t.stack = append(t.stack, t.tree.Frame(n.frame))
	}
	slices.Reverse(t.stack)
	var loopID schema.Int
	if v.node.loop != nil {
		loopID = schema.Of(v.node.loop.id)
		v.node.loop.add(thread, v.cost)
	}
	t.tree.AddInLoop(id, t.stack, loopID, v.cost)
	if v.node.isPartial {
		t.partial += v.cost
	}
}

// run returns a run without a Cost if nothing was measured.
func (t *totals) run() *schema.Run {
	run := &schema.Run{}
	if len(t.metrics) == 0 {
		return run
	}
	run.Event = t.metrics[t.main].event
	run.Unit = t.metrics[t.main].unit
	run.Executable = t.executable()
	t.team.describe(run)
	t.tree.Fill(run)
	if !run.Cost.Valid {
		return run
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		f.Source = t.sources[f.Names]
		if isOpenMPState(f.Names) {
			f.Category = "OMP"
		}
	}
	writeLoops(run, t.loops)
	t.writeCounters(run)
	t.writeNotices(run)
	return run
}

// executable returns the title if it names a module. It does by default, but the user may give another.
func (t *totals) executable() string {
	for _, n := range t.nodes {
		if n.frame.Module == t.title {
			return t.title
		}
	}
	return ""
}

func (t *totals) writeCounters(run *schema.Run) {
	for i, m := range t.metrics {
		rowOf := map[schema.Names]int{}
		for _, v := range t.others[i].own() {
			names := v.node.frame.Names
			row, known := rowOf[names]
			if !known {
				row = len(run.Counters)
				rowOf[names] = row
				counter := schema.Counter{Module: names.Module, Function: names.Function, Event: m.event, Unit: m.unit}
				run.Counters = append(run.Counters, counter)
			}
			run.Counters[row].Value = schema.Of(run.Counters[row].Value.V + v.cost)
		}
	}
}

func (t *totals) writeNotices(run *schema.Run) {
	note := func(message string) { run.Notices = append(run.Notices, schema.Notice{Message: message}) }
	if t.partial > 0 {
		share := 100 * t.partial / run.Cost.V
		note(fmt.Sprintf("%.3g%% of the run has stacks that lack their outer callers", share))
	}
	if len(t.unread) > 0 {
		note("metrics without inclusive values are left out: " + strings.Join(t.unread, ", "))
	}
}
