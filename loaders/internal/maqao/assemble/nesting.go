package assemble

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

func ownerKey(l *schema.Loop) key { return key{module: l.Module, name: l.Function} }

// inferParents nests the loops of a flat table that gives inclusive figures. A
// parent is accepted only where its lines hold the child's and, in every run,
// the inclusive coverage of its children is what its own has beyond the exclusive.
func inferParents(b *Builder) (inferred bool) {
	first := b.Runs[0].Loops
	isFullProfile := b.Runs[0].AllLoops && len(b.Runs[0].Functions) > 0
	byFunction := map[key][]*schema.Loop{}
	for i := range first {
		l := &first[i]
		if l.Parent.Valid || !l.InclusivePct.Valid || !l.LoopID.Valid || isFullProfile {
			return false
		}
		byFunction[ownerKey(l)] = append(byFunction[ownerKey(l)], l)
	}
	parents := map[key]key{}
	for _, loops := range byFunction {
		candidates(loops, parents)
	}
	if len(parents) == 0 {
		return false
	}
	refuted := map[key]bool{}
	for _, run := range b.Runs {
		inside, children := map[key]float64{}, map[key]float64{}
		for i := range run.Loops {
			if parent, ok := parents[loopKey(&run.Loops[i])]; ok {
				inside[parent] += run.Loops[i].InclusivePct.V
				children[parent]++
			}
		}
		for i := range run.Loops {
			l := &run.Loops[i]
			k := loopKey(l)
			if l.InclusivePct.V > 0 && math.Abs(l.InclusivePct.V-l.Coverage.V-inside[k]) > 0.011*(children[k]+2) {
				refuted[k] = true
			}
		}
	}
	for _, run := range b.Runs {
		for i := range run.Loops {
			if parent, ok := parents[loopKey(&run.Loops[i])]; ok && !refuted[parent] {
				run.Loops[i].Parent = schema.Of(parent.id)
				inferred = true
			}
		}
	}
	if inferred {
		b.Noticef(schema.At(first[0].OriginFile, 0), "the table gives no nesting; "+
			"parent_loop_id is worked out from source lines and checked against inclusive coverage")
	}
	return inferred
}

// candidates finds for each loop of one function the tightest loop around its lines.
func candidates(loops []*schema.Loop, parents map[key]key) {
	slices.SortStableFunc(loops, func(a, b *schema.Loop) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.LineFirst.V, b.LineFirst.V),
			cmp.Compare(b.LineLast.V, a.LineLast.V), cmp.Compare(b.InclusivePct.V, a.InclusivePct.V))
	})
	var open []*schema.Loop
	for _, l := range loops {
		for len(open) > 0 && !open[len(open)-1].Contains(l.Source) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && !l.IsTop() && l.Level != "" && l.Module != "" {
			parents[loopKey(l)] = loopKey(open[len(open)-1])
		}
		if l.Level != "" && !l.IsLeaf() {
			open = append(open, l)
		}
	}
}

