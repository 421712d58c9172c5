package derive

import (
	"testing"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

func TestLocksWithinMPIAreMPI(t *testing.T) {
	tree := calltree.New()
	frame := func(module, function string) calltree.FrameID {
		return tree.Frame(calltree.Frame{Names: calltree.Names(module, function)})
	}
	first := tree.Thread(schema.Thread{Thread: schema.Of[int64](1)})
	tree.Add(first, []calltree.FrameID{frame("libmpi.so", "MPI_Bcast"), frame("libpthread.so", "spin")}, 5)
	tree.Add(first, []calltree.FrameID{frame("a", "main"), frame("libpthread.so", "join")}, 5)
	run := &schema.Run{}
	tree.Fill(run)
	run.ObservedThreads = schema.Of[int64](2) // The second has no samples.
	CountWorkers(run, Overrides{})
	Finish(&schema.Report{Runs: []*schema.Run{run}}, Overrides{})
	if run.Functions[0].Role != schema.MPI || run.Functions[1].Role != schema.Sync || run.Workers.V != 1 {
		t.Errorf("got the roles %s and %s, and %d workers", run.Functions[0].Role, run.Functions[1].Role, run.Workers.V)
	}
}
