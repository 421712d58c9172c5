package calltree_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

func names(name string) schema.Names {
	return schema.Names{Module: "app", Function: name, ShortName: name}
}

// stack interns frames that are written as in "main:3 f:7 g".
func stack(tree *calltree.Tree, text string) (frames []calltree.FrameID) {
	for frame := range strings.FieldsSeq(text) {
		name, line, _ := strings.Cut(frame, ":")
		f := calltree.Frame{Names: names(name)}
		_, _ = fmt.Sscan(line, &f.Line) // A frame may have no line.
		frames = append(frames, tree.Frame(f))
	}
	return frames
}

func want[Row any](t *testing.T, rows []Row, text func(Row) string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		got = append(got, text(row))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestExplainLeavesTheRestUnknown(t *testing.T) {
	run := &schema.Run{Functions: []schema.Function{{Names: names("g")}, {Names: names("f")}}}
	run.Functions[0].Coverage = schema.Of(80.0)
	run.Functions[1].Coverage = schema.Of(20.0)
	tree := calltree.New()
	tree.AddShare(stack(tree, "main:3 f:7 f:7 g"), schema.Int{}, 30)
	tree.AddShare(stack(tree, "main:3 f:7 f:7 g"), schema.Of[int64](5), 10)
	tree.AddShare(stack(tree, "main:3 f:8 g"), schema.Int{}, 15)
	tree.AddShare(stack(tree, "main:3 f:8 g"), schema.Int{}, 5)
	tree.Explain(run)

	want(t, run.CallPaths, func(p schema.CallPath) string { return fmt.Sprint(p.Stack, p.LoopID.V, p.CallersKnown, p.Coverage.V) },
		"[main f f g] 0 true 30", "[main f f g] 5 true 10", "[main f g] 0 true 20", "[g] 0 false 20", "[f] 0 false 20")
	want(t, run.CallEdges, func(e schema.CallEdge) string {
		return fmt.Sprint(e.Caller, ">", e.Callee, " ", e.Line.V, e.Coverage.V)
	},
		"main>f 3 60", "f>f 7 40", "f>g 7 40", "f>g 8 20")
	want(t, run.Functions, func(f schema.Function) string { return fmt.Sprint(f.Function, " ", f.Coverage.V, f.WithCallees.V) },
		"g 80 80", "f 20 80", "main 0 60")
	if run.CallPathsPct != schema.Of(60.0) {
		t.Errorf("the paths explain %v", run.CallPathsPct)
	}
}

func TestFillTellsThreadsApart(t *testing.T) {
	for unit, slowest := range map[string]schema.Float{schema.Seconds: schema.Of(6.0), "cycles": {}} {
		run, tree := &schema.Run{}, calltree.New()
		run.Unit = unit
		first := tree.Thread(schema.Thread{Thread: schema.Of[int64](1)})
		second := tree.Thread(schema.Thread{Thread: schema.Of[int64](2)})
		tree.Add(first, stack(tree, "main f"), 6)
		tree.Add(second, stack(tree, "start f"), 2)
		tree.Add(second, stack(tree, "g"), 2)
		tree.Fill(run)
		want(t, run.ThreadFunctions, func(f schema.ThreadFunction) string { return fmt.Sprint(f.Function, " ", f.Coverage.V, f.OwnCost.V) },
			"f 100 6", "f 50 2", "g 50 2")
		f := run.Functions[0]
		if f.Coverage.V != 80 || f.MaxThread != slowest || f.ActiveThreads.V != 2 || run.Cost.V != 10 || run.CallPathsPct.V != 80 {
			t.Errorf("in %s, got %+v in %+v", unit, f, run.Facts)
		}
	}
}

// The time with callees is counted here sample by sample.
func TestWithCalleesOnRandomStacks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	run, tree := &schema.Run{}, calltree.New()
	under := map[string]float64{}
	const samples = 1000
	for range samples {
		var frames []string
		for range 1 + random.IntN(6) {
			frames = append(frames, fmt.Sprint("f", random.IntN(8)))
		}
		tree.Add(calltree.NoThread, stack(tree, strings.Join(frames, fmt.Sprintf(":%d ", random.IntN(3)))), 1)
		slices.Sort(frames)
		for _, name := range slices.Compact(frames) {
			under[name] += 100.0 / samples
		}
	}
	tree.Fill(run)
	if len(run.Functions) != len(under) {
		t.Errorf("there are %d functions, want %d", len(run.Functions), len(under))
	}
	for _, f := range run.Functions {
		if math.Abs(f.WithCallees.V-under[f.Function]) > 1e-9 {
			t.Errorf("%s has %v with its callees, want %v", f.Function, f.WithCallees.V, under[f.Function])
		}
	}
}
