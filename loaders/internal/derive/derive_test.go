package derive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

func count(n int64) schema.Int { return schema.Of(n) }

func sampled(module string, coverage float64, threads int64) (f schema.Function) {
	f.Module = module
	f.Coverage = schema.Of(coverage)
	f.ActiveThreads = count(threads)
	return f
}

func inCategory(process, thread int64, category string, time float64) schema.ThreadCategory {
	ids := schema.Thread{Process: count(process), Thread: count(thread)}
	row := schema.ThreadCategory{Category: category, Thread: ids}
	row.Time = schema.Of(time)
	return row
}

func finished(runs ...*schema.Run) []*schema.Run {
	derive.Finish(&schema.Report{Runs: runs}, derive.Overrides{})
	return runs
}

func TestCountWorkers(t *testing.T) {
	underMPI := schema.Facts{
		MPICommand: "mpirun", Processes: count(1), ObservedProcesses: count(4), ObservedThreads: count(8),
	}
	hybrid := schema.Facts{Processes: count(2), Threads: count(3), ObservedThreads: count(9)}
	teams := []schema.Region{{RequestedThreads: count(4)}, {Level: count(1), RequestedThreads: count(7)}}
	categorised := []schema.ThreadCategory{
		inCategory(1, 1, "Exe", 1), inCategory(1, 2, "Exe", 1), inCategory(3, 3, "Exe", 1),
	}
	functions := []schema.Function{sampled("a", 1, 5), sampled("a", 1, 2)}
	for name, c := range map[string]struct {
		run  schema.Run
		tags derive.Overrides
		want schema.Int
	}{
		"unknown":                   {},
		"configured":                {run: schema.Run{Facts: hybrid}, want: count(6)},
		"tagged":                    {schema.Run{Facts: hybrid}, derive.Overrides{Processes: count(5)}, count(15)},
		"ranks, not helper threads": {run: schema.Run{Facts: underMPI}, want: count(4)},
		"outermost team":            {run: schema.Run{Regions: teams}, want: count(4)},
		"busiest function":          {run: schema.Run{Functions: functions}, want: count(5)},
		"categorised processes":     {run: schema.Run{ThreadCategories: categorised}, want: count(2)},
	} {
		derive.CountWorkers(&c.run, c.tags)
		if c.run.Workers != c.want {
			t.Errorf("%s: got %v workers, want %v", name, c.run.Workers, c.want)
		}
	}
}

func TestApp(t *testing.T) {
	var region schema.Region
	region.Module = "regions"
	functions := []schema.Function{
		sampled("libmpi.so.40", 40, 1), sampled("binary", 30, 1),
		sampled("tool", 12, 1), sampled("solver", 9, 1), sampled("solver", 9, 1),
	}
	for want, run := range map[string]*schema.Run{
		"given":   {Facts: schema.Facts{Executable: "/opt/given"}, Functions: functions},
		"solver":  {Functions: functions},
		"loops":   {Loops: []schema.Loop{{Names: schema.Names{Module: "loops"}}}},
		"regions": {Regions: []schema.Region{region}},
		"":        {},
	} {
		if got := finished(run)[0].App; got != want {
			t.Errorf("got the app %q, want %q", got, want)
		}
	}
}

