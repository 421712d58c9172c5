package gpu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

// In each file, add runs twice for 3 ms in all, and scale once for 1 ms.
const (
	nsysSummary = "Time (%),Total Time (us),Instances,Avg (us),Name\n" +
		"75.0,3000.0,2,1500.0,\"add(int, int)\"\n25.0,1000.0,1,1000.0,scale\n"
	nsysTrace = "Start (ns),Duration (ns),GrdX,Strm,Name\n" +
		"0,1000000,8,7,\"add(int, int)\"\n5,2000000,8,8,_Z3addii\n9,1000000,8,9,scale\n9,500000,,7,[CUDA memset]\n"
	nsysCalls  = "Time (%),Total Time (ns),Num Calls,Name\n100.0,5,1,cudaMalloc\n"
	nsysOutput = "Generating SQLite file r.sqlite from r.nsys-rep\n" +
		"Processing [r.sqlite] with [cuda_api_sum.py]...\n" + nsysCalls + "\n" +
		"Processing [r.sqlite] with [cuda_gpu_kern_sum.py]...\n" + nsysSummary + "\n" +
		"Processing [r.sqlite] with [cuda_gpu_trace.py]...\n" + nsysTrace
	rocprofSummary = "\"Name\",\"Calls\",\"TotalDurationNs\",\"AverageNs\",\"Percentage\"\n" +
		"\"add(int, int)\",2,3000000,1500000,75\n\"scale\",1,1000000,1000000,25\n"
	rocprofRows = "\"add(int, int)\",1700000000000000001,1700000000001000001\n" +
		"\"add(int, int)\",1700000000000000100,1700000000002000100\nscale,5,1000005\n"
	rocprofTrace  = "KernelName,BeginNs,EndNs\n" + rocprofRows
	rocprof3Trace = "Kernel_Name,Start_Timestamp,End_Timestamp\n" + rocprofRows
)

func load(t *testing.T, files madeup.Files) (reports []*schema.Report, err error) {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(content)}
	}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: folder})
	defer found.Close()
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), loaders.Options{})
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func TestRealProfiles(t *testing.T) {
	profiletest.Check(t, "nsys/")
	profiletest.Check(t, "rocprof/")
}

func TestEachFormGivesTheSameKernelsOnce(t *testing.T) {
	for name, files := range map[string]madeup.Files{
		"nsys summary":    {"a": nsysSummary},
		"nsys windows":    {"a": "\ufeff" + strings.ReplaceAll(nsysSummary, "\n", "\r\n")},
		"nsys trace":      {"a": nsysTrace},
		"nsys output":     {"a": nsysOutput},
		"nsys pair":       {"r_cuda_gpu_trace.csv": nsysTrace, "r_cuda_gpu_kern_sum.csv": nsysSummary},
		"rocprof summary": {"r.stats.csv": rocprofSummary},
		"rocprof trace":   {"a": rocprofTrace},
		"rocprof pair":    {"r.csv": rocprofTrace, "r.stats.csv": rocprofSummary, "r.hip_stats.csv": rocprofSummary},
		"rocprof untimed": {"r.csv": "Index,KernelName\n0,scale\n", "r.stats.csv": rocprofSummary},
		"rocprof 3":       {"1_kernel_trace.csv": rocprof3Trace, "1_kernel_stats.csv": rocprofSummary},
	} {
		reports, err := load(t, files)
		if len(reports) != 1 {
			t.Errorf("%s: got %d reports and %v, want one", name, len(reports), err)
			continue
		}
		run := reports[0].Runs[0]
		got := []string{reports[0].Info.Tool}
		onTheClock := run.Wall.Valid || run.Profiled.Valid
		for _, f := range run.Functions {
			got = append(got, fmt.Sprintf("%s %.9g s %.0f%% %d", f.Function, f.ThreadSum.V, f.Coverage.V, f.Calls.V))
			onTheClock = onTheClock || f.MaxThread.Valid || f.Time.Valid
		}
		want := []string{strings.Fields(name)[0], "add(int, int) 0.003 s 75% 2", "scale 0.001 s 25% 1"}
		if !slices.Equal(got, want) || onTheClock {
			t.Errorf("%s: got %q, want %q; has a time on the clock: %v", name, got, want, onTheClock)
		}
	}
}

func TestTwoPairsAreTwoReports(t *testing.T) {
	reports, err := load(t, madeup.Files{
		"a.csv": rocprofTrace, "a.stats.csv": rocprofSummary,
		"b.csv": rocprof3Trace, "b.stats.csv": rocprofSummary,
	})
	if len(reports) != 2 {
		t.Errorf("got %d reports and %v, want two", len(reports), err)
	}
}

func TestCopiesAreCounted(t *testing.T) {
	run := profiletest.Run(t, fixture.File(t, "trace.csv", nsysTrace))
	if len(run.Notices) != 1 || !strings.Contains(run.Notices[0].Message, "1 of them took 0.0005 s") {
		t.Errorf("got the notices %v", run.Notices)
	}
}

func TestLookAlikesArePassedOver(t *testing.T) {
	reports, err := load(t, madeup.Files{
		"calls.csv":           nsysCalls,
		"ranges.csv":          "Time (%),Total Time (ns),Instances,Style,Range\n100.0,5,1,PushPop,step\n",
		"mpi.csv":             "Time (%),Total Time (ns),Instances,Source,Name\n100.0,5,1,start-wait,MPI_Wait\n",
		"counters.csv":        "Kernel_Name,Counter_Name,Start_Timestamp,End_Timestamp\nscale,SQ_WAVES,1,2\n",
		"1_hip_api_stats.csv": rocprofSummary,
		"notes.md":            "Time for an example:\n\n" + nsysSummary,
		"parse.py":            "example = '''\n" + rocprofTrace + "'''\n",
	})
	if len(reports) > 0 || err != nil {
		t.Errorf("got %d reports and %v", len(reports), err)
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		strings.TrimSuffix(nsysSummary, "le\n"):                         "a:3: the file is cut short",
		strings.TrimSuffix(nsysSummary, "25.0,1000.0,1,1000.0,scale\n"): "add up to 75.0%",
		rocprofTrace + "scale,9\n":                                      "a:5: the row has 2 columns",
		rocprofTrace + "scale,9,8\n":                                    "a:5: \"9\" and \"8\" are no start and end",
		nsysTrace + "0,NaN,8,7,scale\n":                                 "a:6: \"NaN\" is no time",
		"KernelName,BeginNs,EndNs\n":                                    "no time of any kernel",
	} {
		if _, err := load(t, madeup.Files{"a": content}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{nsysSummary, nsysTrace, nsysOutput, rocprofSummary, rocprofTrace} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		reports, _ := load(t, madeup.Files{"a": content})
		for _, report := range reports {
			isOurs := report.Info.Tool == "nsys" || report.Info.Tool == "rocprof"
			if isOurs && !(report.Runs[0].Cost.V > 0) {
				t.Errorf("got the cost %v", report.Runs[0].Cost)
			}
		}
	})
}
