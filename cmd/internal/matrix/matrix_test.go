package matrix

import (
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
)

// lacks stands for the figure of a side that does not have the code.
const lacks = -1

// row returns a row in seconds. If it differs, its least figure is the best.
func row(kind, name, status string, values ...float64) engine.Row {
	r := engine.Row{Kind: kind, Name: name, Label: name, Status: status, Unit: "s"}
	least := slices.Min(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v == lacks }))
	for _, v := range values {
		cell := engine.Cell{Best: status == "differs" && v == least}
		if v != lacks {
			cell.Value = sql.NullFloat64{Float64: v, Valid: true}
		}
		r.Cells = append(r.Cells, cell)
	}
	return r
}

func loop(function, label, status string, values ...float64) engine.Row {
	r := row("loop", function+" "+label, status, values...)
	r.Label = label
	r.Within = function
	return r
}

func sides(names ...string) []engine.Side {
	var all []engine.Side
	for _, name := range names {
		all = append(all, engine.Side{Name: name, Report: name, Runs: []string{"r"}})
	}
	return all
}

var usual = Style{Width: 80, MaxRows: 40, Hint: "--max-rows 0"}

func threeBuilds() *engine.Matrix {
	solve := row("function", "solve(double*, int)", "differs", 12, 6, 24)
	solve.Label = "solve"
	return &engine.Matrix{
		Sides: sides("cg-gcc", "cg-icx", "cg-clang"),
		Setup: []engine.Fact{{Name: "workers", Values: []string{"8", "8", "4"}}},
		Rows: []engine.Row{
			row("run", "run", "differs", 20, 15, 33),
			row("module", "cg", "differs", 20, 15, 33),
			solve,
			row("function", "barrier", "partial", lacks, lacks, 1),
			row("function", "read", "noise", 7.9, 8, 8.1),
			row("function", "tiny", "differs", 0.01, 0.02, 0.03),
			loop(solve.Name, "3 cg.c:10-20", "differs", 11, 5, 23),
			loop(solve.Name, "4 cg.c:30-40", "same", 1, 1, 1),
		},
	}
}

func wantAll(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no %q in\n%s", pattern, text)
		}
	}
}

func TestText(t *testing.T) {
	want := `The set-up differs:
  workers: 8 (gcc, icx); 4 (clang)

cg-icx is fastest, at 15 s. Next is cg-gcc, at 20 s (+33.3%); the slowest is
cg-clang, at 33 s (2.2x).

seconds                 gcc   icx  clang
─────────────────────────────────────────
run                    20.0  15.0*  33.0
  against the best   +33.3%         2.2x
solve                  12.0   6.0*  24.0
  loop 3 cg.c:10-20    11.0   5.0*  23.0
barrier                   -     -    1.0
read                    7.9~  8.0~   8.1~

(* best, or within noise of it; ~ same, or only noise; - not in that report)
The sides' full names are cg-NAME.
Not shown: 1 row within noise, and differences in 1 function and 1 module;
--max-rows 0 shows all.
`
	if diff := cmp.Diff(want, Text(threeBuilds(), usual)); diff != "" {
		t.Error(diff)
	}
}

func TestWholeKeepsEveryRow(t *testing.T) {
	for _, write := range []func(*engine.Matrix, Style) string{Text, Markdown} {
		text := write(threeBuilds(), Style{Width: 80})
		wantAll(t, text, `module cg`, `tiny`, `(?s)solve.*loop 3 .*loop 4 .*barrier`)
		if strings.Contains(text, "Not shown") {
			t.Errorf("something is left out:\n%s", text)
		}
	}
}

func TestFewRowsKeepTheLargestDifferences(t *testing.T) {
	m := &engine.Matrix{Sides: sides("a", "b"), Rows: []engine.Row{
		row("function", "big", "differs", 10, 30),
		row("function", "middle", "differs", 10, 15),
		row("function", "level", "same", 20, 20),
		loop("big", "1", "differs", 1, 20),
		loop("level", "2", "differs", 1, 11),
		loop("big", "3", "differs", 1, 2),
	}}
	text := Text(m, Style{MaxRows: 4})
	wantAll(t, text, `\nbig .*\n  loop 1 .*\nlevel .*\n  loop 2 .*\n\n`, "differences in 1 function and 1 loop")
}

func TestLoopsWithoutFunctionsStandAlone(t *testing.T) {
	orphan := loop("f", "f.c:1-2", "differs", 1, 2)
	orphan.Within = ""
	m := &engine.Matrix{Sides: sides("a", "b"), Rows: []engine.Row{orphan}}
	wantAll(t, Text(m, usual), `\nloop f f\.c:1-2 +1\* +2\n`, "no side is called the best")
}

