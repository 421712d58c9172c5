package loaders

import (
	"testing"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// One pass through each path takes 2 + 8 cycles, and 1 + 0.25 when vectorized: 8
// times less. The mean of the paths' own speed-ups would be 17.
func TestSpeedupOfSeveralPaths(t *testing.T) {
	g, err := grid.Delimited("a_cqa.csv", "cycles L1;cycles L1 if clean;cycles L1 if fully vectorized;\n"+
		"2;2;1;\n8;3;0.25;\n5;2.5;0.625;\n", ';')
	if err != nil {
		t.Fatal(err)
	}
	l, err := vocab.ReadCQA(g)
	if err != nil {
		t.Fatal(err)
	}
	if l.SpeedupNoScalarInt.V != 2 || l.SpeedupFullyVectorized.V != 8 {
		t.Errorf("got speed-ups of %v and %v, want 2 and 8", l.SpeedupNoScalarInt, l.SpeedupFullyVectorized)
	}
}

func finished(run *schema.Run) *schema.Run {
	b := assemble.Builder{Report: schema.Report{Runs: []*schema.Run{run}}}
	return b.Finish(assemble.Overrides{}).Runs[0]
}

func TestWorkersFromTheCategorisation(t *testing.T) {
	run := &schema.Run{Facts: schema.Facts{MPICommand: "mpirun -n 2"}}
	for _, ids := range [][2]int64{{10, 10}, {10, 11}, {20, 20}, {20, 20}} {
		thread := schema.Thread{Host: "a", Process: schema.Of(ids[0]), Thread: schema.Of(ids[1])}
		run.ThreadCategories = append(run.ThreadCategories, schema.ThreadCategory{Category: "Exe", Thread: thread})
	}
	finished(run)
	if got := [3]int64{run.ObservedProcesses.V, run.ObservedThreads.V, run.Workers.V}; got != [3]int64{2, 3, 2} {
		t.Errorf("got processes, threads and workers %v, want 2, 3 and 2", got)
	}
}

func TestUnsampledNestIsNotFree(t *testing.T) {
	zero := schema.Of(0.0)
	outer := schema.Loop{LoopID: schema.Of[int64](1), Level: schema.Outermost, InclusiveMaxThread: zero}
	outer.Coverage = zero
	outer.Module = "app"
	inner := schema.Loop{LoopID: schema.Of[int64](2), Level: schema.Innermost, Parent: outer.LoopID}
	inner.Cost = schema.Cost{Coverage: schema.Of(40.0), MaxThread: schema.Of(4.0)}
	inner.Module = "app"
	run := finished(&schema.Run{Loops: []schema.Loop{outer, inner}, AllLoops: true})
	if got := run.Loops[0]; got.InclusiveMaxThread.Valid || got.InclusivePct.V != 40 {
		t.Errorf("the nest has %v s and %v%%, want an unknown time and 40%%", got.InclusiveMaxThread, got.InclusivePct)
	}
}
