package vocab

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// want compares values with their expected text, in which NULL is a dash.
func want(t *testing.T, expected string, values ...any) {
	t.Helper()
	var words []string
	for _, value := range values {
		switch v := value.(type) {
		case schema.Float:
			value = orDash(v)
		case schema.Int:
			value = orDash(v)
		}
		words = append(words, fmt.Sprint(value))
	}
	got := strings.Join(words, " ")
	if got != expected {
		t.Errorf("got %q, want %q", got, expected)
	}
}

func orDash[T float64 | int64](n schema.Null[T]) string {
	if !n.Valid {
		return "-"
	}
	return fmt.Sprint(n.V)
}

func gridOf(t *testing.T, text string) *grid.Grid {
	t.Helper()
	g, err := grid.Delimited("f", text, '|')
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func readGrid(t *testing.T, g *grid.Grid) Table {
	t.Helper()
	tables, err := new(Reader).Read(g)
	if err != nil || len(tables) != 1 {
		t.Fatalf("got %d tables, %v", len(tables), err)
	}
	return tables[0]
}

func read(t *testing.T, lines ...string) Table {
	t.Helper()
	return readGrid(t, gridOf(t, strings.Join(lines, "\n")+"\n"))
}

func wantNotice(t *testing.T, table Table, part string) {
	t.Helper()
	if len(table.Notices) != 1 || !strings.Contains(table.Notices[0].Message, part) {
		t.Errorf("got notices %v, want one with %q", table.Notices, part)
	}
}

const treeHeader = "Name|Module|Coverage (%)"

func TestKinds(t *testing.T) {
	for header, kind := range map[string]Kind{
		treeHeader:                                 Functions,
		"Name|Max Time Over Threads (s)":           Functions,
		"Loop id|Coverage (%)":                     Loops,
		"ID|Module|Source Location|Coverage (%)":   Loops,
		"Loop id|Source Function|GFLOPS":           Loops,
		"fct_name|nb_instances":                    Regions,
		"Name|Coverage (%)":                        noTable,
		"Name|Module|Coverage":                     noTable,
		"function|module|time_s":                   noTable,
		"Loop id|GFLOPS":                           noTable,
		"Module|Coverage (%)|Parallelism overhead": noTable,
	} {
		tables, err := new(Reader).Read(gridOf(t, header+"\n"))
		got := noTable
		if len(tables) > 0 {
			got = tables[0].Kind
		}
		if got != kind || err != nil {
			t.Errorf("%s: got kind %d, %v; want %d", header, got, err, kind)
		}
	}
}

func TestFaults(t *testing.T) {
	deep := treeHeader + "\n►f+|m|1\n" + strings.Repeat("►Loop 1 - a.c:1-9 - m+||0\n", MaxLoopDepth)
	for _, c := range []struct{ text, want string }{
		{treeHeader + "\nf|m|3x.2\n", `f:2: column "Coverage (%)": "3x.2" is not a number`},
		{treeHeader + "\nf|m|-1\n", "is negative"},
		{treeHeader + "\nf|m|1,234\n", "thousands separator"},
		{treeHeader + "|Nb Threads\nf|m|1|1.5\n", "is not a whole number"},
		{treeHeader + "\nf|m|1|2\n", "the row has 4 cells and the header 3"},
		{treeHeader + "\nf|m", "f:2: the file is cut short"},
		{treeHeader + "|Cov (%)\n", "hold the same figure"},
		{treeHeader + "\n○Loop 1||1\n", "before any function"},
		{treeHeader + "\n○f|m|1\n○Loop 1||1\n", "a function that has none"},
		{deep, "nested deeper than the limit"},
		{"Loop id|Coverage (%)\n1.5|1\n", "is not a whole number"},
		{"Loop id|Level|Coverage (%)\n1|2|3\n", "is not a loop's level"},
		{"Walltime sum (s)|Nb instances\nStart addr|a|a|a\n", "do not line up"},
		{"+ 1.1 - Experiment Summary +\nMachine: n\n", "the text report is cut short"},
		{"+ 1.2 - Global Metrics      +\nTotal Time: long\n", `f:2: application_time: "long" is not a time`},
		{"Node|Process|Thread|MPI\nn|1|1|x\n", `column "MPI"`},
	} {
		_, err := new(Reader).Read(gridOf(t, c.text))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.70q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestFunctions(t *testing.T) {
	table := read(t, "function_name|module|function_id|inc_time_p|exc_time_p|inc_time_s_max|exc_time_s_max|flops|cats",
		"_Z1fi|m|-1|60|10|3|99|1.5|25,75,0",
		"g|m|4|nan|0|0|0|0|0,0,0,100")
	f, g := table.Runs[0].Functions[0], table.Runs[0].Functions[1]
	want(t, "f _Z1fi - 60 10 3 1.5", f.ShortName, f.Symbol, f.FunctionID, f.Coverage, f.OutsideLoopsPct,
		f.MaxThread, f.GFlops)
	want(t, "MPI [{Exe 25} {MPI 75}] [{exc_time_s_max 99}]", f.Category, f.Categories, f.Extra)
	want(t, "4 -  {cats 0,0,0,100}", g.FunctionID, g.Coverage, g.Category, g.Extra[0])
	wantNotice(t, table, "stored as NULL")
}

func TestTableAmongProse(t *testing.T) {
	table := read(t, "Our results:", treeHeader+"|Time (s)|Categories",
		"f|m|1,5|1,234|Binary (%): 100.00",
		"A remark", "", "Other|Table", "1|2",
		"sum|m|2|3|Exe (%): 40 MPI (%): 60",
		"Total||3,5|4|")
	functions := table.Runs[0].Functions
	want(t, "2 true 1.5 1.234 Exe", len(functions), table.VagueTime, functions[0].Coverage, functions[0].Time,
		functions[0].Category)
	want(t, "sum MPI", functions[1].Function, functions[1].Category)
	wantNotice(t, table, "such as a total")
}

func TestRunLabels(t *testing.T) {
	table := read(t, "Run b|Number processes: 2Run Command: xOMP_PROC_BIND: FALSEOMP_NUM_THREADS: 4",
		"Run a|OMP_NUM_THREADS: 8",
		"Name|Module|Coverage a (%)|Coverage b (%)|Coverage Delta b (%)|(a) Odd|Note|Note",
		"f|m|1|2|3|4|x|y", "g|m|NA|5")
	b, a := table.Runs[0], table.Runs[1]
	want(t, "b 4 [{OMP_NUM_THREADS 4} {OMP_PROC_BIND FALSE}]", b.Label, b.Threads, b.Env)
	want(t, "a 8 2 x", a.Label, a.Threads, a.Processes, a.Command)
	want(t, "2 2 [{Coverage Delta (%) 3} {Note x} {Note (column 8) y}]",
		len(b.Functions), b.Functions[0].Coverage, b.Functions[0].Extra)
	want(t, "1 1 {Odd 4}", len(a.Functions), a.Functions[0].Coverage, a.Functions[0].Extra[0])
}

func TestMedianStandsForTheRun(t *testing.T) {
	run := read(t, treeHeader+"|med (Coverage) (%)", "f|m|1|2").Runs[0]
	want(t, "median 2", run.Label, run.Functions[0].Coverage)
}

func TestTwoRowHeaders(t *testing.T) {
	for _, header := range []string{
		"Walltime sum (s)|Nb instances\nFunction Name|a|b|a|b",
		"Name|Walltime sum (s)|Nb instances\na|b|a|b",
	} {
		runs := read(t, header, "f|1|2|3|4").Runs
		want(t, "a 1 3", runs[0].Label, runs[0].Regions[0].Time, runs[0].Regions[0].Instances)
		want(t, "b 2 4", runs[1].Label, runs[1].Regions[0].Time, runs[1].Regions[0].Instances)
	}
	runs := read(t, "Walltime sum (s)|Nb instances\nFunction Name|a|a", "f|1|3").Runs
	want(t, "1 a 3", len(runs), runs[0].Label, runs[0].Regions[0].Instances)
}

func TestPrOMPTSumsBecomeMeans(t *testing.T) {
	run := read(t, "module_name_offset|level|requested_parallelism|sync_time_sum|wait_time_sum|time_sum|src_file_line",
		"ALL|||||9", "/bin/m:64|1|4|2|1|3|/src/a.c:7").Runs[0]
	r := run.Regions[0]
	want(t, "9 m 0x40 1 0.5 0.25 3 a.c 7", run.Wall, r.Module, r.Address, r.Level, r.Sync, r.Wait, r.Time, r.File, r.Line)
}

func TestNesting(t *testing.T) {
	table := read(t, treeHeader, "►f+|m|10",
		"►Loop 1 - a.c:1-20 - m+||1", "►Loop 2 - a.c:2-9 - m+||2", "○Loop 3 - a.c:3-4 - m||3",
		"○Loop 4 - a.c:12-14 - m||1", "○Loop 5 - a.c:30-31 - m||1",
		"?g+|m|2", "?Loop 6 - a.c:40-50 - m+||0", "?Loop 7 - a.c:41-42 - m||1", "?Loop 8 - b.h:1-2 - m||1")
	run := table.Runs[0]
	for i, expected := range []string{
		"f - Outermost 1", "f 1 InBetween 2", "f 2 Innermost 3", "f 1 Innermost 1", "f - Single 1",
		"g - Outermost 0", "g 6 Innermost 1", "g -  1",
	} {
		l := run.Loops[i]
		want(t, expected, l.Function, l.Parent, l.Level, l.Coverage)
	}
	want(t, "true", run.AllLoops)
	wantNotice(t, table, "its nesting is unknown")
}

func TestRowIDsOutweighLines(t *testing.T) {
	g := gridOf(t, treeHeader+"\n►f+|m|9\n►Loop 1 - a.c:1-9 - m+||1\n○Loop 2||2\n○Loop 3 - a.c:2-3 - m||1\n")
	for i, id := range []string{"", "r", "r_1", "r_1_1", "r_2"} {
		g.Rows[i].ID = id
	}
	loops := readGrid(t, g).Runs[0].Loops
	want(t, "1 - 1", loops[1].Parent, loops[2].Parent, loops[2].Depth)
}

func TestCoverageThatCountsNestedLoops(t *testing.T) {
	table := read(t, treeHeader, "▼f–|m|10", "▼Loop 1 - a.c:1-9 - m–||9", "►Loop 2 - a.c:2-3 - m+||8")
	outer := table.Runs[0].Loops[0]
	want(t, "- 9 false", outer.Coverage, outer.InclusivePct, table.Runs[0].AllLoops)
	wantNotice(t, table, "counting its nested loops")

	outer = read(t, treeHeader+"|Coverage Excluding Loops (%)", "►f+|m|10|1", "○Loop 1||9|2").Runs[0].Loops[0]
	want(t, "2 9", outer.Coverage, outer.InclusivePct)
}

func TestLoops(t *testing.T) {
	table := read(t, "Loop id|Source Location|Level|Coverage (%)|Vectorization Ratio (%)|Vector Length Use (%)|"+
		"Array Access Efficiency (%)|Speedup If Fully Vectorized|Speedup If Perfect Load Balancing",
		"○Loop 7|m - a.c:1-2|innermost|1|2|3|4|0|1.5", "8|m -|Single|5|1.25")
	l, slid := table.Runs[0].Loops[0], table.Runs[0].Loops[1]
	want(t, "7 m a.c Innermost 1", l.LoopID, l.Module, l.File, l.Level, l.Coverage)
	want(t, "2 3 4 - 1.5", l.Vectorization, l.VectorLength, l.ArrayAccess, l.SpeedupFullyVectorized, l.SpeedupBalanced)
	want(t, "m 5 -", slid.Module, slid.Coverage, slid.Vectorization)
	wantNotice(t, table, "(1.25) cannot be placed")
}

func TestShiftedEfficiencies(t *testing.T) {
	const header = "Loop id|Coverage a (%)|Coverage b (%)|(a) Efficiency|(b) Efficiency"
	for row, expected := range map[string]string{
		"1|0|2|0.5":      "- 0.5 1",
		"1|2|0|0.5":      "0.5 - 0",
		"1|2|2|0.5":      "- - 1",
		"1|2|2|0.5|0.75": "0.5 0.75 0",
	} {
		table := read(t, header, row)
		want(t, expected, table.Runs[0].Loops[0].Efficiency, table.Runs[1].Loops[0].Efficiency, len(table.Notices))
	}
}

func TestSideBySide(t *testing.T) {
	g := gridOf(t, "Run a||Run b\nLines|a.c:1-2|Lines|a.c:3-4\nASM Loop ID|Cov (%)|ASM Loop ID|Cov (%)\n"+
		"1|10|2|20\nNotes (m - 1)\n")
	g.ID = comparisonID
	runs := readGrid(t, g).Runs
	want(t, "a m 1 10", runs[0].Label, runs[0].Loops[0].Module, runs[0].Loops[0].LineFirst, runs[0].Loops[0].Coverage)
	want(t, "b 2 3 20", runs[1].Label, runs[1].Loops[0].LoopID, runs[1].Loops[0].LineFirst, runs[1].Loops[0].Coverage)
}

func TestReadThread(t *testing.T) {
	const figures = "module;inc_time_p;exc_time_p;time_s\n"
	var reader Reader
	var run schema.Run
	thread := schema.Thread{Host: "n"}
	errFunctions := reader.ReadThread(&run, thread, "f", "function_name;"+figures+"f;m;9;1;2\n")
	errLoops := reader.ReadThread(&run, thread, "f", "loop_id;"+figures+"7;m;9;1;2\n")
	if errFunctions != nil || errLoops != nil {
		t.Fatal(errFunctions, errLoops)
	}
	f, l := run.ThreadFunctions[0], run.ThreadLoops[0]
	want(t, "n f 9 2; 7 1", f.Host, f.Function, f.Coverage, orDash(f.Time)+";", l.LoopID, l.Coverage)
	for text, part := range map[string]string{
		"":                                    "is empty",
		"a;b\n":                               "not the header",
		"loop_id;" + figures + "7;m;9":        "cut short",
		"loop_id;" + figures + "7;m;9;x;2\n":  "is not a number",
		"loop_id;" + figures + "7x;m;9;1;2\n": "is not a whole number",
	} {
		err := reader.ReadThread(&run, thread, "f", text)
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%q: got %v, want %q", text, err, part)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(treeHeader+"\n►f+|m|10\n►Loop 1 - a.c:1-9 - m+||9\n○Loop 2||8\n", "")
	f.Add("Walltime sum (s)|Nb instances\nFunction Name|a|b|a|b\nf|1|2|3|4\n", "")
	f.Add("Loop id|Coverage a (%)|Coverage b (%)|(a) Efficiency|(b) Efficiency\n1|0|2|0.5\n", "")
	f.Add("Metric|r0|r1\nTotal Time (s)|1|same as r0\n", globalMetricsID)
	f.Add("Run a\nLines|a.c:1\nLoop ID|Cov (%)\n1|10\n", comparisonID)
	f.Add("ID|Time(s)|MPI(%)\nNode n|1|2\nThread 1|1|2\n", "")
	f.Fuzz(func(t *testing.T, text, id string) {
		g, err := grid.Delimited("f", grid.Text([]byte(text)), '|')
		if err == nil {
			g.ID = id
			_, err = new(Reader).Read(g)
		}
		_, located := errors.AsType[*grid.Error](err)
		if err != nil && !located {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
