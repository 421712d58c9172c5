package callgrind_test

import (
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders/internal/profiletest"
)

const program = `volatile long sink;
void leaf(void) { for (int i = 0; i < 1000; i++) sink += i; }
void walk(int depth) { leaf(); if (depth) walk(depth - 1); }
int main(void) { for (int i = 0; i < 10; i++) walk(4); return 0; }
`

func command(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	return string(output)
}

// annotated returns the cost that callgrind_annotate prints for a function of the program.
func annotated(t *testing.T, listing, function string) float64 {
	t.Helper()
	match := regexp.MustCompile(`(?m)^ *([\d,]+) .*walk\.c:` + function + ` \[`).FindStringSubmatch(listing)
	if match == nil {
		t.Fatalf("%s is not in\n%s", function, listing)
	}
	cost, err := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
	if err != nil {
		t.Fatal(err)
	}
	return cost
}

func TestAFreshProfileAgreesWithCallgrindAnnotate(t *testing.T) {
	for _, tool := range []string{"cc", "valgrind", "callgrind_annotate"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	folder := fixture.Write(t, madeup.Files{"walk.c": program})
	command(t, folder, "cc", "-gdwarf-4", "-O0", "-o", "walk", "walk.c")
	record := func(options ...string) string {
		out := t.TempDir()
		args := append([]string{"--tool=callgrind", "--callgrind-out-file=" + filepath.Join(out, "out")}, options...)
		command(t, folder, "valgrind", append(args, "./walk")...)
		return out
	}
	plain := record()
	own := command(t, plain, "callgrind_annotate", "--auto=no", "--threshold=100", "out")
	inclusive := command(t, plain, "callgrind_annotate", "--auto=no", "--threshold=100", "--inclusive=yes", "out")
	want := map[string][3]float64{ // Own cost, cost with callees, and calls.
		"main": {annotated(t, own, "main"), annotated(t, inclusive, "main"), 1},
		"walk": {annotated(t, own, "walk") + annotated(t, own, "walk'2"), annotated(t, inclusive, "walk"), 50},
		"leaf": {annotated(t, own, "leaf"), annotated(t, inclusive, "leaf"), 50},
	}
	for name, out := range map[string]string{
		"plain":    plain,
		"detailed": record("--dump-instr=yes", "--collect-jumps=yes", "--separate-callers=2"),
		"dumps":    record("--separate-threads=yes", "--dump-every-bb=20000"),
		"combined": record("--combine-dumps=yes", "--dump-every-bb=20000", "--separate-recs=1"),
	} {
		run := profiletest.Run(t, out)
		got := map[string][3]float64{}
		for _, f := range run.Functions {
			got[f.Function] = [3]float64{f.OwnCost.V, math.Round(f.WithCallees.V / 100 * run.Cost.V), float64(f.Calls.V)}
		}
		for function, figures := range want {
			if got[function] != figures {
				t.Errorf("%s: %s has %v, want %v", name, function, got[function], figures)
			}
		}
	}
}
