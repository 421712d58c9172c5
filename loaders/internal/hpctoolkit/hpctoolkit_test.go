package hpctoolkit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/profiletest"
)

func TestRealDatabases(t *testing.T) { profiletest.Check(t, "hpctoolkit/") }

func TestADatabaseInAFolderAndInAnArchive(t *testing.T) {
	packed, err := database().Archive(t.Context(), "tar.zst")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"REALTIME s 20 app 1 3 2",
		"solve app.c:20 cost 12, slowest 9",
		"main app.c:5 cost 1, slowest 1",
		"<omp idle> :0 cost 7, slowest 7",
		"loop 1 in 0, depth 1 Outermost, 21-23: 15% of 55%, slowest 2 of 8",
		"loop 2 in 1, depth 2 Innermost, 22-23: 40% of 40%, slowest 6 of 6",
		"main calls solve at 7: 60%",
		"main GXCOPY:H2D 16 bytes",
		"solve GXCOPY:H2D 48 bytes",
	}
	slices.Sort(want)
	for _, path := range []string{fixture.Write(t, database()), fixture.File(t, "db.tar.zst", packed)} {
		run := profiletest.Run(t, path)
		var got []string
		add := func(format string, args ...any) { got = append(got, fmt.Sprintf(format, args...)) }
		add("%s %s %g %s %d %d %d", run.Event, run.Unit, run.Cost.V, run.Executable,
			run.ObservedProcesses.V, run.ObservedThreads.V, run.Workers.V)
		for _, f := range run.Functions {
			add("%s %s:%d cost %g, slowest %g", f.Function, f.File, f.LineFirst.V, f.OwnCost.V, f.MaxThread.V)
			if isIdle := f.Function == "<omp idle>"; isIdle != (f.Category == "OMP") {
				t.Errorf("%s has the category %q", f.Function, f.Category)
			}
		}
		for _, l := range run.Loops {
			add("loop %d in %d, depth %d %s, %d-%d: %.4g%% of %.4g%%, slowest %g of %g",
				l.LoopID.V, l.Parent.V, l.Depth.V, l.Level, l.LineFirst.V, l.LineLast.V,
				l.Coverage.V, l.InclusivePct.V, l.MaxThread.V, l.InclusiveMaxThread.V)
		}
		for _, e := range run.CallEdges {
			add("%s calls %s at %d: %.4g%%", e.Caller, e.Callee, e.Line.V, e.Coverage.V)
		}
		for _, c := range run.Counters {
			add("%s %s %g %s", c.Function, c.Event, c.Value.V, c.Unit)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", path, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestOnlyAThreadsSecondsAreItsTime(t *testing.T) {
	for name, unit := range map[string]string{"cycles": "cycles", "PAPI_L2_TCM": "", "GPUOP (sec)": "s"} {
		files := database()
		files["db/meta.db"] = metaFile([2]string{"GXCOPY:H2D (B)", name})
		run := profiletest.Run(t, fixture.Write(t, files))
		if run.Unit != unit || run.Cost.V != 20 || run.Functions[0].MaxThread.Valid || run.Loops[0].MaxThread.Valid {
			t.Errorf("%s: got %v %q, %+v and %+v", name, run.Cost, run.Unit, run.Functions[0].Cost, run.Loops[0].Cost)
		}
	}
}

// load returns how many reports the files hold, and the last error in loading them.
func load(t *testing.T, files madeup.Files) (reports int, err error) {
	t.Helper()
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{fixture.Write(t, files)}})
	defer found.Close()
	for _, source := range found.Sources {
		_, err = source.Load(t.Context(), loaders.Options{})
	}
	return len(found.Sources), err
}

func TestACutFileIsRefusedWithItsOffset(t *testing.T) {
	for name, whole := range database() {
		for size := len(whole) - 1; size > 0; size -= 37 {
			files := database()
			files[name] = whole[:size]
			if _, err := load(t, files); err == nil || !strings.Contains(err.Error(), ".db: at offset ") {
				t.Errorf("%s cut to %d bytes: got %v", name, size, err)
			}
		}
	}
}

func TestALookAlikeIsPassedOver(t *testing.T) {
	files := madeup.Files{"meta.db": "SQLite format 3\x00", "profile.db": "SQLite format 3\x00"}
	if reports, _ := load(t, files); reports != 0 {
		t.Errorf("got %d reports", reports)
	}
}

func FuzzDatabase(f *testing.F) {
	f.Add(database()["db/meta.db"], profileFile())
	f.Fuzz(func(t *testing.T, meta, profile string) {
		_, _ = load(t, madeup.Files{"meta.db": meta, "profile.db": profile}) // It may fail, but not panic or hang.
	})
}
