package compare

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
)

// explained returns a row of the pair "a -> b". A negative time stands for none.
func explained(kind, name string, old, next float64) Change {
	c := Change{Kind: kind, Name: name, Label: name, Runs: "a -> b", Unit: "s", Status: slower}
	c.Old = sql.NullFloat64{Float64: max(old, 0), Valid: old >= 0}
	c.New = sql.NullFloat64{Float64: max(next, 0), Valid: next >= 0}
	switch {
	case old < 0:
		c.Status = added
	case next < 0:
		c.Status = removed
	case next == old:
		c.Status = same
	case next < old:
		c.Status = faster
	}
	return c
}

// outline writes an explanation as "cause(parts) ... / against ...".
func outline(e Explanation) string {
	var words []string
	for i, cause := range append(e.Causes, e.Against...) {
		if i == len(e.Causes) {
			words = append(words, "/")
		}
		words = append(words, cause.Label)
		for _, part := range cause.Parts {
			words = append(words, "("+part.Name+")")
		}
	}
	return strings.Join(words, " ")
}

func TestExplainChoosesCauses(t *testing.T) {
	run := func(old, next float64) Change { return explained("run", "a -> b", old, next) }
	function := func(name string, old, next float64) Change { return explained("function", name, old, next) }
	inside := func(kind, name string, old, next float64) Change {
		c := explained(kind, name, old, next)
		c.Within = "f"
		return c
	}
	with := func(c Change, change func(*Change)) Change {
		change(&c)
		return c
	}
	isNoise := func(c *Change) { c.Status = withinNoise }
	isMPI := func(c *Change) { c.Role = "mpi" }
	isShare := func(c *Change) { c.Unit = "%" }
	isOverload := func(c *Change) { c.Label = "f" }
	var waits []Change
	for i := range 6 {
		waits = append(waits, with(function(fmt.Sprint("w", i), 1, float64(10-i)), isMPI))
	}

	for _, c := range []struct {
		name string
		rows []Change
		most int
		want string
	}{
		{"small changes and noise are left out", []Change{
			run(100, 110), function("tiny", 1, 1.4), function("g", 5, 7), function("f", 10, 20),
			with(function("noisy", 50, 53), isNoise), function("back", 9, 7), function("hardly", 2, 1.2),
			inside("loop", "l1", 5, 14), inside("loop", "l2", 1, 1.5), inside("region", "r", 5, 15),
		}, 12, "f (l1) g / back"},
		{"a faster run", []Change{run(110, 100), function("f", 20, 8), function("g", 1, 3)}, 12, "f / g"},
		{"regions stand in for loops", []Change{run(10, 20), function("f", 1, 11), inside("region", "r", 1, 11)},
			12, "f (r)"},
		{"loops of one side say nothing", []Change{run(10, 20), function("f", 1, 11), inside("loop", "l", -1, 11)},
			12, "f"},
		{"half of a rewritten loop is not shown", []Change{
			run(10, 12), function("f", 6, 8), inside("loop", "new", -1, 8), inside("loop", "old", 6, -1),
		}, 2, "f"},
		{"waiting comes last", append(waits, run(100, 110), function("f", 1, 2)), 12, "f w0 w1 w2 w3"},
		{"one row", append(waits, run(100, 110), function("f", 1, 2)), 1, "f"},
		{"changes that cancel", []Change{run(100, 100), function("f", 20, 8), function("g", 1, 12),
			function("h", 1, 1.9)}, 12, "f g"},
		{"shares have no direction", []Change{run(100, 50), with(function("f", 20, 50), isShare),
			with(function("g", 80, 60), isShare)}, 12, "f g"},
		{"only one side has functions", []Change{run(10, 20), function("f", -1, 20), inside("loop", "l", 5, 15)},
			12, "l"},
		{"categories alone", []Change{run(10, 20), explained("category", "MPI", 1, 9),
			explained("category", "Exe", 9, 11)}, 12, "Exe MPI"},
		{"overloads", []Change{run(10, 20), with(function("f(int)", 1, 11), isOverload),
			with(function("f(long)", 1, 1), isOverload)}, 12, "f(int)"},
	} {
		if got := outline(Explain(c.rows, nil, c.most)[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestExplainPutsTheWorstPairFirst(t *testing.T) {
	var runs []Change
	for i, next := range []float64{-1, 10, 9, 11, 5, 20} {
		runs = append(runs, explained("run", fmt.Sprint(i), 10, next))
	}
	got := ""
	for _, e := range Explain(runs, nil, 1) {
		got += e.Run.Name
	}
	if got != "534210" {
		t.Errorf("the order is %s", got)
	}
}

func TestTimeOverAllThreadsIsNoPartOfTheWallTime(t *testing.T) {
	rows := []Change{explained("run", "a -> b", 10, 20), explained("function", "f", 40, 80)}
	if !Explain(rows, nil, 1)[0].Comparable {
		t.Error("times on the clock are not comparable")
	}
	threadless := &config{measure: measure{unit: "s"}, runs: []string{"r"}, costs: []float64{1}}
	_, note := basisOf([]*config{threadless, threadless})
	if Explain(rows, []string{note}, 1)[0].Comparable {
		t.Errorf("comparable despite %q", note)
	}
}
