package derive_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

// busyThreads returns n threads of one process, with ids from first.
func busyThreads(first, n int64, category string, seconds float64) (rows []schema.ThreadCategory) {
	for id := range n {
		rows = append(rows, inCategory(1, first+id, category, seconds))
	}
	return rows
}

func TestWorkersThatRan(t *testing.T) {
	main := busyThreads(1, 1, "Exe", 10)
	for name, c := range map[string]struct {
		threads         []schema.ThreadCategory
		configured, tag int64
		want            int64
		estimated       bool
	}{
		"helpers":               {threads: slices.Concat(main, busyThreads(2, 3, "IO", 0.1)), want: 1},
		"helpers and no team":   {threads: slices.Concat(main, busyThreads(2, 3, "IO", 0.1)), configured: 4, want: 1},
		"a team that sleeps":    {threads: slices.Concat(main, busyThreads(2, 3, "Exe", 0.1)), configured: 4, want: 4},
		"a spinning helper":     {threads: slices.Concat(main, busyThreads(2, 1, "MPI", 10)), configured: 1, want: 1},
		"more than configured":  {threads: busyThreads(1, 6, "Exe", 9), configured: 2, want: 6},
		"steps":                 {threads: busyThreads(1, 20, "Exe", 1), want: 2, estimated: true},
		"steps, but configured": {threads: busyThreads(1, 20, "Exe", 1), configured: 4, want: 4},
		"steps with a tag":      {threads: busyThreads(1, 20, "Exe", 1), tag: 4, want: 4, estimated: true},
		"all threads by a tag":  {threads: busyThreads(1, 20, "Exe", 1), tag: 20, want: 20},
		"threads that wait":     {threads: busyThreads(1, 4, "Exe", 1), want: 4},
		"one long thread":       {threads: slices.Concat(busyThreads(1, 1, "Exe", 5), busyThreads(2, 9, "Exe", 0.5)), want: 10},
	} {
		run := &schema.Run{ThreadCategories: c.threads}
		run.Wall = schema.Of(10.0)
		run.Threads = schema.Int{V: c.configured, Valid: c.configured > 0}
		tags := derive.Overrides{Threads: schema.Int{V: c.tag, Valid: c.tag > 0}}
		derive.CountWorkers(run, tags)
		derive.Finish(&schema.Report{Runs: []*schema.Run{run}}, tags)
		if run.Workers.V != c.want || run.WorkersEstimated != c.estimated || run.ConfiguredWorkers.V != c.configured {
			t.Errorf("%s: got %v workers of %v, estimated %v; want %d of %d, estimated %v", name,
				run.Workers, run.ConfiguredWorkers, run.WorkersEstimated, c.want, c.configured, c.estimated)
		}
	}
}

func TestLaunchedProgram(t *testing.T) {
	for _, c := range []struct {
		command, want string
		modules       []string
	}{
		{"<executable> -np 2 --oversubscribe solver in/data", "solver", []string{"tool", "solver"}},
		{"<executable> -np 2 ./run.sh", "solver", []string{"libx.so", "solver"}},
		{"<executable> --hostfile ./hosts -np 2 ./solver", "solver", nil},
		{"<executable> -np 2", "mpiexec.hydra", nil},
	} {
		run := &schema.Run{Facts: schema.Facts{Executable: "/bin/mpiexec.hydra", Command: c.command}}
		for i, module := range c.modules {
			run.Functions = append(run.Functions, sampled(module, float64(50-i), 1))
		}
		if got := finished(run)[0].App; got != c.want {
			t.Errorf("%s: got the app %q, want %q", c.command, got, c.want)
		}
	}
}