// completeTree works out depths, and inclusive figures from exclusive ones or
// the reverse. listed is set if parents come from the report and were not inferred.
func completeTree(run *schema.Run, listed bool) {
	loops := run.Loops
	index := make(map[key]int, len(loops))
	for i := range loops {
		index[loopKey(&loops[i])] = i
	}
	children := make([][]int, len(loops))
	loose := map[key]bool{} // functions with a loop whose place is unknown
	var roots []int
	for i := range loops {
		l := &loops[i]
		if parent, ok := index[key{module: l.Module, id: l.Parent.V}]; ok && l.Parent.Valid {
			children[parent] = append(children[parent], i)
			continue
		}
		roots = append(roots, i)
		if l.IsTop() {
			l.Depth = schema.Of[int64](1)
		} else {
			loose[ownerKey(l)] = true
		}
	}
	var visit func(i, depth int)
	visit = func(i, depth int) {
		l := &loops[i]
		var inside nested
		for _, c := range children[i] {
			if listed && l.Depth.Valid {
				loops[c].Depth = schema.Of(l.Depth.V + 1)
			}
			if depth < vocab.MaxLoopDepth {
				visit(c, depth+1)
			}
			inside.add(loops[c].InclusivePct, loops[c].Inclusive)
		}
		if l.IsLeaf() {
			l.InclusiveMaxThread = l.InclusiveMaxThread.Or(l.MaxThread)
			l.MaxThread = l.MaxThread.Or(l.InclusiveMaxThread)
		}
		// MAQAO prints 0 for a loop that was never sampled itself, whatever its children took.
		if l.InclusiveMaxThread.V == 0 && l.Coverage.V == 0 && inside.pct > 0.02 {
			l.InclusiveMaxThread = schema.Float{}
		}
		if l.InclusivePct.Valid && l.InclusivePct.V == 0 && inside.pct > 0.02 {
			run.Notices = append(run.Notices, vocab.Noticef(l.Origin,
				"loop %d has an inclusive coverage of 0 although loops in it were sampled; theirs is stored",
				l.LoopID.V))
			l.InclusivePct = schema.Float{}
			l.Inclusive = schema.Float{}
			l.InclusiveMaxThread = schema.Float{}
		} else if !l.IsLeaf() && (!run.AllLoops || loose[ownerKey(l)]) {
			return
		}
		complete(&l.Coverage, &l.InclusivePct, inside.pct, inside.lacksPct)
		complete(&l.Time, &l.Inclusive, inside.time, inside.lacksTime)
	}
	for _, i := range roots {
		visit(i, 1)
	}
	costs := make([]float64, len(loops)) // Sorting is several times faster on these than on the rows.
	for i := range loops {
		l := &loops[i]
		costs[i] = l.InclusiveMaxThread.Or(l.Inclusive).Or(l.MaxThread).Or(l.Coverage).V
	}
	number(loops, costs, roots, children, "")
}

// number gives each of siblings, and the loops in it, its place in the tree.
func number(loops []schema.Loop, costs []float64, siblings []int, children [][]int, prefix string) {
	slices.SortStableFunc(siblings, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	var count map[key]int // the roots are of many functions
	if prefix == "" {
		count = make(map[key]int, len(siblings))
	}
	for n, i := range siblings {
		if count != nil {
			n = count[ownerKey(&loops[i])]
			count[ownerKey(&loops[i])]++
		}
		loops[i].TreePath = prefix + strconv.Itoa(10000 + min(n+1, 9999))[1:]
		if len(children[i]) > 0 && len(prefix) < 5*vocab.MaxLoopDepth {
			number(loops, costs, children[i], children, loops[i].TreePath+".")
		}
	}
}

// nested sums the figures of the loops inside something.
type nested struct {
	pct, time           float64
	lacksPct, lacksTime bool
}

func (n *nested) add(pct, time schema.Float) {
	n.pct += pct.V
	n.time += time.V
	n.lacksPct = n.lacksPct || !pct.Valid
	n.lacksTime = n.lacksTime || !time.Valid
}

func complete(own, inclusive *schema.Float, inside float64, unknown bool) {
	switch {
	case unknown:
	case own.Valid && !inclusive.Valid:
		*inclusive = schema.Of(derive.Tidy(own.V + inside))
	case inclusive.Valid && !own.Valid:
		*own = schema.Of(derive.Tidy(max(0, inclusive.V-inside)))
	}
}

// completeOutside works out the share of each function that is in none of its loops.
func completeOutside(run *schema.Run) {
	if !run.AllLoops || len(run.Functions) == 0 || run.Functions[0].OutsideLoopsPct.Valid {
		return
	}
	inLoops := make(map[key]nested, min(len(run.Functions), len(run.Loops)))
	namesakes := make(map[key]int, len(run.Functions))
	for i := range run.Loops {
		l := &run.Loops[i]
		sum := inLoops[ownerKey(l)]
		sum.add(l.Coverage, l.Time)
		inLoops[ownerKey(l)] = sum
	}
	for i := range run.Functions {
		namesakes[functionKey(&run.Functions[i])]++
	}
	for i := range run.Functions {
		f := &run.Functions[i]
		if sum, has := inLoops[functionKey(f)]; !has || namesakes[functionKey(f)] == 1 {
			complete(&f.OutsideLoopsPct, &f.Coverage, sum.pct, sum.lacksPct)
			complete(&f.OutsideLoops, &f.Time, sum.time, sum.lacksTime)
		}
	}
}
