package diagnosis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/engine"
)

func sample() engine.Diagnosis {
	loop := engine.Cost{
		Target: "loop 2 in f", Location: new("f.c:20-30"), TimeS: new(24.0), SharePct: 48, ShareOf: "wall time",
		Evidence: new("It is scalar."), Remedy: new("Vectorise it."), GainS: new(9.996), GainPct: new(19.992),
		ShortName: new("operator()"), LoopID: new(int64(2)),
	}
	return engine.Diagnosis{
		Report: "solver", Run: "t4", Runs: 2, Workers: new(int64(4)), WallS: new(50.0), WallEstimated: true,
		Doubts: []engine.Doubt{{Doubt: "Threads are not pinned."}},
		Budget: []engine.BudgetPart{
			{Part: "program", TimeS: new(37.5), SharePct: 75},
			{Part: "mpi", TimeS: new(12.5), SharePct: 25},
		},
		Costs:      []engine.Cost{{Target: "g", SharePct: 50, ShareOf: "profile"}, loop},
		MostToGain: &loop,
	}
}

func TestViews(t *testing.T) {
	one := []engine.Diagnosis{sample()}
	entry := `solver, run t4: 4 workers, about 50.0 s
! Threads are not pinned.
  50% of the profile: g
  At most 10.0 s (20%) to gain in loop 2 in f at f.c:20-30. Try: Vectorise it.

`
	for _, c := range []struct{ got, want string }{
		{Text(one, Style{Width: 40}), `solver, run t4: 4 workers, about 50.0 s
! Threads are not pinned.

██████████████████████████████MMMMMMMMMM
█ program 37.5 s (75%)
M mpi 12.5 s (25%)

1. 50% of the profile: g

2. 24.0 s (48%): loop 2 in f at
   f.c:20-30
   It is scalar.
   Try: Vectorise it. At most
   10.0 s (20%) to gain.

Go deeper: -p function='operator()' or
  -p loop=2.
`},
		{
			Text([]engine.Diagnosis{sample(), sample()}, Style{}),
			entry + entry + "Most to gain comes first. See one: -p report=solver\n",
		},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheCellsOfABarAddUp(t *testing.T) {
	parts := []engine.BudgetPart{
		{Part: "mpi", SharePct: 35}, {Part: "system", SharePct: 36}, {Part: "atomics", SharePct: 28.9},
		{Part: "sync", SharePct: 0.1},
	}
	// Rounding each part by itself would give 4 + 4 + 3 cells.
	if got := drawBar(parts, 10); got != "MMMSSSSAAA" {
		t.Errorf("got %s", got)
	}
}

func TestARunFitsOneScreenAndKeepsEveryCost(t *testing.T) {
	d := sample()
	long := d.Costs[1]
	long.Evidence = new(strings.Repeat("Many 漢字 words. ", 40))
	d.Costs = nil
	for i := range 5 {
		long.Location = new(fmt.Sprintf("a-file-with-a-long-name-that-must-stay-in-one-piece.f90:%d-2000", i))
		d.Costs = append(d.Costs, long)
	}
	for width, want := range map[int]int{0: 80, 60: 66, 200: 100} {
		text := Text([]engine.Diagnosis{d}, Style{Width: width})
		if lines := strings.Count(text, "\n"); lines > 40 {
			t.Errorf("at width %d there are %d lines", width, lines)
		}
		widest := 0
		for line := range strings.Lines(text) {
			widest = max(widest, runewidth.StringWidth(line))
		}
		if widest > want || width != 60 && widest != want {
			t.Errorf("at width %d the widest line has %d columns, want %d", width, widest, want)
		}
		for _, cost := range d.Costs {
			if !strings.Contains(text, *cost.Location) {
				t.Errorf("%s is missing from\n%s", *cost.Location, text)
			}
		}
	}
	if text := Text([]engine.Diagnosis{d}, Style{Whole: true}); strings.Count(text, "Try:") != 5 {
		t.Errorf("a cost lacks its remedy in\n%s", text)
	}
}

func TestReportTextStaysText(t *testing.T) {
	const odd = "1. <b>*x*\x1b[2J"
	run := sample()
	run.Report = odd
	run.Doubts[0].Doubt = odd
	run.Budget[0].Part = odd
	run.Costs[1].Evidence = new(odd)
	code := sample()
	code.Code = []engine.Code{{
		Function: new(odd), Callers: []engine.Call{{Name: odd}}, Advice: []engine.Advice{{Text: new(odd)}},
	}}
	for _, all := range [][]engine.Diagnosis{{run}, {run, run}, {code}} {
		if text := Text(all, Style{}); strings.Contains(text, "\x1b") || !strings.Contains(text, `*x*\u001b[2J`) {
			t.Errorf("got %q", text)
		}
		text := Markdown(all)
		for _, markup := range []string{"\x1b", "<b>", "*x*", " - 1. "} {
			if strings.Contains(text, markup) || !strings.Contains(text, `&lt;b&gt;\*x\*`) {
				t.Errorf("looking for %q in %q", markup, text)
			}
		}
	}
}
