package gprof_test

import (
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders/internal/profiletest"
	"github.com/perfql/perfql/schema"
)

const program = `volatile double sink;
void work(void) { for (int i = 0; i < 2000000; i++) sink += i; }
void down(int n) { work(); if (n > 1) down(n - 1); }
int main(void) { for (int i = 0; i < 10; i++) down(3); return 0; }
`

func TestAFreshProfileAgreesWithGprof(t *testing.T) {
	for _, tool := range []string{"gcc", "gprof"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	source := fixture.File(t, "a.c", program)
	execute := func(name string, args ...string) string {
		command := exec.CommandContext(t.Context(), name, args...)
		command.Dir = filepath.Dir(source)
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return string(output)
	}
	execute("gcc", "-g", "-pg", "-O0", source)
	execute("./a.out")

	// The time is the third figure in the function's row of the flat profile.
	seconds := 0.0
	for line := range strings.Lines(execute("gprof", "-b", "-p")) {
		if fields := strings.Fields(line); slices.Contains(fields, "work") {
			seconds, _ = strconv.ParseFloat(fields[2], 64)
		}
	}
	for _, options := range []string{"", "-b", "-q", "-z", "--inline-file-names"} {
		report := "The program's own output.\n" + execute("gprof", strings.Fields(options)...)
		run := profiletest.Run(t, fixture.File(t, "report.txt", report))
		functions := map[string]schema.Function{}
		for _, f := range run.Functions {
			functions[f.Function] = f
		}
		work := functions["work"]
		if math.Abs(work.OwnCost.V-seconds) > 0.011 || work.Calls.V != 30 || functions["down"].Calls.V != 30 {
			t.Errorf("gprof %s: got %q, want %v s in work, and 30 calls of it and of down", options, describe(run), seconds)
		}
		calls := map[string]int64{}
		for _, e := range run.CallEdges {
			calls[e.Caller+">"+e.Callee] = e.Calls.V
		}
		if calls["main>down"] != 10 || calls["down>down"] != 20 || calls["down>work"] != 30 {
			t.Errorf("gprof %s: got the calls %v", options, calls)
		}
	}
}
