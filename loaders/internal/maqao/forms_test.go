package maqao_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// figures returns what a report holds, less where it came from.
func (l loaded) figures() []string {
	l.t.Helper()
	var lines []string
	for _, table := range []string{"functions", "loops", "regions"} {
		for _, r := range l.rows(table) {
			maps.DeleteFunc(r, func(column, _ string) bool {
				return strings.HasPrefix(column, "origin_") || strings.HasPrefix(column, "extra")
			})
			lines = append(lines, fmt.Sprint(table, r))
		}
	}
	for _, run := range l.Runs {
		lines = append(lines, fmt.Sprint("runs", run.Label, run.Workers, run.Wall))
	}
	slices.Sort(lines)
	return lines
}

func (l loaded) wantFigures(want []string) {
	l.t.Helper()
	got := l.figures()
	if len(got) != len(want) {
		l.t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			l.t.Fatalf("got  %s\nwant %s", got[i], want[i])
		}
	}
}

func cells(markdown string) madeup.Table {
	var table madeup.Table
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "|") && !strings.HasPrefix(line, "|---") {
			table = append(table, splitCells(strings.TrimSuffix(line[1:], "|")))
		}
	}
	return table
}

func withTotals(markdown string) string {
	table := cells(markdown)
	totals := slices.Repeat([]string{"520"}, len(table[len(table)-1]))
	copy(totals, []string{"Total", "", "", "0"})
	return append(table, totals).CSV(',')
}

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestFormsOfATable(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	remove := func(pattern string) func(string) string {
		return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, "") }
	}
	forms := map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"blank rows":       replace("\n", "\n\n"),
		"no-break spaces":  replace(" ", "\u00a0"),
		"typeset":          replace(" - ", " – ", "...", "…"),
		"no separator row": remove(`(?m)^[|-]+\n`),
		"no outer pipes":   remove(`(?m)^\| ?| ?\|$`),
		"a row of totals":  withTotals,
		"UTF-16":           inUTF16,
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"tabs":             func(s string) string { return cells(s).CSV('\t') },
		"commas":           func(s string) string { return cells(s).CSV(',') },
		"semicolons":       func(s string) string { return cells(s).CSV(';') },
		"HTML":             func(s string) string { return cells(s).HTML() },
		"xlsx":             func(s string) string { return workbook(t, cells(s)) },
		"prose": func(s string) string {
			return "# Results\n\nSee below, for 2 | 4 threads.\n\n" + s + "\n\nThat is all.\n"
		},
		"letter case": replace("Coverage", "COVERAGE", "walltime sum", "Walltime Sum", "Nb Threads", "nb threads"),
	}
	for _, name := range []string{"comd", "gromacs", "md-scaling"} {
		clean := fixture.Read(t, fixture.Tables(name))
		want := sample(t, name).figures()
		for form, save := range forms {
			file := fixture.File(t, name+".txt", save(clean))
			t.Run(name+"/"+form, func(t *testing.T) { load(t, file).wantFigures(want) })
		}
	}
}

func TestColumnsInAnyOrder(t *testing.T) {
	table := madeup.Random(1, 1, 12, 3).LoopsTable()
	want := loadText(t, table.Markdown()).figures()
	for _, row := range table {
		slices.Reverse(row)
	}
	loadText(t, table.Markdown()).wantFigures(want)
}

func TestOddCells(t *testing.T) {
	report := loadText(t, "Name|Module|Coverage (%)|GFLOPS\n"+
		"caf\xe9|a|60|nan\ng|a|30|Not Available\nh|a|10|3.5 - 7.25\n")
	report.want("functions: function | coverage_pct | gflops", "café|60|NULL", "g|30|NULL", "h|10|3.5")
	report.want("notices: origin_line | message", `2 | *"nan" is stored as NULL`, "4 | *the lower end of the range")
}

func TestNotationsOfANumber(t *testing.T) {
	for cells, want := range map[string]string{
		"60.5|1,234.5":  "1234.5",
		"60.5|1,234":    "1234",
		"60,5|1,234":    "1.234",
		"60,5|1.234,5":  "1234.5",
		"60,5|1 234,5":  "1234.5",
		"60.5|1'234.5":  "1234.5",
		"60.5|44.0 E-3": "0.044",
		"60,5|1,5 E3":   "1500",
	} {
		loadText(t, "Name|Module|Coverage (%)|GFLOPS\nf|a|"+cells+"\n").
			want("functions: coverage_pct | gflops", "60.5|"+want)
	}
}

