package tau_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

// timers take ten seconds. Their paths are cut at a depth of two.
const timers = `".TAU application" 1 1 1E+06 1E+07 0 GROUP="TAU_DEFAULT"
"void solve(int) C [{src/a.c} {3,1}-{9,1}]  " 1 4 6000000 9000000 0 GROUP="TAU_USER"
"MPI_Wait() [THROTTLED]" 4 0 3000000 3000000 0 GROUP="MPI | TAU_DISABLE"
".TAU application => void solve(int) C [{src/a.c} {3,1}-{9,1}]  " 1 4 6000000 9000000 0 GROUP="TAU_CALLPATH"
"void solve(int) C [{src/a.c} {3,1}-{9,1}]   => MPI_Wait()  " 4 0 3000000 3000000 0 GROUP="TAU_CALLPATH|MPI"
"[SAMPLE] inner [{a.c} {5}]" 20 0 2000000 2000000 0 GROUP="TAU_SAMPLE"
`

func profile(metric, rows string) string {
	return fmt.Sprintf("%d templated_functions_MULTI_%s\n# Name Calls Subrs Excl Incl ProfileCalls # <metadata>"+
		"<attribute><name>Command Line</name><value>a &lt;in</value></attribute></metadata>\n"+
		"%s0 aggregates\n1 userevents\n# eventname\n\"size\" 1 4 4 4 16\n", strings.Count(rows, "\n"), metric, rows)
}

func load(t *testing.T, contents map[string]string) (runs []*schema.Run, err error) {
	t.Helper()
	folder := fstest.MapFS{}
	for name, content := range contents {
		folder["run/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"run"}, FS: folder})
	defer found.Close()
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), loaders.Options{})
		if err != nil {
			return nil, err
		}
		runs = append(runs, report.Runs...)
	}
	return runs, nil
}

func expect(t *testing.T, contents map[string]string, want ...string) {
	t.Helper()
	runs, err := load(t, contents)
	if err != nil || len(runs) != 1 {
		t.Fatalf("got %d runs and %v", len(runs), err)
	}
	r := runs[0]
	got := []string{fmt.Sprintf("%s %g%s wall %g, %d ranks, paths %g%%, %s",
		r.Event, r.Cost.V, r.Unit, r.Wall.V, r.Processes.V, r.CallPathsPct.V, r.Command)}
	for _, f := range r.Functions {
		got = append(got, fmt.Sprintf("%s %s:%d %g%% of %g%%, %d calls, %s",
			f.Function, f.File, f.LineFirst.V, f.Coverage.V, f.WithCallees.V, f.Calls.V, f.Role))
	}
	for _, e := range r.CallEdges {
		got = append(got, fmt.Sprintf("%s > %s %g%%, %d calls", e.Caller, e.Callee, e.Coverage.V, e.Calls.V))
	}
	for _, c := range r.Counters {
		got = append(got, fmt.Sprintf("%s %s %g%s", c.Function, c.Event, c.Value.V, c.Unit))
	}
	for _, n := range r.Notices {
		got = append(got, n.Message)
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("%q is not among\n%s", line, strings.Join(got, "\n"))
		}
	}
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "tau/") }

func TestPathsAndSamplesDoNotAddToTheTimers(t *testing.T) {
	expect(t, map[string]string{"profile.0.0.0": profile("TIME", timers), "profile.2.0.0": profile("TIME", timers)},
		"TIME 20s wall 10, 2 ranks, paths 70%, a <in",
		"void solve(int) a.c:3 60% of 90%, 2 calls, program",
		"MPI_Wait() :0 30% of 30%, 8 calls, mpi",
		"void solve(int) > MPI_Wait() 30%, 8 calls",
		"inner TIME (sampled) 4s",
		"The files of 1 of the ranks 0 to 2 are missing.")
}

func TestMetricsAreOneRunWithTimeFirst(t *testing.T) {
	contents := map[string]string{"MULTI__PAPI_L1_DCM/profile.0.0.0": profile("PAPI_L1_DCM", timers)}
	expect(t, contents, "PAPI_L1_DCM 1e+07 wall 0, 1 ranks, paths 70%, a <in")
	contents["MULTI__TIME/profile.0.0.0"] = profile("TIME", timers)
	expect(t, contents, "TIME 10s wall 10, 1 ranks, paths 70%, a <in", "MPI_Wait() PAPI_L1_DCM 3e+06")
}

func TestALoopsBodyIsNoWaitingAndNamesakesStayApart(t *testing.T) {
	const rows = `"for (loop body) [OpenMP location: file:/a.c <4, 8>]" 1 1 4 5 0 GROUP="OpenMP"
"for (barrier enter/exit) [OpenMP location: file:/a.c <4, 8>]" 1 0 1 1 0 GROUP="OpenMP"
"step [{a.c} {1,0}]" 1 0 2 2 0 GROUP="TAU_USER"
"step [{b.c} {1,0}]" 1 0 3 3 0 GROUP="TAU_USER"
`
	expect(t, map[string]string{"profile.0.0.0": profile("TIME", rows)},
		"for (loop body) [a.c:4] a.c:4 40% of 50%, 1 calls, program",
		"for (barrier enter/exit) [a.c:4] a.c:4 10% of 10%, 1 calls, sync",
		"step [b.c:1] b.c:1 30% of 30%, 1 calls, program")
}

func TestIdlingIsNotTakenForWork(t *testing.T) {
	const rows = `".TAU application" 1 1 6 10 0 GROUP="TAU_DEFAULT"
"pthread_join" 1 0 4 4 0 GROUP="TAU_DEFAULT"
`
	expect(t, map[string]string{"profile.0.0.0": profile("TIME", rows)},
		"pthread_join :0 40% of 40%, 1 calls, sync",
		"60% of the run is in .TAU application itself, which is code without timers, or idling.")
}

func TestACutFileIsRefusedWithItsLine(t *testing.T) {
	whole := profile("TIME", timers)
	for before, line := range map[string]int{"6 temp": 1, "000 9000000": 4, "0 aggregates": 9, `"size"`: 12} {
		cut, _, _ := strings.Cut(whole, before)
		_, err := load(t, map[string]string{"profile.0.0.0": whole, "profile.1.0.0": cut})
		if want := fmt.Sprintf("profile.1.0.0:%d:", line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error at %s", err, want)
		}
	}
}

func TestLookAlikesArePassedOver(t *testing.T) {
	runs, err := load(t, map[string]string{"profile.1.2.3": "notes", "a.c": `puts("1 templated_functions");`})
	if len(runs) != 0 || err != nil {
		t.Errorf("got %d runs and %v", len(runs), err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(profile("TIME", timers))
	f.Fuzz(func(t *testing.T, content string) {
		runs, _ := load(t, map[string]string{"profile.0.0.0": content})
		for _, run := range runs {
			for _, function := range run.Functions {
				if share := function.Coverage.V; !(share >= 0 && share <= 100) {
					t.Errorf("%s has a share of %v", function.Function, share)
				}
			}
		}
	})
}
