package queries_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

// tangle is a profile with recursion, calls through a library, and a name that two modules have.
type tangle struct {
	perfScript string
	// stacks has what people read of each sample: the program's functions, and then the library's routine.
	stacks [][]string
}

func newTangle(seed uint64, samples int) tangle {
	random := rand.New(rand.NewPCG(seed, 0))
	frames := []string{"app`a", "app`a", "app`b", "app`c", "app`twin", "libown.so`twin", "libgomp.so.1`GOMP_parallel"}
	var t tangle
	for range samples {
		// The trunk is long enough for the descent of call-tree to take several stretches.
		stack := slices.Repeat([]string{"app`main", "app`trunk"}, random.IntN(11))
		for range 1 + random.IntN(5) {
			frame := frames[random.IntN(len(frames))]
			stack = append(stack, frame)
			if strings.Contains(frame, "GOMP") {
				stack = append(stack, []string{"app`b", "app`region"}[random.IntN(2)])
			}
		}
		if random.IntN(3) == 0 {
			stack = append(stack, "libmpi.so.40`MPI_Send")
		}
		t.perfScript += sampleOf(stack)
		var names []string
		for _, frame := range stack {
			if _, name, _ := strings.Cut(frame, "`"); name != "GOMP_parallel" {
				names = append(names, name)
			}
		}
		t.stacks = append(t.stacks, names)
	}
	return t
}

// sampleOf returns a sample as perf script prints it. Each frame is module`function.
func sampleOf(stack []string) string {
	text := "app 7 1.000000: 1 cycles:\n"
	for _, frame := range slices.Backward(stack) {
		module, function, _ := strings.Cut(frame, "`")
		text += fmt.Sprintf("\t4000 %s+0x1 (/opt/%s)\n", function, module)
	}
	return text + "\n"
}

// count returns for each key in how many samples it is. key gives one for each start of a stack.
func (t tangle) count(key func(start []string) string) map[string]int {
	counts := map[string]int{}
	for _, stack := range t.stacks {
		seen := map[string]bool{}
		for depth := range stack {
			seen[key(stack[:depth+1])] = true
		}
		for found := range seen {
			counts[found]++
		}
	}
	return counts
}

func TestCallersAndTreeAgreeWithCountingSamples(t *testing.T) {
	const samples = 1000
	profiles := map[string]tangle{"one": newTangle(1, samples), "two": newTangle(2, samples)}
	var paths []string
	for name, profile := range profiles {
		paths = append(paths, name+"="+fixture.File(t, name+".perf", profile.perfScript))
	}
	db := loaded(t, paths...)
	for name, profile := range profiles {
		totals := profile.count(func(start []string) string { return start[len(start)-1] })
		calls := profile.count(func(start []string) string {
			start = append([]string{"NULL"}, start...)
			return start[len(start)-1] + "|" + start[len(start)-2]
		})
		var want []string
		for call, count := range calls {
			function, _, _ := strings.Cut(call, "|")
			total := float64(totals[function])
			explained := 100 - 100*float64(calls[function+"|NULL"])/total
			want = append(want, fmt.Sprintf("%s|%d|%.6f|%.6f", call, count, 100*float64(count)/total, explained))
		}
		slices.Sort(want)
		db.want(`SELECT function, caller, 10 * coverage_pct, share_pct, explained_pct FROM callers()
			WHERE report = '`+name+`' ORDER BY concat(function, '|', coalesce(caller, 'NULL'), '|')`, want...)

		branches := profile.count(func(start []string) string { return strings.Join(start, " ") })
		for _, leastSamples := range []int{1, 5} {
			want = nil
			for branch, count := range branches {
				if count >= leastSamples {
					want = append(want, fmt.Sprintf("%s |%d", branch, count))
				}
			}
			slices.Sort(want)
			db.want(fmt.Sprintf(`SELECT array_to_string(stack, ' ') || ' ' AS branch, 10 * with_callees_pct
				FROM call_tree(min_pct := %d / 10) WHERE report = '%s' ORDER BY branch || '|'`, leastSamples, name),
				want...)
		}
	}
}
