package assemble

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// key identifies a row within a run.
type key struct {
	module, name string
	id           int64
}

func functionKey(f *schema.Function) key { return key{module: f.Module, name: f.Function} }
func metricKey(m *schema.Metric) key     { return key{name: m.Metric} }

func regionKey(r *schema.Region) key {
	return key{r.Module, cmp.Or(r.Address, r.Function), r.AncestorThread.V}
}

func loopKey(l *schema.Loop) key {
	if !l.LoopID.Valid || l.Module == "" {
		return key{l.Module, l.File + " " + l.Function, l.LoopID.V<<32 | l.LineFirst.V}
	}
	return key{module: l.Module, id: l.LoopID.V}
}

// pair returns for each row of src the index of its match in dst, or -1. Rows
// that share a key, as static functions can, are matched in order.
func pair[Row any](dst, src []Row, keyOf func(*Row) key) []int {
	// Both hold an index plus one, so that 0 stands for no row.
	first := make(map[key]int, len(dst))
	next := make([]int, len(dst))
	for i := len(dst) - 1; i >= 0; i-- {
		k := keyOf(&dst[i])
		next[i] = first[k]
		first[k] = i + 1
	}
	matches := make([]int, len(src))
	for i := range src {
		k := keyOf(&src[i])
		matches[i] = first[k] - 1
		if matches[i] >= 0 {
			first[k] = next[matches[i]]
		}
	}
	return matches
}

// mergeRows fills the rows of dst from their matches, and appends the other rows of src that keep accepts.
func mergeRows[Row any](
	dst, src []Row, keyOf func(*Row) key, fillRow func(dst, src *Row), keep func(*Row) bool,
) []Row {
	if len(dst) == 0 || len(src) == 0 {
		if len(src) > 0 && keep == nil {
			return src
		}
		return dst
	}
	for i, at := range pair(dst, src, keyOf) {
		if at >= 0 {
			fillRow(&dst[at], &src[i])
		} else if keep == nil || keep(&src[i]) {
			dst = append(dst, src[i])
		}
	}
	return dst
}

// merge adds src to dst. With fillOnly, the only new rows are the unsampled
// loops that the tree needs.
func merge(dst, src *schema.Run, fillOnly bool) {
	dst.Label = cmp.Or(dst.Label, src.Label)
	Fill(&dst.Facts, &src.Facts)

	dst.Loops = withModules(dst.Loops, src.Loops)
	src.Loops = withModules(src.Loops, dst.Loops)

	var keepFunction func(*schema.Function) bool
	var keepLoop func(*schema.Loop) bool
	if fillOnly {
		keepFunction = func(*schema.Function) bool { return false }
		keepLoop = enclosing(dst.Loops, src.Loops)
	} else {
		dst.AllLoops = dst.AllLoops || src.AllLoops
	}
	dst.Functions = mergeRows(dst.Functions, src.Functions, functionKey, Fill, keepFunction)
	dst.Loops = mergeRows(dst.Loops, src.Loops, loopKey, fillLoop, keepLoop)
	dst.Regions = mergeRows(dst.Regions, src.Regions, regionKey, Fill, nil)
	dst.Metrics = mergeRows(dst.Metrics, src.Metrics, metricKey, func(_, _ *schema.Metric) {}, nil)
	dst.Categories = orElse(dst.Categories, src.Categories)
	dst.ThreadCategories = orElse(dst.ThreadCategories, src.ThreadCategories)
	dst.ThreadFunctions = orElse(dst.ThreadFunctions, src.ThreadFunctions)
	dst.ThreadLoops = orElse(dst.ThreadLoops, src.ThreadLoops)
	dst.Advice = orElse(dst.Advice, src.Advice)
	dst.Activity = orElse(dst.Activity, src.Activity)
	if len(dst.CallPaths) == 0 { // The paths refer to the frames, so all come from one source.
		dst.CallPaths = src.CallPaths
		dst.CallFrames = src.CallFrames
		dst.CallEdges = src.CallEdges
	}
	dst.Notices = append(dst.Notices, src.Notices...)
}

