package difference

import (
	"database/sql"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
)

func known(value float64) sql.NullFloat64 { return sql.NullFloat64{Float64: value, Valid: true} }

func row(kind, name, status string, old, next float64) engine.Change {
	return engine.Change{
		Kind: kind, Name: name, Label: name, Status: status,
		Old: known(old), New: known(next), Runs: "a -> b", Unit: "s",
	}
}

func sample() *engine.Comparison {
	loop := row("loop", "loop 2 at f.c:3-9", "slower", 8, 19)
	loop.Within = "f"
	host := row("function", "host", "noise", 3, 3+2.5e-9)
	host.Inlined = "leaf"
	host.Label += " with leaf inlined"
	return &engine.Comparison{
		Setup: []string{"flags: -O2 -> -O3"},
		Notes: []string{"a wall time is an estimate"},
		Changes: []engine.Change{
			row("run", "a -> b", "slower", 50, 70),
			row("module", "app", "slower", 45, 65),
			row("function", "f", "slower", 10, 22),
			row("function", "g", "faster", 9, 6),
			row("function", "h", "slower", 1, 1.5),
			host, loop,
		},
	}
}

type writer func(io.Writer, *engine.Comparison, Options) error

func written(t *testing.T, write writer, c *engine.Comparison, o Options) string {
	t.Helper()
	o.AllRowsHint = "0 shows all"
	var b strings.Builder
	if err := write(&b, c, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestText(t *testing.T) {
	want := `Slower: a -> b, 50.0 s -> 70.0 s (+40.0%)

  f                    10.0 s -> 22.0 s  +12.0 s
    loop 2 at f.c:3-9  8.00 s -> 19.0 s  +11.0 s
The other way:
  g                    9.00 s -> 6.00 s  -3.00 s

Together these come to +9.00 s of the run's +20.0 s, and leave about +11.0 s unexplained.
Compared together: host with leaf inlined, 3.00 s -> 3.00 s.
Not shown: 1 row within noise, 1 smaller change and 1 other change; 0 shows all.

The set-up differs:
  flags: -O2 -> -O3
  note: a wall time is an estimate
`
	if diff := cmp.Diff(want, written(t, Text, sample(), Options{Rows: FewRows})); diff != "" {
		t.Error(diff)
	}
}

func TestVerdictsAndSums(t *testing.T) {
	for want, change := range map[string]func(run, f *engine.Change){
		"(+40.0%, p = 0.008)":           func(run, _ *engine.Change) { run.P = known(0.0079) },
		"The same within noise: a -> b": func(run, _ *engine.Change) { run.Status = "noise" },
		"(+40.0%, 5 and 1 repeats)": func(run, _ *engine.Change) {
			run.OldRepeats = 5
			run.NewRepeats = 1
		},
		"No verdict on a -> b":              func(run, _ *engine.Change) { run.Status = "unknown" },
		"about all of the run's +20.0 s":    func(_, f *engine.Change) { f.New = known(29) },
		"+40.0 s, more than the run's":      func(_, f *engine.Change) { f.New = known(50) },
		"leaves the run's +20.0 s unexplai": func(_, f *engine.Change) { f.New = known(1) },
		"No function moved enough":          func(_, f *engine.Change) { f.Status = "noise" },
		"+12.0 s in MPI or a threading":     func(_, f *engine.Change) { f.Role = "mpi" },
		"10.0% -> 22.0%  +12.0 points":      func(_, f *engine.Change) { f.Unit = "%" },
		"10 -> 1,234,567  +1,234,557 cycles": func(_, f *engine.Change) {
			f.Unit = "cycles"
			f.New = known(1234567)
		},
	} {
		rows := []engine.Change{row("run", "a -> b", "slower", 50, 70), row("function", "f", "slower", 10, 22)}
		change(&rows[0], &rows[1])
		got := written(t, Text, &engine.Comparison{Changes: rows}, Options{Rows: FewRows})
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestRowLimits(t *testing.T) {
	code := regexp.MustCompile(`(?m)^ +.* s$|^ *- .* s\)$|^(\| )?(run|module|function|loop) `)
	for _, write := range []writer{Text, Markdown} {
		// All seven rows follow the three of the answer.
		for limit, want := range map[int]int{1: 1, 2: 2, 4: 4, 100: 6, AllRows: 10} {
			got := written(t, write, sample(), Options{Rows: limit})
			if n := len(code.FindAllString(got, -1)); n != want {
				t.Errorf("a limit of %d gives %d rows, want %d:\n%s", limit, n, want, got)
			}
			if strings.Contains(got, "e-0") || strings.Contains(got, "p_value") {
				t.Errorf("an exponent or an empty p_value in\n%s", got)
			}
		}
	}
}

// crowded has many pairs, rows and facts, all with a name.
func crowded(name string, pairs int) *engine.Comparison {
	c := &engine.Comparison{}
	for pair := range pairs {
		runs := fmt.Sprint(name, pair)
		rows := []engine.Change{row("run", runs, "slower", 100, 200)}
		for i := range 300 / pairs {
			f := row("function", fmt.Sprint(i, name), "slower", 1, 20)
			f.Inlined = name
			loop := row("loop", fmt.Sprint("loop ", i, " at ", name), "slower", 1, 19)
			loop.Within = f.Name
			rows = append(rows, f, loop)
			c.Setup = append(c.Setup, fmt.Sprint("env V", i, ": ", name, " -> ", name))
		}
		for _, r := range rows {
			r.Runs = runs
			c.Changes = append(c.Changes, r)
		}
	}
	return c
}

func TestTextFitsTheTerminal(t *testing.T) {
	for _, name := range []string{"f\x1b[2J", strings.Repeat("界long::", 30), strings.Repeat("-O3 ", 99)} {
		for _, pairs := range []int{1, 30} {
			for _, rows := range []int{FewRows, 20} {
				got := written(t, Text, crowded(name, pairs), Options{Rows: rows, Width: 60})
				for line := range strings.SplitSeq(got, "\n") {
					if width(line) > 60 || strings.Contains(line, "\x1b") {
						t.Fatalf("%q is too wide, or has an escape code", line)
					}
				}
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	names := []string{"f", strings.Repeat("界@ ", 400), strings.Repeat("`", 900), strings.Repeat("\u0301", 900)}
	for _, name := range names {
		for _, pairs := range []int{1, 30} {
			for _, rows := range []int{FewRows, 599} {
				gate := &engine.Verdict{Reasons: strings.Split(strings.Repeat(name+"\n", 50)+name, "\n")}
				got := written(t, Markdown, crowded(name, pairs), Options{Rows: rows, Gate: gate})
				open, folded, _ := strings.Cut(got, "<details>")
				if len(got) > 65536 || strings.Count(open, "\n") > 30 {
					t.Errorf("%d bytes, and %d open lines", len(got), strings.Count(open, "\n"))
				}
				if !strings.HasPrefix(open, "### The gate fails. ") || !strings.HasSuffix(folded, "</details>\n") {
					t.Errorf("no verdict or no end in %.200q", got)
				}
				if rows == FewRows && !strings.Contains(folded, "Left out: ") {
					t.Error("what is left out is not counted")
				}
			}
		}
	}
	all := written(t, Markdown, crowded(names[1], 1), Options{Rows: AllRows})
	if n := strings.Count(all, " | slower | "); n != 601 {
		t.Errorf("%d of 601 rows are kept", n)
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	const name = "@team #12 GH-3 <b>x</b> www.example.org :tada: a|b\n*c* [d](e)"
	got := written(t, Markdown, crowded(name, 2), Options{Rows: AllRows})
	outsideCode := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(got, "")
	for _, active := range []string{"@", "#12", "GH-3", "<b>", "www.", ":tada:", "a|b", "*", "["} {
		if strings.Contains(outsideCode, active) {
			t.Errorf("%q is outside code", active)
		}
	}
	for text, want := range map[string]string{"a|b": "`a\\|b`", "`a``": "``` `a`` ```", `a\|b`: "`a\\\\u007cb`"} {
		if got := codeCell(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
