package callgrind_test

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

// tree costs 100: main 10, walk 20 and 30 within itself, and sqrt 40.
const tree = `# callgrind format
version: 1
creator: callgrind-3.19.0
pid: 7
cmd:  ./tree 3
positions: instr line
events: Ir Dr
summary: 0

ob=(1) /bin/tree
fl=(1) /src/tree.c
fn=(1) main
0x10 5 6 2
jfi=(2) /src/inline.h
jcnd=1/1 +4 +90
* *
fi=(2)
+4 +90 4
cfn=(2) walk
calls=1 0x40 20
* * 90 9
fn=(2)
0x40 20 20 1
cfn=(3) walk'2
calls=2 0x40 20
+2 +2 70
fn=(3)
0x40 -2 30
cob=(2) /lib/libm.so.6
cfn=(4) sqrt
calls=4 0x90 0
+1 +1 40
cfn=(3)
calls=4 0x40 20
+1 +1 50
ob=(2)
fl=(3) ???
fn=(4)
0x90 0 40
totals: 100 3
`

func text[T any](value T, valid bool) string {
	if !valid {
		return "-"
	}
	return fmt.Sprint(value)
}

// rows returns the functions and then the edges of a run.
func rows(run *schema.Run) (lines []string) {
	for _, f := range run.Functions {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d-%d own %v all %s calls %s", f.Module, f.Function, f.File,
			f.LineFirst.V, f.LineLast.V, f.OwnCost.V, text(f.WithCallees.V, f.WithCallees.Valid),
			text(f.Calls.V, f.Calls.Valid)))
	}
	for _, e := range run.CallEdges {
		lines = append(lines, fmt.Sprintf("%s>%s %s:%d %s calls %d",
			e.Caller, e.Callee, e.File, e.Line.V, text(e.Coverage.V, e.Coverage.Valid), e.Calls.V))
	}
	return lines
}

func wantRows(t *testing.T, run *schema.Run, want ...string) {
	t.Helper()
	if got := rows(run); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func runOf(t *testing.T, content string) *schema.Run {
	t.Helper()
	return profiletest.Run(t, fixture.File(t, "profile", content))
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "callgrind/") }

func TestRecursionCountsOnce(t *testing.T) {
	run := runOf(t, tree)
	wantRows(t, run,
		"tree main tree.c:5-5 own 10 all 100 calls -",
		"tree walk tree.c:20-20 own 50 all 90 calls 7",
		"libm.so.6 sqrt :0-0 own 40 all 40 calls 4",
		"main>walk inline.h:95 90 calls 1",
		"walk>walk tree.c:22 70 calls 6",
		"walk>sqrt tree.c:21 40 calls 4")
	if run.App != "tree" || run.Unit != "instructions" || run.ThreadSum.Valid || run.ObservedThreads.Valid {
		t.Errorf("got %s with %+v", run.App, run.Facts)
	}
	if len(run.CallPaths) > 0 || run.CallPathsPct.Valid {
		t.Errorf("got the paths %v from a file that has none", run.CallPaths)
	}
	want := []schema.Counter{
		{Module: "tree", Function: "main", Event: "Dr", Value: schema.Of(2.0)},
		{Module: "tree", Function: "walk", Event: "Dr", Value: schema.Of(1.0)},
	}
	if !slices.Equal(run.Counters, want) {
		t.Errorf("got the counters %v, want %v", run.Counters, want)
	}
}

const unmarked = "events: Ticks\nfn=main\n1 60\ncfn=a\ncalls=1 1\n1 40\n" +
	"fn=a\n1 10\ncfn=b\ncalls=2 1\n1 45\nfn=b\n1 10\ncfn=a\ncalls=1 1\n1 20\ncfn=c\ncalls=1 1\n1 20\n" +
	"fn=c\n1 20\ncfn=c\ncalls=3 1\n1 15\n"

func TestAnUnmarkedCycleHasNoShare(t *testing.T) {
	wantRows(t, runOf(t, unmarked),
		" main :0-0 own 60 all 100 calls -", " a :0-0 own 10 all - calls 2",
		" b :0-0 own 10 all - calls 2", " c :0-0 own 20 all 20 calls 4",
		"main>a :1 40 calls 1", "a>b :1 - calls 2", "b>a :1 - calls 1", "b>c :1 20 calls 1", "c>c :1 - calls 3")
}

