package grid

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// describe gives each row as its line, its cells and its flags.
func describe(g *Grid) (rows []string) {
	for _, row := range g.Rows {
		text := fmt.Sprint(row.Line, " ", strings.Join(row.Cells, "¦"))
		for i, set := range []bool{row.Head, row.Gap, row.Open, row.Cut} {
			if set {
				text += []string{" head", " gap", " open", " cut"}[i]
			}
		}
		rows = append(rows, text)
	}
	return rows
}

func wantRows(t *testing.T, g *Grid, want ...string) {
	t.Helper()
	got := describe(g)
	if !slices.Equal(got, want) {
		t.Errorf("got rows %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, start string) {
	t.Helper()
	_, located := errors.AsType[*Error](err)
	if !located || !strings.HasPrefix(err.Error(), start) {
		t.Errorf("got error %v, want %q", err, start)
	}
}

func TestDelimited(t *testing.T) {
	for _, c := range []struct {
		name, text string
		sep        rune
		want       []string
	}{
		{"trimmed", " a ;b\u2003;\n", ';', []string{"1 a¦b¦"}},
		{"blank rows", "a,b\n\nc,d\n,\ne,f", ',', []string{"1 a¦b", "3 c¦d gap", "5 e¦f gap open"}},
		{"quotes", "\"c\nd\",\"a,b\"\ne,f\"g", ',', []string{"1 c\nd¦a,b", "3 e¦f\"g open"}},
		{"gap among quotes", "\"a\"\tb\n\nc\n", '\t', []string{"1 a¦b", "3 c gap"}},
		{"markdown", "Prose\n\n|a|b|\n|--|:-:|\n|1|2|", '|', []string{"1 Prose", "3 a¦b head gap", "5 1¦2"}},
		{"rule after a gap", "a|b\n\n---\n", '|', []string{"1 a¦b"}},
		{"markup", "> **a**|`b`|c\\|d\\_e\n", '|', []string{"1 a¦b¦c|d_e"}},
		{"operators", "operator|(a)|operator||(b)|operator|2\n", '|',
			[]string{"1 operator|(a)¦operator||(b)¦operator¦2"}},
		{"cut row", "|a|b|\n|1|2", '|', []string{"1 a¦b", "2 1¦2 open cut"}},
		{"open row", "a|b\n1|2", '|', []string{"1 a¦b", "2 1¦2 open"}},
		{"remark", "|a|b|\nthanks", '|', []string{"1 a¦b", "2 thanks"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, err := Delimited("f", c.text, c.sep)
			if err != nil {
				t.Fatal(err)
			}
			wantRows(t, g, c.want...)
			format := map[rune]string{';': "csv", ',': "csv", '\t': "tsv", '|': "markdown"}[c.sep]
			if g.Format != format || g.DecimalComma != (c.sep == ';') {
				t.Errorf("got format %q and decimal comma %v", g.Format, g.DecimalComma)
			}
		})
	}
}

func TestDelimitedLimits(t *testing.T) {
	for _, sep := range ";|" {
		_, err := Delimited("f", "a\n"+strings.Repeat("x"+string(sep), MaxColumns+1), sep)
		wantError(t, err, "f:2: a row has more than the limit")
		_, err = Delimited("f", "a\n\n"+strings.Repeat("x", MaxCell+1), sep)
		wantError(t, err, "f:3: a cell is longer than the limit")
	}
	g, err := Delimited("f", `"`+strings.Repeat(";", 2*MaxColumns)+`";b`, ';')
	if err != nil || len(g.Rows[0].Cells) != 2 {
		t.Errorf("quoted separators made cells: %v", err)
	}
}

func TestRow(t *testing.T) {
	row := Row{Cells: []string{"", "a"}}
	if row.Cell(-1) != "" || row.Cell(1) != "a" || row.Cell(2) != "" || !slices.Equal(row.Filled(), []string{"a"}) {
		t.Errorf("wrong cells from %q", row.Cells)
	}
}

func TestText(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rc":                "a\nb\nc",
		"\x1b[1;31mred\x1b(B":      "red",
		"\ufeffa":                  "a",
		"1\u00a0000":               "1 000",
		"−1…（s）":                   "-1...(s)",
		"caf\xe9":                  "café",
		"\xff\xfea\x00\n\x00b\x00": "a\nb",
	} {
		got := Text([]byte(data))
		if got != want || !IsText([]byte(data)) {
			t.Errorf("Text(%q) = %q, want the text %q", data, got, want)
		}
	}
	if IsText([]byte("\x7fELF\x00")) {
		t.Error("a program passes for text")
	}
}

// Text that is not UTF-8 is decoded in pieces, whose ends must not split a line end, a code or a character.
func TestLongTextInOtherEncodings(t *testing.T) {
	const lines = 5000
	for _, c := range []struct{ start, line, want string }{
		{"", "caf\xe9 \x1b[1mok\x85\r\n", "café ok...\n"},
		{"\xff\xfe", "a\x00\x26\x20\r\x00\n\x00", "a...\n"},
		{"\ufeff", "é\xff○…\r\n", "é\ufffd○...\n"},
	} {
		got := Text([]byte(c.start + strings.Repeat(c.line, lines)))
		if got != strings.Repeat(c.want, lines) {
			t.Errorf("of %d lines %q, only %d became %q", lines, c.line, strings.Count(got, c.want), c.want)
		}
	}
}

func TestTextOutlivesItsBuffer(t *testing.T) {
	buffer := []byte("first")
	text := Text(buffer)
	copy(buffer, "other")
	if text != "first" {
		t.Errorf("the text became %q", text)
	}
}

func FuzzScanUnquoted(f *testing.F) {
	for _, seed := range []string{"", "\n", "a;b;\n\n\n1; 2\n;\nlast", " \n\xff;\x00\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer(`"`, "", "\r", "").Replace(text)
		collect := func(g *Grid) func(Row) error {
			return func(row Row) error {
				row.Cells = slices.Clone(row.Cells)
				g.Rows = append(g.Rows, row)
				return nil
			}
		}
		var got, want Grid
		err := errors.Join(scanUnquoted(text, ';', collect(&got)), scanCSV("f", text, ';', collect(&want)))
		if err != nil {
			t.Fatal(err)
		}
		wantRows(t, &got, describe(&want)...)
	})
}

func FuzzDelimited(f *testing.F) {
	f.Add([]byte("|a|`b`|\n|--|\n|operator|(x)|\"1;\n2\"\xe9"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, sep := range "|;" {
			g, err := Delimited("f", Text(data), sep)
			if err != nil {
				wantError(t, err, "f:")
				continue
			}
			previous := 0
			for _, row := range g.Rows {
				if row.Line <= previous || len(row.Filled()) == 0 || !utf8.ValidString(strings.Join(row.Cells, " ")) {
					t.Errorf("row %+v after line %d", row, previous)
				}
				previous = row.Line
			}
		}
	})
}