func TestUnknownHeaderIsKept(t *testing.T) {
	loadText(t, "Name\tModule\tCoverage (%)\tJoules\nf\tapp\t100\t7.5\n").
		want("functions: function | extra[Joules] | time_s | max_thread_s", "f|7.5|NULL|NULL")

	// "Coverage Delta a" is no coverage of a run "Delta a".
	const header = "Name|Module|Coverage a (%)|Coverage b (%)|GFLOPS a|GFLOPS b|Coverage Delta a (%)|(b) Joules\n"
	loadText(t, header+"f|app|100|90|1|2|3|4\n").
		want("functions: run | coverage_pct | extra", "a | 100 | Coverage Delta (%)=3", "b | 90 | Joules=4")
}

// A paste has no column that tells what Coverage means.
// Here the loops would exceed their function if it were exclusive.
func TestMeaningOfCoverageFromTheSums(t *testing.T) {
	const tree = "Name|Module|Coverage (%)\n▼f–|a|100\n▼Loop 1 - f.c:1-9 - a–||90\n○Loop 2 - f.c:2-3 - a||70\n"
	const loops = "loops: loop_id | coverage_pct | inclusive_pct"
	inclusive := loadText(t, tree)
	inclusive.want(loops, "1|20|90", "2|70|70")
	inclusive.want("notices: message", "*counting its nested loops")

	exclusive := loadText(t, replaced(t, tree, "90", "20"))
	exclusive.want(loops, "1|20|90", "2|70|70")
	exclusive.want("notices: message")
}

func TestMarksThatAnEncodingLost(t *testing.T) {
	loadText(t, "Name|Module|Coverage (%)\n?f+|a|60\n?Loop 1 - f.c:1-9 - a||50\n?g|a|40\n").
		want("functions: function | outside_loops_pct", "f|10", "g|40")
}

func TestNestingInDoubt(t *testing.T) {
	report := loadText(t, "Name|Module|Coverage (%)\n►f+|a|60\n►Loop 1 - f.c:1-9 - a+||1\n"+
		"○Loop 2 - f.c:2-3 - a||30\n○Loop 3 - inlined.h:2-3 - a||20\n")
	report.want("loops: loop_id | parent_loop_id | depth", "1|NULL|1", "2|1|2", "3|NULL|NULL")
	report.want("loops where loop_id=1: inclusive_pct", null)
	report.want("notices: origin_line | message", "5 | *its nesting is unknown")
}

// A loop without static analysis has no cells there, so the speed-up after them slides under a wrong header.
func TestStrayCellIsNotStored(t *testing.T) {
	const header = "Loop id|Source Function|Coverage run_0 (%)|Vectorization Ratio (%)|Vector Length Use (%)|" +
		"Speedup If Perfect Load Balancing run_0\n"
	report := loadText(t, header+"1|f|60|100|50|1.1\n2|f|30|1.7\n")
	report.want("loops: loop_id | vectorization_pct | speedup_balanced", "1|100|1.1", "2|NULL|NULL")
	report.want("notices: origin_line | message", "3 | *(1.7) cannot be placed")
}

func TestRegionsPageWithSpans(t *testing.T) {
	const page = `<html><body><table>
		<tr><th rowspan="2">start addr</th><th rowspan="2">function name</th><th rowspan="2">source location</th>
		<th colspan="2">requested parallelism</th><th colspan="2">walltime sum (s)</th>
		<th colspan="2">any sync average per thread time (s)</th>
		<th colspan="2">global speedup if perfectly balanced</th></tr>
		<tr><th>few</th><th>many</th><th>few</th><th>many</th><th>few</th><th>many</th><th>few</th><th>many</th></tr>
		<tr><td>app:0x10</td><td>f&lt;int&gt;</td><td>f.c:3</td>
		<td>2</td><td>8</td><td>40</td><td>16</td><td>10</td><td>4</td><td>1.250</td><td>1.250</td></tr>
		</table></body></html>`
	report := loadText(t, page)
	report.want("regions: run | function | time_s | sync_s", "few|f<int>|40|10", "many|f<int>|16|4")
	// The wall time is sync * 1.25 / 0.25.
	report.want("runs: run_index | run | threads | wall_s", "0|few|2|~50", "1|many|8|~20")
}
