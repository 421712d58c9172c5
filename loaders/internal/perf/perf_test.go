package perf_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

const header = `# ========
# hostname : node7
# cmdline : /usr/bin/perf record -gF 99 --call-graph dwarf -e cpu-clock,faults ./app -n 3
# sample duration :   2000.000 ms
#
`

const stacks = `app 10/10 1.000000:          7 page-faults:
	ffffffff81000010 clear_page+0x1 ([kernel.kallsyms])

FS Broker 59 10/11 [001] 1.500000: 3000000 cpu-clock:u:
	    1132 tiny+0x9 (inlined)
	    1132 ns::solve(int, void (*)(int))+0x9 (/opt/my (old)/app)
	    1200 step+0x2 (inlined)
	    1200 main+0x2 (/opt/my (old)/app)

app 10/10 2.000000: 1000000 cpu-clock:u:
	    2000 [unknown] (/lib/libm.so.6 (deleted))
	       0 [unknown] ([unknown])

app 10/10 3.000000: 1000000 cpu-clock:u:
`

func load(t *testing.T, s loaders.Search) (*schema.Run, error) {
	t.Helper()
	found := loaders.Find(t.Context(), s)
	defer found.Close()
	if len(found.Sources) != 1 {
		t.Fatalf("got %d sources and %v", len(found.Sources), found.Errors)
	}
	report, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err != nil {
		return nil, err
	}
	return report.Runs[0], nil
}

func piped(text string) loaders.Search {
	return loaders.Search{Args: []string{"-"}, Stdin: strings.NewReader(text)}
}

func costs(run *schema.Run) string {
	var rows []string
	for _, f := range run.Functions {
		rows = append(rows, fmt.Sprintf("%s/%s %.4g %.4g", f.Module, f.ShortName, f.OwnCost.V, f.WithCallees.V))
	}
	slices.Sort(rows)
	return strings.Join(rows, "; ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if strings.TrimSpace(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRealProfiles(t *testing.T) {
	profiletest.Check(t, "perf/")
	run := profiletest.Run(t, fixture.Profile(t, "perf/heat-scaling/heat-omp4.perf.txt"))
	expect(t, fmt.Sprintln(run.App, run.Workers.V, run.Parallelism), "heat 4 OpenMP")
}

func TestStacks(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(header + stacks))
	_ = writer.Close()
	for _, text := range []string{header + stacks, strings.ReplaceAll(header+stacks, "\n", "\r\n"), packed.String()} {
		run, err := load(t, piped(text))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, costs(run), "/Unknown function 0.001 20; app/main 0 60; app/ns::solve 0.003 60; app/step 0 60; "+
			"libm.so.6/Unknown function 0.001 20")
		expect(t, fmt.Sprintln(run.Event, run.Unit, run.Host, run.Command, run.Wall.V, run.WallEstimated,
			run.ObservedProcesses.V, run.ObservedThreads.V, math.Round(run.CallPathsPct.V), len(run.Notices)),
			"cpu-clock:u s node7 ./app -n 3 2 false 1 2 60 0")
		want := schema.Counter{Module: "kernel", Function: "clear_page", Event: "page-faults", Unit: "page-faults"}
		want.Value = schema.Of(7.0)
		if !slices.Equal(run.Counters, []schema.Counter{want}) {
			t.Errorf("got the counters %v", run.Counters)
		}
	}
}

func TestEqualLinesInOtherSurroundings(t *testing.T) {
	const inlined = "\t2 g (inlined)\n"
	run, err := load(t, piped("a 7 1.0: 1 faults:\n\t9 other (/a)\n\n"+
		"a 7 1.1: 1 faults:\n\t1 f (/a)\n\n"+
		"a 7 1.2: 1 cycles:\n\t1 f (/a)\n"+inlined+"\t2 h (/a)\n\n"+
		"a 7 1.3: 3 cycles:\n\t1 f (/a)\n"+inlined+"\t2 h (/b)\n\n"+
		"a 7 1.4: 6 cycles:\n\t1 f (/a)\n"+inlined))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, costs(run), "/g 0 60; a/f 10 100; a/g 0 10; a/h 0 10; b/g 0 30; b/h 0 30")
}

