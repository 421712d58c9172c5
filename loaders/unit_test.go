package loaders_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// stacks is a profiler whose every file has two threads: both compute for 3,000, and one waits for 2,000.
type stacks struct {
	toy
	unit string
}

func (s stacks) Read(context.Context, *format.Input) (*schema.Report, error) {
	tree := calltree.New()
	add := func(thread int64, module, function string, cost float64) {
		frame := tree.Frame(calltree.Frame{Names: calltree.Names(module, function)})
		tree.Add(tree.Thread(schema.Thread{Thread: schema.Of(thread)}), []calltree.FrameID{frame}, cost)
	}
	add(1, "solver", "sweep", 3000)
	add(2, "solver", "sweep", 3000)
	add(2, "", "MPI_Wait", 2000)
	run := &schema.Run{}
	run.Unit = s.unit
	tree.Fill(run)
	return &schema.Report{Runs: []*schema.Run{run}}, nil
}

func loadStacks(t *testing.T, stated, tag string) (*schema.Report, error) {
	search := loaders.Search{Args: []string{fixture.File(t, "profile", toyProfile)}}
	found := loaders.FindWith(t.Context(), stacks{unit: stated}, search)
	defer found.Close()
	return found.Sources[0].Load(t.Context(), loaders.Options{Tags: map[string]string{"unit": tag}})
}

func TestATagSuppliesOnlyAMissingUnit(t *testing.T) {
	for _, c := range []struct{ stated, tag, want string }{
		{"", "", " 8000 {0 false}"},
		{"", "MS", "s 8 {3 true}"},
		{"", "cycles", "cycles 8000 {0 false}"},
		{"bytes", "ms", "bytes 8000 {0 false}"},
		{"bytes", "a team", "bytes 8000 {0 false}"},
	} {
		report, err := loadStacks(t, c.stated, c.tag)
		if err != nil {
			t.Fatal(err)
		}
		run := report.Runs[0]
		slowest := run.Functions[0].MaxThread
		if got := fmt.Sprintf("%s %v {%v %v}", run.Unit, run.Cost.V, slowest.V, slowest.Valid); got != c.want {
			t.Errorf("%q with the tag %q: got %q, want %q", c.stated, c.tag, got, c.want)
		}
	}
	if _, err := loadStacks(t, "", "weeks"); err == nil || !strings.Contains(err.Error(), "ns, us") {
		t.Errorf("got %v, want the list of units", err)
	}
}

func TestCategoriesFollowFromRoles(t *testing.T) {
	report, err := loadStacks(t, schema.Seconds, "")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range report.Runs[0].Categories {
		got = append(got, fmt.Sprint(c.Category, " ", c.Coverage.V))
	}
	for _, c := range report.Runs[0].ThreadCategories {
		got = append(got, fmt.Sprint(c.Thread.Thread.V, " ", c.Role, " ", c.Time.V))
	}
	if want := "Exe 75, MPI 25, 1 program 3000, 2 program 3000, 2 mpi 2000"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