func TestOverloadsAndInliningAreNamed(t *testing.T) {
	m := &engine.Matrix{Sides: sides("a", "b")}
	for _, name := range []string{"f(int)", "f(double)", "host(int) with g inlined"} {
		r := row("function", name, "differs", 1, 2)
		r.Label, _, _ = strings.Cut(name, "(")
		m.Rows = append(m.Rows, r)
	}
	m.Rows[2].Label += " with g inlined"
	wantAll(t, Text(m, usual), `\nf\(int\) `, `\nf\(double\) `, `\nhost with g inlined `)
}

func TestVerdict(t *testing.T) {
	tied := row("run", "run", "differs", 10, 10.1, 20)
	tied.Cells[1].Best = true
	counted := row("run", "run (total)", "differs", 3e9, 1e9, 2e9)
	counted.Unit = "instructions"
	for _, c := range []struct {
		run  engine.Row
		want string
	}{
		{tied, "a is fastest, at 10.0 s, with b within noise of it. c takes 20.0 s (2.0x)."},
		{counted, "b is cheapest, at 1000000000 instructions. Next is c"},
		{row("run", "run", "noise", 10.2, 10, 10.1), "No side is best: from 10.0 to 10.2 s"},
		{row("run", "run", "same", 5, 5, 5), "No side is best: each takes 5 s."},
		{row("run", "run", "partial", lacks, 5, lacks), "Only b has a figure for the whole run (5 s)"},
		{row("run", "run", "differs", lacks, 5, 9), "(+80.0%). Not ranked, for lack of a figure for the whole run: a."},
	} {
		m := &engine.Matrix{Sides: sides("a", "b", "c"), Rows: []engine.Row{c.run}}
		if got := strings.Join(verdict(m, fullNames(m)), " "); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestRepeatsAreSaid(t *testing.T) {
	m := threeBuilds()
	m.Sides[0].Runs = []string{"1", "2", "3"}
	wantAll(t, Text(m, usual), `medians of 3 repeats \(gcc\); any other side ran once`)
	wantAll(t, Setup(m), `3 repeats \(cg-gcc\)`)
	m.Sides[1].Runs = m.Sides[0].Runs
	m.Sides[2].Runs = m.Sides[0].Runs
	wantAll(t, Markdown(m, usual), "Each figure is the median of 3 repeats")
}

func TestOtherUnits(t *testing.T) {
	share := row("function", "f", "differs", 12.5, 50)
	share.Unit = "%"
	m := &engine.Matrix{Sides: sides("a", "b"), Rows: []engine.Row{row("run", "run", "differs", 1, 2), share}}
	wantAll(t, Text(m, usual), `\n% of each run +a +b\n`, `\nrun \(seconds\) +1\* +2\n`, `\nf +12\.5\* +50\.0\n`)
}

func TestShortNames(t *testing.T) {
	for full, want := range map[string]string{
		"omp-g++ omp-gcc":             "g++ gcc",
		"a/x_O2.txt a/x_O3.txt":       "O2 O3",
		"gcc-13.1 gcc-13.2":           "13.1 13.2",
		"n-2026-01-05 n-2026-01-06":   "2026-01-05 2026-01-06",
		"nightly nightly@2":           "nightly nightly@2",
		"opt0-gcc opt1-gcc opt0-icx":  "opt0-gcc opt1-gcc opt0-icx",
		"a- a-b":                      "a- a-b",
		"run-a-run run-run":           "a-run run",
		"solver:t1 solver:t4 other:t": "solver:t1 solver:t4 other:t",
	} {
		names := shortNames(&engine.Matrix{Sides: sides(strings.Fields(full)...)}, maxNameWidth)
		if got := strings.Join(names.short, " "); got != want {
			t.Errorf("%s: got %q, want %q", full, got, want)
		}
	}
}

// manyBuilds has a figure of its own in each cell, a long list of flags for each side, and a large environment.
func manyBuilds(n int, padding string) *engine.Matrix {
	m := &engine.Matrix{Setup: []engine.Fact{{Name: "flags"}}}
	for side := range n {
		m.Sides = append(m.Sides, sides(fmt.Sprintf("%sv%03d%s", padding, side, padding))...)
		m.Setup[0].Values = append(m.Setup[0].Values, strings.Repeat(fmt.Sprintf("-fflag%d ", side), 200))
	}
	for i := range 30 {
		values := slices.Clone(m.Setup[0].Values)
		values[0] += fmt.Sprint(i)
		m.Setup = append(m.Setup, engine.Fact{Name: fmt.Sprint("env V", i), Values: values})
	}
	for i, kind := range []string{"run", "function", "function"} {
		var values []float64
		for side := range n {
			values = append(values, float64(90000-10000*i+100*side)+0.25)
		}
		m.Rows = append(m.Rows, row(kind, fmt.Sprint(padding, "f", i, padding), "differs", values...))
	}
	return m
}

func TestEverySideFits(t *testing.T) {
	for _, n := range []int{2, 5, 9, 50} {
		for _, columns := range []int{80, 120} {
			for _, padding := range []string{"", strings.Repeat("x", 150), strings.Repeat("計", 150)} {
				m := manyBuilds(n, padding)
				text := Text(m, Style{Width: columns, MaxRows: 40, Hint: "--max-rows 0"})
				checkFit(t, m, text, columns)
			}
		}
	}
}

func checkFit(t *testing.T, m *engine.Matrix, text string, columns int) {
	t.Helper()
	lines := strings.Split(text, "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return width(line) > columns }); i >= 0 {
		t.Fatalf("line %d is wider than %d:\n%s", i+1, columns, text)
	}
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "fastest") })
	if i < 0 || i > 15 {
		t.Fatalf("the verdict is on line %d:\n%s", i+1, text)
	}
	wantAll(t, text, `^The set-up differs \(--max-rows 0 shows all of it\)`, `and 25 more: env V5`)
	_, table, _ := strings.Cut(text, "\nseconds")
	for _, r := range m.Rows {
		for _, cell := range r.Cells {
			if figure := fmt.Sprintf(" %.2f", cell.Value.Float64); strings.Count(table, figure) != 1 {
				t.Fatalf("%s is not there once:\n%s", figure, text)
			}
		}
	}
	headings := map[string]bool{}
	for _, line := range lines {
		if rest, found := strings.CutPrefix(line, "seconds"); found {
			for _, name := range strings.Fields(rest) {
				headings[name] = true
			}
		}
	}
	if len(headings) != len(m.Sides) {
		t.Fatalf("%d different headings for %d sides:\n%s", len(headings), len(m.Sides), text)
	}
}