func TestHeadLines(t *testing.T) {
	for line, want := range map[string]string{
		"  a 7 1.5:  20 cycles:P:  4011 f+0x1 (/a)":                 "cycles 20 7 a/f",
		"a 7 1.5: 20 cpu_core/cycles/u:  4011 f (/a)":               "cycles 20 7 a/f",
		"a 7 1.5: 2000 task-clock/freq=9/:  4011 f (/a)":            "s 2e-06 7 a/f",
		"sshd: u 7 [003] 1.5: cpu-clock:  4011 f (/boot/vmlinux-6)": "samples 1 7 kernel/f",
		"pool 2     7 cycles:  4011 f (/a)":                         "samples 1 7 a/f",
		"pool     7         20 cycles:  4011 f (/a)":                "cycles 20 7 a/f",
		"a 7 1.5:              4011 f (/a)":                         "samples 1 7 a/f",
		"a 7 1.5: 20 cycles:\n\t4011 f (/a)\n  a.c:2":               "cycles 20 7 a/f",
		"a 7 [0] 1.5: sched:sched_switch: add x\n\t4011 f (/a)":     "samples 1 7 a/f",
		"a 7 1.4: PERF_RECORD_COMM: a:7/7\na 7 1.5: e:  1 f (/a)":   "samples 1 7 a/f",
	} {
		run, err := load(t, piped(line+"\n"))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		row := run.ThreadFunctions[0]
		got := fmt.Sprintf("%s %.4g %d %s/%s", run.Unit, run.Cost.V, row.Thread.Thread.V, row.Module, row.Function)
		expect(t, got, want)
	}
}

func TestDoubts(t *testing.T) {
	run, err := load(t, piped(strings.Replace(header, "-gF", "-agF", 1)+
		"a 7 1.0: 5 cpu_atom/cycles/:  1 f (/a)\n"+
		"a 7 1.2: 9 cpu_core/cycles/:  1 f (/a)\n"+
		"a 7 1.5: 9 cpu_core/cycles/:  1 f (/a)\n"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, fmt.Sprintln(run.Cost.V, run.Wall.V, run.WallEstimated, len(run.Notices), run.Command), "18 0.5 true 2")
}

func TestProcessesWithoutTheirIDs(t *testing.T) {
	const first = "a 7 1.0: e:\n\t1 __libc_start_main (/c)\n\na 8 1.1: e:\n\t1 "
	for root, want := range map[string]int64{"start_thread": 1, "__libc_start_main": 0, "f": 0} {
		run, err := load(t, piped(first+root+" (/c)\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := run.ObservedProcesses; got != (schema.Int{V: want, Valid: want > 0}) {
			t.Errorf("with a thread under %s, got %v processes", root, got)
		}
	}
}

func TestNoThreadOutlastsTheRun(t *testing.T) {
	run, err := load(t, piped("a 7 1.0: 500000000 cpu-clock:  1 f (/a)\na 7 1.5: 500000000 cpu-clock:  1 f (/a)\n"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, fmt.Sprintf("%.4g %v", run.Wall.V, run.WallEstimated), "1 true")
}

func TestDamage(t *testing.T) {
	for text, want := range map[string]string{
		stacks[:len(stacks)-5]:                      "stdin:14: the file ends",
		stacks + "Segmentation fault\n":             "stdin:15: this is neither",
		stacks + "app 10/10 4.0: cpu-clock:u:\n":    "stdin:15: only some samples",
		stacks + strings.Repeat("x", 1<<21) + "\n":  "stdin:15: the line is longer",
		stacks + strings.Repeat("\t1 f\n", 1<<16+1): "the stack is deeper",
	} {
		if _, err := load(t, piped(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASearchPassesOverLookAlikesAndData(t *testing.T) {
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: fstest.MapFS{
		"log.txt":   {Data: []byte("server 12 10.5: error: bad request (code 4)\nserver 12 10.6: info: done\n")},
		"notes.md":  {Data: []byte("# Notes\n\nIt printed:\n" + stacks)},
		"perf.data": {Data: []byte("PERFILE2\x00\x00")},
	}})
	defer found.Close()
	if len(found.Sources) != 0 || len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "perf script --header") {
		t.Errorf("got %v and the notes %q", found.Sources, found.Notes)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(header + stacks)
	f.Add("a 7 1.5: 20 cycles:  4011 f+0x1 (/a)\n")
	f.Fuzz(func(t *testing.T, text string) {
		folder := fstest.MapFS{"p": {Data: []byte(text)}}
		found := loaders.Find(t.Context(), loaders.Search{Args: []string{"p"}, FS: folder})
		defer found.Close()
		for _, source := range found.Sources {
			report, err := source.Load(t.Context(), loaders.Options{})
			if err == nil && report.Info.Tool == "perf" && !(report.Runs[0].Cost.V > 0) {
				t.Error("a profile without cost was accepted")
			}
		}
	})
}
