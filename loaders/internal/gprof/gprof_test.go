package gprof_test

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

const flat = `Flat profile:

Each sample counts as 0.01 seconds.
  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
 50.00      5.00     5.00        2     2.50     2.50  fib(int, char)
 30.00      8.00     3.00        4     0.75     0.75  even
 20.00     10.00     2.00                             main
  0.00     10.00     0.00        3     0.00     0.00  odd
`

const graph = `			Call graph

granularity: each sample hit covers 2 byte(s) for 0.10% of 10.00 seconds

index % time    self  children    called     name
                                                 <spontaneous>
[1]    100.0    2.00    8.00                 main [1]
                5.00    0.00       2/2           fib(int, char) [2]
                3.00    0.00       1/1           even <cycle 1> [4]
-----------------------------------------------
                                  48             fib(int, char) [2]
                5.00    0.00       2/2           main [1]
[2]     50.0    5.00    0.00       2+48      fib(int, char) [2]
                                  48             fib(int, char) [2]
-----------------------------------------------
[3]     30.0    3.00    0.00       1+6       <cycle 1 as a whole> [3]
                3.00    0.00       4             even <cycle 1> [4]
                0.00    0.00       3             odd <cycle 1> [5]
-----------------------------------------------
[4]     30.0    3.00    0.00       4         even <cycle 1> [4]
                                   3             odd <cycle 1> [5]
-----------------------------------------------
[5]      0.0    0.00    0.00       3         odd <cycle 1> [5]
                                   3             even <cycle 1> [4]
-----------------------------------------------

Index by function name
`

// load returns nil if a search finds no report in a file with that content.
func load(t *testing.T, content string) (*schema.Run, error) {
	t.Helper()
	folder := fstest.MapFS{"runs/a.txt": {Data: []byte(content)}}
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{"runs"}, FS: folder})
	defer found.Close()
	if len(found.Sources) == 0 {
		return nil, nil
	}
	report, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err != nil || report.Info.Tool != "gprof" {
		return nil, err
	}
	return report.Runs[0], nil
}

func shown[T int64 | float64](value schema.Null[T]) string {
	if !value.Valid {
		return "-"
	}
	return fmt.Sprint(value.V)
}

func describe(run *schema.Run) []string {
	lines := []string{fmt.Sprint(shown(run.Cost), run.Unit, " paths ", shown(run.CallPathsPct))}
	for _, f := range run.Functions {
		lines = append(lines, strings.Join([]string{f.Function, shown(f.Coverage), shown(f.WithCallees), shown(f.Calls)}, " "))
	}
	for _, e := range run.CallEdges {
		lines = append(lines, strings.Join([]string{e.Caller, ">", e.Callee, shown(e.Coverage), shown(e.Calls)}, " "))
	}
	slices.Sort(lines)
	return lines
}

func TestRealProfiles(t *testing.T) { profiletest.Check(t, "gprof/") }

func TestEitherPartMayBeMissing(t *testing.T) {
	whole := []string{
		"10s paths -", "even 30 30 4", "even > odd - 3", "fib(int, char) 50 50 50",
		"fib(int, char) > fib(int, char) - 48", "main 20 100 -", "main > even 30 1", "main > fib(int, char) 50 2",
		"odd 0 0 3", "odd > even - 3",
	}
	for content, want := range map[string][]string{
		flat + "\f\n" + graph:                   whole,
		strings.ReplaceAll(graph, "\n", "\r\n"): whole,
		flat:                                    {"10s paths -", "even 30 - 4", "fib(int, char) 50 - 2", "main 20 - -", "odd 0 - 3"},
	} {
		run, err := load(t, content)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(run); !slices.Equal(got, want) || len(run.CallPaths) > 0 {
			t.Errorf("got %q and %d paths, want %q and none", got, len(run.CallPaths), want)
		}
	}
}

func TestANamesakeIsCountedOnce(t *testing.T) {
	run, err := load(t, `index % time    self  children    called     name
[1]     50.0    1.00    1.00       1         A::~A() [1]
                1.00    0.00       1/1           A::~A() [3]
-----
[2]     50.0    2.00    0.00                 main [2]
-----
[3]     25.0    1.00    0.00       1         A::~A() [3]
-----

`)
	if err != nil || !slices.Contains(describe(run), "A::~A() 50 50 2") {
		t.Errorf("got %v and %v", run, err)
	}
}

func TestACutOrDoubledFileIsRefusedWithItsLine(t *testing.T) {
	whole := flat + "\f\n" + graph
	contents := map[string]int{whole + whole: 42}
	for before, line := range map[string]int{" 20.00  ": 7, "0.75  even": 7, "index %": 14, "[3]  ": 25, "ar) [2]": 18} {
		cut, _, _ := strings.Cut(whole, before)
		contents[cut] = line
	}
	for content, line := range contents {
		_, err := load(t, content)
		if want := fmt.Sprintf("a.txt:%d:", line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error at %s", err, want)
		}
	}
}

func TestLookAlikesArePassedOver(t *testing.T) {
	for _, content := range []string{"# How to read gprof\n\n" + flat, `puts("Flat profile:");`} {
		if run, err := load(t, content); run != nil || err != nil {
			t.Errorf("got %v and %v for %q", run, err, content)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(flat + "\f\n" + graph)
	f.Add(graph)
	f.Fuzz(func(t *testing.T, content string) {
		run, _ := load(t, content)
		if run == nil {
			return
		}
		for _, function := range run.Functions {
			if share := function.Coverage.V; !(share >= 0 && share <= 100) {
				t.Errorf("%s has a share of %v", function.Function, share)
			}
		}
	})
}