func TestSetupIsCompact(t *testing.T) {
	m := manyBuilds(9, "")
	counts := strings.Fields("1 2 3 4 8 12 16 20 32")
	flags := slices.Repeat([]string{strings.Repeat("-fshared ", 30) + "-O2"}, 9)
	flags[8] = strings.Repeat("-fshared ", 30) + "-O3"
	m.Setup = []engine.Fact{
		{Name: "workers", Values: counts}, {Name: "threads", Values: counts}, {Name: "flags", Values: flags},
	}
	wantAll(t, Text(m, usual), `\n  workers, threads: 1 \(v000\); .*\n    .*32 \(v008\)\n`,
		`\n    v000, v001, v002 and 5 more: -O2 -fshared .*…\n    v008: -O3 -fshared .*…\n`)
}

func TestWholeSetup(t *testing.T) {
	m := manyBuilds(2, "")
	for _, text := range []string{Setup(m), Text(m, Style{Width: 80})} {
		if got := strings.Count(text, "-fflag1"); got != 31*200 {
			t.Errorf("%d of the flags are there, want %d", got, 31*200)
		}
	}
}

func TestReportTextStaysText(t *testing.T) {
	const odd = "<b>|*x*@you\x1b[2J\n"
	m := &engine.Matrix{
		Sides: sides("1. a"+odd+"a", "b"+odd+"b"),
		Setup: []engine.Fact{{Name: odd, Values: []string{odd, ""}}},
		Notes: []string{odd},
		Rows:  []engine.Row{row("run", "run", "differs", 1, 2), row("function", odd, "differs", 1, 2)},
	}
	m.Rows[1].Unit = odd
	var drawn strings.Builder
	if err := Chart(m).Text(&drawn, 80); err != nil {
		t.Fatal(err)
	}
	markdown := Markdown(m, usual)
	for _, text := range []string{Text(m, usual), Setup(m), markdown, drawn.String()} {
		if strings.Contains(text, "\x1b") || strings.Contains(text, "[2J\n") {
			t.Errorf("a control character is written:\n%q", text)
		}
	}
	outsideCode := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(markdown, "CODE")
	if regexp.MustCompile(`<b>|\*x|@you|\n1\. `).MatchString(outsideCode) || strings.Contains(markdown, "| `<b>|") {
		t.Errorf("markup is written:\n%s", markdown)
	}
}

func TestChart(t *testing.T) {
	c := Chart(threeBuilds())
	var b strings.Builder
	if err := c.Text(&b, 37); err != nil {
		t.Fatal(err)
	}
	// The longest bar, of 33 s, has 22 columns.
	wantAll(t, b.String(), `^run \(seconds\)\n`, `clang +33\.0 █{22}\n`, `(?s)solve .*icx +6\.0\* █{4}\n`, `gcc +-\n`)
	image, err := c.Image("svg", 1000)
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(image), `>solve \(seconds\)<`, `>15\.0\*<`, `>clang<`)
	if got := len(Chart(manyBuilds(50, "")).Groups[0].Bars); got != 50 {
		t.Errorf("%d bars for 50 sides", got)
	}
}