// withModules returns the loops of a table without a column of modules, each with the module of the one
// loop among others that has its id and function. They would otherwise count a second time.
func withModules(loops, others []schema.Loop) []schema.Loop {
	lacksModule := func(l schema.Loop) bool { return l.Module == "" && l.LoopID.Valid }
	if !slices.ContainsFunc(loops, lacksModule) {
		return loops
	}
	byID := map[schema.Int][]*schema.Loop{}
	for i := range others {
		byID[others[i].LoopID] = append(byID[others[i].LoopID], &others[i])
	}
	loops = slices.Clone(loops)
	for i, l := range loops {
		if !lacksModule(l) {
			continue
		}
		var modules []string
		for _, other := range byID[l.LoopID] {
			if l.Function == other.Function || l.Function == "" || other.Function == "" {
				modules = append(modules, other.Module)
			}
		}
		if len(modules) == 1 {
			loops[i].Module = modules[0]
		}
	}
	return loops
}

func orElse[Row any](rows, others []Row) []Row {
	if len(rows) > 0 {
		return rows
	}
	return others
}

// enclosing returns a test for the loops of tree that enclose one of sampled.
func enclosing(sampled, tree []schema.Loop) func(*schema.Loop) bool {
	needed := map[key]bool{}
	if slices.ContainsFunc(tree, func(l schema.Loop) bool { return l.Parent.Valid }) {
		for i := range sampled {
			needed[loopKey(&sampled[i])] = true
		}
		for i := len(tree) - 1; i >= 0; i-- { // children follow their parents
			if l := &tree[i]; l.Parent.Valid && needed[loopKey(l)] {
				needed[key{module: l.Module, id: l.Parent.V}] = true
			}
		}
	}
	return func(l *schema.Loop) bool { return needed[loopKey(l)] }
}

func fillLoop(dst, src *schema.Loop) {
	// The tree of some versions puts inlined lines in the caller's file; a flat table is right.
	isFlat := !src.Parent.Valid && !src.Depth.Valid
	if isFlat && src.LineFirst.Valid && src.File != dst.File && dst.SourceRanges == "" {
		dst.Source = src.Source
	} else if src.SourceRanges == "" {
		AdoptSource(dst, src.Source)
	}
	Fill(dst, src)
}

// AdoptSource gives a loop the lines that MAQAO shows for it, if they fit its
// own ranges: they choose among several files, and take in nested loops.
func AdoptSource(l *schema.Loop, shown schema.Source) {
	if shown.Contains(l.Source) || shown.LineFirst.Valid && strings.Contains(","+l.SourceRanges, ","+shown.File+":") {
		l.Source = shown
	}
}

// Fill gives each unknown column of a row its value in another row.
func Fill[Row any](dst, src *Row) {
	fill(reflect.ValueOf(dst).Elem(), reflect.ValueOf(src).Elem())
}

// groups are the embedded structs whose columns are filled one by one; the
// others, such as a file with its lines, only make sense whole.
var groups = []reflect.Type{
	reflect.TypeFor[schema.Names](), reflect.TypeFor[schema.Cost](),
	reflect.TypeFor[schema.Reported](), reflect.TypeFor[schema.Provenance](),
}

func fill(dst, src reflect.Value) {
	for i := range dst.NumField() {
		to, from := dst.Field(i), src.Field(i)
		switch {
		case from.IsZero():
		case to.IsZero():
			to.Set(from)
		case slices.Contains(groups, to.Type()):
			fill(to, from)
		case to.Type() == reflect.TypeFor[schema.Map[string]]():
			m, _ := reflect.TypeAssert[*schema.Map[string]](to.Addr())
			others, _ := reflect.TypeAssert[schema.Map[string]](from)
			*m = union(*m, others)
		}
	}
}

func union(m, others schema.Map[string]) schema.Map[string] {
	has := make(map[string]bool, len(m))
	for _, e := range m {
		has[e.Key] = true
	}
	m = slices.Clip(m) // runs can share one map
	for _, e := range others {
		if !has[e.Key] {
			m = append(m, e)
		}
	}
	return m
}
