package main

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

func TestQueriesFitEightyColumns(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, path string) {
		t.Parallel()
		db := filepath.Join(t.TempDir(), "db")
		perfql(t, "load", path, "--db", db)
		tables := 0
		for _, name := range queries.CannedNames() {
			// The footer and the remarks are sentences, which the terminal may wrap.
			table, _, _ := strings.Cut(onTerminal(t, 0, "run", name, "--db", db), "\n(")
			if strings.Contains(table, "──") {
				tables++
			}
			for line := range strings.Lines(table) {
				if runewidth.StringWidth(line) > 80 && !strings.HasPrefix(line, name) {
					t.Errorf("%s: too wide: %s", name, line)
				}
			}
		}
		if tables < 5 {
			t.Errorf("only %d queries gave a table", tables)
		}
	}
	t.Run("tables", func(t *testing.T) { check(t, fixture.Tables()) })
	t.Run("pytorch", func(t *testing.T) { check(t, fixture.Real(t, "2.20/pytorch-mnist")) })
}

func TestTableOnATerminal(t *testing.T) {
	t.Parallel()
	const query = `SELECT * FROM (VALUES ('void ns::kernel<' || repeat('Argument, ', 30) || '>(int)', 123456789.123456, NULL), ('漢字', 0.5, ''), (chr(27) || '[31m', 1, 'x')) t(function, time_s, note)`
	lines := strings.Split(onTerminal(t, 0, "query", query), "\n")
	if len(lines) != 5 || !strings.Contains(lines[2], "kernel") || !strings.Contains(lines[2], "…") || !strings.Contains(lines[2], "123456789") ||
		!strings.HasSuffix(lines[2], "NULL") || strings.Contains(lines[3], "NULL") || !strings.Contains(lines[4], `\u001b[31m`) {
		t.Fatalf("got\n%s", strings.Join(lines, "\n"))
	}
	if a, b := strings.TrimRight(lines[2], " NUL"), strings.TrimRight(lines[3], " "); runewidth.StringWidth(a) != runewidth.StringWidth(b) {
		t.Errorf("the numbers do not line up:\n%s\n%s", a, b)
	}
	if piped := perfql(t, "query", query); !strings.Contains(piped, strings.Repeat("Argument, ", 30)) || strings.Contains(piped, "\x1b") {
		t.Errorf("in a pipe: %s", piped)
	}
	if wide := onTerminal(t, 0, "query", "FROM loops LIMIT 1", fixture.Tables("comd")); !strings.Contains(wide, "\n") || strings.Count(wide, "\n") < 30 {
		t.Errorf("a wide row is not shown vertically:\n%s", wide)
	}
	for _, format := range []string{"parquet", "xlsx"} {
		if got := onTerminal(t, statusUsage, "query", "SELECT 1", "-f", format); !strings.Contains(got, "not written to a terminal") {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

// Each format is read back: xlsx by the library that wrote it, the others by one that did not.
func TestFormatsReadBack(t *testing.T) {
	t.Parallel()
	const name, third = "f<a, \"b\">(é|\t\n)", 1.0 / 3
	write := func(format string) string {
		file := filepath.Join(t.TempDir(), "out."+format)
		perfql(t, "query", "SELECT $name AS name, 1 / 3 AS third, 9007199254740993 AS big, NULL::INT AS unknown, '=1+1' AS formula", "-p", "name="+name, "-o", file)
		return file
	}
	for format, separator := range map[string]rune{"csv": ',', "tsv": '\t'} {
		r := csv.NewReader(strings.NewReader(fixture.Read(t, write(format))))
		r.Comma = separator
		if rows, err := r.ReadAll(); err != nil || !slices.Equal(rows[1], []string{name, "0.3333333333333333", "9007199254740993", "", "'=1+1"}) {
			t.Errorf("%s: got %q, %v", format, rows, err)
		}
	}
	type row struct {
		Name    string
		Third   float64
		Big     int64
		Unknown *int
		Formula string
	}
	for format, text := range map[string]string{"json": fixture.Read(t, write("json")), "jsonl": "[" + fixture.Read(t, write("jsonl")) + "]"} {
		var rows []row
		if err := json.Unmarshal([]byte(text), &rows); err != nil || rows[0] != (row{name, third, 9007199254740993, nil, "=1+1"}) {
			t.Errorf("%s: got %+v, %v", format, rows, err)
		}
	}
	table, err := pqarrow.ReadTable(t.Context(), strings.NewReader(fixture.Read(t, write("parquet"))), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"utf8 " + name, "float64 0.3333333333333333", "int64 9007199254740993", "int32 (null)", "utf8 =1+1"} {
		if c := table.Column(i); c.DataType().Name()+" "+c.Data().Chunk(0).ValueStr(0) != want {
			t.Errorf("parquet: got %v, want %s", c.Data().Chunk(0), want)
		}
	}
	book, err := excelize.OpenFile(write("xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	sheet := book.GetSheetName(0)
	rows, _ := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	formula, _ := book.GetCellFormula(sheet, "E2")
	kind, _ := book.GetCellType(sheet, "B2")
	// A spreadsheet has 15 digits, so a longer integer is text.
	if !slices.Equal(rows[1], []string{name, "0.333333333333333", "9007199254740993", "", "=1+1"}) || formula != "" || kind == excelize.CellTypeInlineString {
		t.Errorf("xlsx: got %q, the formula %q, and a number of type %d", rows, formula, kind)
	}
}