func TestOnlyAStatedUnitGivesSeconds(t *testing.T) {
	run := runOf(t, "events: Time_(ms) Memory_(bytes)\nfn=f\n1 2000 -8\n")
	if run.ThreadSum.V != 2 || run.Counters[0].Unit != "bytes" || run.Functions[0].WithCallees.Valid {
		t.Errorf("got %+v and %v", run.Facts, rows(run))
	}
	if unit := runOf(t, "events: Time\nfn=f\n1 2000\n").Unit; unit != "" {
		t.Errorf("got the unit %q", unit)
	}
}

func TestTheFilesOfAProcessAreOneProfile(t *testing.T) {
	dump := func(pid, part, thread, cost int) string {
		return fmt.Sprintf("creator: callgrind-3.19.0\npid: %d\npart: %d\nthread: %d\nevents: Ir\nfn=f\n1 %d\ntotals: %[4]d\n",
			pid, part, thread, cost)
	}
	root := fixture.Write(t, madeup.Files{
		"out.7": "", "out.7.1-01": dump(7, 1, 1, 1), "out.7-01": dump(7, 2, 1, 2), "out.7-02": dump(7, 2, 2, 4),
		"out.70-01": dump(70, 1, 1, 8), "out.70-02": dump(70, 1, 2, 16),
		"out.9-02": dump(9, 1, 2, 32),
	})
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{root}})
	defer found.Close()
	var got []string
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), loaders.Options{})
		if err != nil {
			t.Fatal(err)
		}
		run := report.Runs[0]
		got = append(got, fmt.Sprint(run.Cost.V, run.ObservedThreads.V, run.ThreadFunctions[0].OwnCost.V, len(run.Notices)))
	}
	if want := []string{"7 2 3 0", "24 2 8 0", "32 1 32 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEmptyFileOfAThreadIsRefused(t *testing.T) {
	root := fixture.Write(t, madeup.Files{"out-01": "pid: 7\nthread: 1\nevents: Ir\nfn=f\n1 2\n", "out-02": ""})
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{root}})
	defer found.Close()
	_, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err == nil || !strings.Contains(err.Error(), "out-02: the file is cut short") {
		t.Errorf("got %v", err)
	}
}

// load returns nothing at all for content that no format claims.
func load(t *testing.T, content string) (*schema.Report, error) {
	t.Helper()
	folder := fstest.MapFS{"p": {Data: []byte(content)}}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"."}, FS: folder})
	defer found.Close()
	if len(found.Sources) == 0 {
		return nil, nil
	}
	return found.Sources[0].Load(t.Context(), loaders.Options{})
}

func TestDamageIsRefusedWithItsLine(t *testing.T) {
	const start = "events: Ir\nfn=f\n"
	for content, want := range map[string]string{
		strings.TrimSuffix(tree, "totals: 100 3\n"): "p:39: the file is cut short",
		strings.Replace(tree, "0 40\n", "0 4\n", 1): "p:40: the file is damaged",
		"desc: I1 cache: 1\n" + start + "1 2\n":     "p:4: the file is cut short",
		start + "1 2":                               "p:3: the file is cut short",
		start + "1 x\n":                             `p:3: "x" is no number`,
		start + "1 2 3\n":                           "p:3: the line has more costs",
		start + "fn=(4)\n":                          "p:3: the name (4)",
		start + "cfn=g\ncalls=1 1\n":                "p:4: a line of costs must follow",
		start + "1 2\nevents: Dr\nfn=f\n":           "p:5: this part of the profile has other events",
	} {
		_, err := load(t, content)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLookAlikesArePassedOver(t *testing.T) {
	for _, content := range []string{
		"version: 1\nevents: push\njobs:\n  - build\n",
		"print('''\nevents: Ir\nfn=main\n1 2\n''')\n",
		"# callgrind format is written here\nimport sys\n",
	} {
		report, err := load(t, content)
		if report != nil || err != nil {
			t.Errorf("%q gives %v and %v", content, report, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(tree)
	f.Add(unmarked)
	f.Fuzz(func(t *testing.T, content string) {
		report, _ := load(t, content)
		if report == nil || report.Info.Tool != "callgrind" {
			return
		}
		for _, row := range report.Runs[0].Functions {
			if !(row.Coverage.V >= 0 && row.Coverage.V < 100.001 && row.WithCallees.V <= 100) {
				t.Errorf("%s has the shares %v and %v", row.Function, row.Coverage, row.WithCallees)
			}
		}
	})
}