func TestRenameModule(t *testing.T) {
	old := schema.Names{Module: "old"}
	run := &schema.Run{
		Functions:       []schema.Function{{Names: old}, sampled("other", 1, 1)},
		Loops:           []schema.Loop{{Names: old}},
		ThreadFunctions: []schema.ThreadFunction{{Names: old}},
		ThreadLoops:     []schema.ThreadLoop{{Names: old}},
	}
	derive.RenameModule(run, "old", "new")
	got := fmt.Sprintln(run.Functions[0].Module, run.Functions[1].Module, run.Loops[0].Module,
		run.ThreadFunctions[0].Module, run.ThreadLoops[0].Module)
	if want := "new other new new new\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRenameModuleInCallsAndAdvice(t *testing.T) {
	run := &schema.Run{
		CallFrames: []schema.CallFrame{{Names: schema.Names{Module: "old"}}},
		CallEdges: []schema.CallEdge{
			{CallerModule: "old", CalleeModule: "other"},
			{CallerModule: "other", CalleeModule: "old"},
		},
		Counters: []schema.Counter{{Module: "old"}},
		Advice:   []schema.Advice{{Module: "old"}, {Module: "other"}},
	}
	derive.RenameModule(run, "old", "new")
	got := fmt.Sprintln(run.CallFrames[0].Module,
		run.CallEdges[0].CallerModule, run.CallEdges[0].CalleeModule,
		run.CallEdges[1].CallerModule, run.CallEdges[1].CalleeModule,
		run.Counters[0].Module, run.Advice[0].Module, run.Advice[1].Module)
	if want := "new new other other new new new other\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelsAndRepeats(t *testing.T) {
	run := func(label string, facts schema.Facts) *schema.Run { return &schema.Run{Label: label, Facts: facts} }
	var got []string
	for _, run := range finished(
		run("", schema.Facts{}),
		run("/x/gcc", schema.Facts{}),
		run("/x/icx", schema.Facts{}),
		run("/y/icx", schema.Facts{}),
		run("a", schema.Facts{Config: "c", Command: "solve  -n 1"}),
		run("a", schema.Facts{Config: "c", Command: "solve -n 1"}),
		run("input", schema.Facts{Config: "c", Command: "solve -n 2"}),
		run("cpu", schema.Facts{Config: "c", Command: "solve -n 1", CPU: "other"}),
		run("threads", schema.Facts{Config: "c", Command: "solve -n 1", Threads: count(2)}),
	) {
		got = append(got, run.Label+"="+run.Config)
	}
	const want = "run_0=run_0 gcc=gcc /x/icx=/x/icx /y/icx=/y/icx a=a a#6=a input=input cpu=cpu threads=threads"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestCategories(t *testing.T) {
	byThread := &schema.Run{ThreadCategories: []schema.ThreadCategory{
		inCategory(1, 1, "MPI", 1), inCategory(1, 1, "Exe", 4), inCategory(2, 2, "Exe", 3), inCategory(2, 2, "IO", 0),
	}}
	mixed := sampled("a", 80, 1)
	mixed.Categories.Set("Exe", 75)
	mixed.Categories.Set("Math", 25)
	for want, run := range map[string]*schema.Run{
		"Exe 87.5 program;MPI 12.5 mpi;":       byThread,
		"Exe 60 program;Math 20 math-library;": {Functions: []schema.Function{mixed}},
	} {
		var got strings.Builder
		for _, c := range finished(run)[0].Categories {
			fmt.Fprintf(&got, "%s %v %s;", c.Category, c.Coverage.V, c.Role)
		}
		if got.String() != want {
			t.Errorf("got %s, want %s", &got, want)
		}
	}
}

func TestSecretsAreMaskedAfterRepeatsAreFound(t *testing.T) {
	withSecret := func(secret string) *schema.Run {
		option := "--password=" + secret
		run := &schema.Run{Label: option, Functions: []schema.Function{sampled("a", 1, 1)}}
		run.Facts = schema.Facts{Config: "c", Command: "a " + option, Comments: option}
		run.Env.Set("API_TOKEN", secret)
		run.Functions[0].CompilerOptions = option
		run.Functions[0].Extra.Set("password", secret)
		run.Metrics = []schema.Metric{{Metric: "flags", Text: option}}
		run.Notices = []schema.Notice{{Message: option}}
		run.Advice = []schema.Advice{{Module: option, Title: option, Text: option, Remedy: option}}
		return run
	}
	runs := finished(withSecret("hunter2"), withSecret("hunter3"))
	if text := fmt.Sprintf("%+v %+v", *runs[0], *runs[1]); strings.Contains(text, "hunter") {
		t.Errorf("a secret is left in %s", text)
	}
	if runs[0].Label == runs[1].Label || runs[0].Config == runs[1].Config {
		t.Errorf("runs that differ in a secret are one: %q and %q", runs[0].Label, runs[1].Label)
	}
}
