// Package profiletest checks the loaders against what other tools read from the real profiles.
package profiletest

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// tolerance is how exact the expected figures are.
const tolerance = 0.002

// noRegion is Caliper's time outside all regions, which the expected cost leaves out.
const noRegion = "<no region>"

// Check compares each profile in expected.csv whose path starts with prefix with its line there.
func Check(t *testing.T, prefix string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(fixture.Read(t, fixture.Profile(t, "expected.csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, line := range lines[1:] {
		if !strings.HasPrefix(line[0], prefix) {
			continue
		}
		want := map[string]string{}
		for i, column := range lines[0] {
			want[column] = line[i]
		}
		t.Run(line[0], func(t *testing.T) { compare(t, Run(t, fixture.Profile(t, line[0])), want) })
		checked++
	}
	if checked == 0 {
		t.Fatalf("no profile's path starts with %q", prefix)
	}
}

// Run returns the one run of the one report at a path.
func Run(t *testing.T, path string) *schema.Run {
	t.Helper()
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{path}})
	defer found.Close()
	if len(found.Sources) != 1 {
		t.Fatalf("%s holds %d reports, want 1; errors: %v", path, len(found.Sources), found.Errors)
	}
	report, err := found.Sources[0].Load(t.Context(), loaders.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Runs) != 1 {
		t.Fatalf("%s has %d runs, want 1", path, len(report.Runs))
	}
	return report.Runs[0]
}

func compare(t *testing.T, run *schema.Run, want map[string]string) {
	near := func(column string, got float64) {
		if want[column] == "" {
			return
		}
		expected, err := strconv.ParseFloat(want[column], 64)
		if err != nil || !(math.Abs(got-expected) <= tolerance*expected) {
			t.Errorf("%s is %v, want %s", column, got, want[column])
		}
	}
	if run.Unit != want["unit"] {
		t.Errorf("the unit is %q, want %q", run.Unit, want["unit"])
	}
	near("processes", float64(run.ObservedProcesses.Or(run.Processes).V))
	near("threads", float64(run.ObservedThreads.V))

	cost := 0.0
	var top schema.Function
	for _, f := range run.Functions {
		if f.Function == noRegion {
			continue
		}
		cost += f.OwnCost.V
		if f.OwnCost.V > top.OwnCost.V {
			top = f
		}
	}
	near("cost", cost)
	near("top_cost", top.OwnCost.V)
	if !isNamed(top.Names, want["top_function"]) {
		t.Errorf("the top function is %q, want %q", top.Function, want["top_function"])
	}
	near("top_max_thread", slowestThread(run, top.Names))

	withCallees := 0.0
	for _, f := range run.Functions {
		if isNamed(f.Names, want["caller"]) {
			withCallees = max(withCallees, f.WithCallees.V/100*run.Cost.V)
		}
	}
	near("caller_cost", withCallees)
}

func slowestThread(run *schema.Run, names schema.Names) (cost float64) {
	for _, row := range run.ThreadFunctions {
		if row.Names == names {
			cost = max(cost, row.OwnCost.V)
		}
	}
	return cost
}

// isNamed allows for what other tools add to a name: a library, a mark for the kernel, a language, a signature.
func isNamed(names schema.Names, spelling string) bool {
	bare, _, _ := strings.Cut(spelling, " [")
	bare = strings.TrimSuffix(strings.TrimSuffix(bare, "_[k]"), " C")
	readable := symbol.Readable(bare)
	if slices.Contains([]string{spelling, bare, readable, symbol.Short(readable)}, names.Function) {
		return true
	}
	// Code without a name goes by its module.
	return spelling == "["+names.Module+"]" && symbol.IsUnknown(names.Function)
}
