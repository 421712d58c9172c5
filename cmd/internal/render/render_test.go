package render_test

import (
	"database/sql"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// grid makes a result from lines with | between the values. A name that starts with # is a column of floats.
func grid(header string, lines ...string) render.Grid {
	var columns []engine.Column
	for name := range strings.SplitSeq(header, "|") {
		column := engine.Column{Name: name, Type: "VARCHAR"}
		if name, isNumber := strings.CutPrefix(name, "#"); isNumber {
			column = engine.Column{Name: name, Type: "DOUBLE"}
		}
		columns = append(columns, column)
	}
	var rows []render.Row
	for _, line := range lines {
		var row render.Row
		for value := range strings.SplitSeq(line, "|") {
			row = append(row, sql.NullString{String: value, Valid: value != ""})
		}
		rows = append(rows, row)
	}
	return render.GridOf(columns, rows)
}

func TestTable(t *testing.T) {
	const long = "abcdefghijklmnopqrstuvwxyz"
	for _, c := range []struct {
		name  string
		grid  render.Grid
		style render.Style
		want  string
	}{{
		"numbers line up on the right", grid("k|#n", "漢字|1.5", "a|"), render.Style{Null: "NULL"}, `
k        n
──────────
漢字   1.5
a     NULL`,
	}, {
		"constant context goes above", grid("site|k", "somewhere|a", "somewhere|b"),
		render.Style{Width: 11, NoHeader: true, Layout: queries.Layout{Context: queries.ColumnSet{"s*"}}}, `
site=somewh
ere
a
b`,
	}, {
		"prose goes below", grid("k|tip", "a|"+long),
		render.Style{Width: 20, NoHeader: true, Layout: queries.Layout{Prose: queries.ColumnSet{"tip"}}}, `
a
    abcdefghijklmnop
    qrstuvwxyz`,
	}, {
		"a subject gets half as much room again", grid("a|b", long+"|"+long),
		render.Style{Width: 27, NoHeader: true, Layout: queries.Layout{Subject: queries.ColumnSet{"b"}}}, `
abcde…wxyz  abcdefg…tuvwxyz`,
	}, {
		"an empty optional column goes first", grid("k|one|two", "abcde|x|"),
		render.Style{Width: 10, Optional: []string{"one", "two"}}, `
k      one
──────────
abcde  x`,
	}, {
		"a percentage is a share of 100", grid("#delta_pct|#x_pct", "1|50", "2|25"), render.Style{Width: 15, NoHeader: true}, `
1  50  ████
2  25  ██`,
	}, {
		"another bar is a share of the largest", grid("#n", "4", "2"),
		render.Style{Width: 11, NoHeader: true, Layout: queries.Layout{Bar: queries.ColumnSet{"n"}}}, `
4  ████████
2  ████`,
	}, {
		"a header alone loses its last columns", grid("#first|#second|#third"), render.Style{Width: 14}, `
first  second
─────────────`,
	}, {
		"rows turn vertical at last", grid("#a|#bb", "1234567|7654321"), render.Style{Width: 14, Skipped: 3}, `
· · · 3 more rows
── row 4 ─────
a   1234567
bb  7654321`,
	}} {
		table, err := render.NewTable(c.grid, c.style)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := table.Write(&got); err != nil || "\n"+got.String() != c.want+"\n" {
			t.Errorf("%s: got\n%s%v\nwant%s", c.name, &got, err, c.want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{
		"short":                              "short",
		"void ns::kernel(int, double, char)": "ns::kernel(…)",
		"outermost::middle::inner::name":     "…inner::name",
		"/a/very/long/path/to/some/file.c":   "/a/very…/file.c",
		"一二三四五六七八九十":                         "一二三四…八九十",
	} {
		if got := render.Shorten(text, 15); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestRound(t *testing.T) {
	for cells, want := range map[string]string{
		"1234.5678 1.0":      "1234.57 1.00",
		"0.0123456 0.5":      "0.0123 0.5000",
		"2.0 3.0 nan":        "2 3 nan",
		"100.5 0.00012":      "100.5 0.00012",
		"100.25 -1e-17 1e20": "100.25 0.00 1e20",
	} {
		got := strings.Fields(cells)
		render.Round(got)
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

func TestGuardJoinsACharacterAcrossWrites(t *testing.T) {
	var got strings.Builder
	guard := render.Guard(&got)
	for _, b := range []byte("é\x1b\u202e\u0085\t\n") {
		if _, err := guard.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := `é\u001b\u202e\u0085` + "\t\n"; got.String() != want {
		t.Errorf("got %q, want %q", &got, want)
	}
}

func TestEscapeMarkdown(t *testing.T) {
	const want = `a_b \_c\_ &lt;x&gt; &amp; \| \*<br>`
	if got := render.EscapeMarkdown("a_b _c_ <x> & | *\n"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
