package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// saveBuild saves a report with a repeat for each time of the function kernel. Its other function takes 10 s.
func saveBuild(t *testing.T, dir, kernel string, times ...float64) {
	t.Helper()
	e := madeup.Experiment{App: "app", Flags: "GNU C17 13.2.0 -O" + strconv.Itoa(int(times[0])/10)}
	for i, time := range times {
		loop := madeup.Loop{ID: 1, First: 10, Last: 20, Times: []float64{time - 1}}
		e.Runs = append(e.Runs, madeup.Run{
			Label: fmt.Sprint("run_", i), Config: "same", Processes: 1, Threads: 1, Wall: time + 10,
			Functions: []madeup.Function{
				{Name: kernel, File: "k.c", Times: []float64{1}, Loops: []madeup.Loop{loop}},
				{Name: "setup", File: "s.c", Times: []float64{10}},
			},
		})
	}
	if err := e.Directory().Save(dir); err != nil {
		t.Fatal(err)
	}
}

// threeBuilds returns a folder in which kernel takes 30, 20 and 10 s, under three spellings.
func threeBuilds(t *testing.T) string {
	dir := t.TempDir()
	saveBuild(t, dir+"/app-a", "kernel", 30)
	saveBuild(t, dir+"/app-b", "kernel._omp_fn.0", 20)
	saveBuild(t, dir+"/app-c", "kernel.constprop.0", 10)
	return dir
}

func wantPatterns(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no %q in\n%s", pattern, text)
		}
	}
}

func TestCompareForPeople(t *testing.T) {
	t.Parallel()
	dir := threeBuilds(t)
	wantPatterns(t, onTerminal(t, 0, "compare", dir),
		`^The set-up differs:\n  flags: -O3 \(a\); -O2 \(b\); -O1 \(c\)\n\napp-c is fastest, at 20 s`,
		`\nseconds +a +b +c\n`, `\nkernel +30 +20 +10\*\n  loop .*k\.c:10-20.* +29 +19 +9\*\nsetup +10~ +10~ +10~\n`)
	wantPatterns(t, onTerminal(t, 0, "compare", dir, "--max-rows", "0"), `\ncategory Exe +40 +30 +20\*\n`)
	wantPatterns(t, perfql(t, "compare", dir, "-f", "markdown"), `\n\| .kernel. \| 30 \| 20 \| \*\*10\*\* `)
	wantPatterns(t, perfql(t, "compare", dir, "-f", "line"), `^The set-up differs`, `name = kernel\n *app-a = 30`)
}

func TestCompareRepeatsAndVersions(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	db := dir + "/runs.duckdb"
	saveBuild(t, dir+"/first", "kernel", 30, 31, 32, 33, 90)
	saveBuild(t, dir+"/second", "kernel", 20, 21, 23, 24, 25)
	perfql(t, "load", "nightly="+dir+"/first", "--db", db)
	perfql(t, "load", "nightly="+dir+"/second", "--db", db)
	wantPatterns(t, perfql(t, "compare", "nightly", "--db", db), "median of 5 repeats", `\nkernel +32 +23\*\n`)
}

func TestCompareForPrograms(t *testing.T) {
	t.Parallel()
	dir := threeBuilds(t)
	for format, want := range map[string]string{
		"csv":   `(?s)^kind,name,app-a,app-b,app-c,best,status\n.*\nfunction,kernel,30.0,20.0,10.0,app-c,differs\n`,
		"tsv":   `\nmodule\tapp\t40.0\t30.0\t20.0\t`,
		"json":  `"name":"setup","app-a":10.0`,
		"jsonl": `"name":"setup","app-a":10.0`,
	} {
		got := inProcess(t, "", "compare", dir, "-f", format, "--max-rows", "1")
		wantPatterns(t, got.stdout, want)
		wantPatterns(t, got.stderr, `flags: -O3 \(app-a\)`)
	}
	for _, format := range []string{"folded", "pprof"} {
		file := filepath.Join(t.TempDir(), "x."+format)
		got := inProcess(t, "", "compare", dir, "-o", file)
		_, err := os.Stat(file)
		if got.status != 2 || err == nil || !strings.Contains(got.stderr, "call paths of one run") {
			t.Errorf("%s is not refused: %+v", format, got)
		}
	}
	if got := inProcess(t, "", "compare", dir+"/app-a"); got.status != 1 || got.stdout != "" {
		t.Errorf("one side is compared: %+v", got)
	}
}

func TestCompareIntoFiles(t *testing.T) {
	t.Parallel()
	dir := threeBuilds(t)
	out := filepath.Join(t.TempDir(), "x.")
	for _, format := range []string{"parquet", "xlsx", "svg", "png", "md"} {
		perfql(t, "compare", dir, "-o", out+format)
	}
	query := `SELECT "app-b" FROM '` + out + `parquet' WHERE name = 'kernel'`
	wantPatterns(t, perfql(t, "query", query, "-f", "csv"), `\n20.0\n$`)
	wantPatterns(t, fixture.Read(t, out+"svg"), `>kernel \(seconds\)<`, `>10\*<`)
	wantPatterns(t, fixture.Read(t, out+"md"), `app-c is fastest`)
	if _, err := png.Decode(strings.NewReader(fixture.Read(t, out+"png"))); err != nil {
		t.Error(err)
	}
	book := must(excelize.OpenFile(out + "xlsx"))
	defer book.Close()
	wantPatterns(t, fmt.Sprint(must(book.GetRows(book.GetSheetName(0)))), `\[function kernel 30 20 10 app-c differs\]`)
}

func TestCompareInTheShell(t *testing.T) {
	t.Parallel()
	dir := threeBuilds(t)
	image := filepath.Join(t.TempDir(), "x.svg")
	script := ".compare app-a app-c\n.chart\n.chart " + image + "\n.chart x=name y=app-a\n" +
		"SELECT 'gain ' || (\"app-a\" - \"app-c\") AS gain, 7 AS n FROM _ WHERE name = 'kernel';\n.chart\n"
	got := inProcess(t, script, dir)
	wantPatterns(t, got.stdout+got.stderr, `\nkernel +30 +10\*\n`, `\.maxrows 0 shows all`,
		`kernel \(seconds\)\n  a +30 █+.?\n  c +10\* █`, `\napp-a\n`, `\ngain 20.0 +7 █`)
	wantPatterns(t, fixture.Read(t, image), `>kernel \(seconds\)<`)

	term := startShell(t, nil, dir)
	term.send(".comp", `\.comp$`)
	term.send("\t", `\.compare $`)
	term.send("app-a app-b ap", `ap$`)
	term.send("\t", `app-b app-`)
	term.send("c\r", `app-c is fastest`, prompt)
	wantPatterns(t, perfql(t, "man"), `perfql compare REPORT`, `\.compare REPORT`)
}

func TestCompareKeepsOddSideNames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	names := []string{`a"b'c`, "<i>|x", "name", "+1"}
	for i, name := range names {
		saveBuild(t, filepath.Join(dir, name), "kernel", float64(10+10*i))
	}
	header := must(csv.NewReader(strings.NewReader(perfql(t, "compare", dir, "-f", "csv"))).Read())
	distinct := slices.Compact(slices.Sorted(slices.Values(header)))
	if len(distinct) != len(names)+4 || !slices.Contains(header, names[0]) || slices.Contains(header, "+1") {
		t.Errorf("the columns are %q", header)
	}
	wantPatterns(t, perfql(t, "compare", dir, "-f", "markdown"), "\\| `<i>\\\\\\|x` \\|")
}

// jsonRows returns the rows of a command whose column has a value.
func jsonRows(t *testing.T, column, pattern string, args ...string) []map[string]any {
	t.Helper()
	var rows []map[string]any
	if err := json.Unmarshal([]byte(perfql(t, append(args, "-f", "json")...)), &rows); err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(rows, func(row map[string]any) bool {
		return row["kind"] != nil && row["kind"] != "function" ||
			!regexp.MustCompile(pattern).MatchString(fmt.Sprint(row[column]))
	})
}

// wantOneRow checks that compare, and the PIVOT of its manual, each give a function one row with the sides' times.
func wantOneRow(t *testing.T, dir, function string, times map[string]float64) {
	t.Helper()
	manual := fixture.Read(t, fixture.Root("docs", "compare.md"))
	pivot := regexp.MustCompile("(?s)```sql\n(.*?)```").FindStringSubmatch(manual)
	pattern := `(^|[^a-z])` + function + `($|[^a-z])`
	for suffix, rows := range map[string][]map[string]any{
		"":       jsonRows(t, "name", pattern, "compare", dir),
		":run_0": jsonRows(t, "code_key", pattern, "query", pivot[1], dir),
	} {
		if len(rows) != 1 {
			t.Fatalf("%s has %d rows: %v", function, len(rows), rows)
		}
		for side, want := range times {
			if got, _ := rows[0][side+suffix].(float64); math.Abs(got-want) > 0.011 {
				t.Errorf("%s%s: got %v, want %v in %v", side, suffix, got, want, rows[0])
			}
		}
	}
}

func TestComparePivot(t *testing.T) {
	t.Parallel()
	wantOneRow(t, threeBuilds(t), "kernel", map[string]float64{"app-a": 30, "app-b": 20, "app-c": 10})
}

func TestCompareNbody(t *testing.T) {
	t.Parallel()
	dir := fixture.Real(t, "2.16/nbody")
	times := map[string]float64{}
	for _, build := range must(os.ReadDir(dir)) {
		file := filepath.Join(dir, build.Name(), "shared", "lprof_npsu_run_0", "lprof_functions.csv")
		lines := strings.Split(fixture.Read(t, file), "\n")
		slowest := slices.IndexFunc(strings.Split(lines[0], ";"), regexp.MustCompile(`(?i)max`).MatchString)
		for _, line := range lines {
			if strings.Contains(line, ";move_particles") {
				times[build.Name()] += must(strconv.ParseFloat(strings.Split(line, ";")[slowest], 64))
			}
		}
	}
	if len(times) != 5 {
		t.Fatalf("the reports give %v", times)
	}
	wantOneRow(t, dir, "move_particles", times)
	wantPatterns(t, onTerminal(t, 0, "compare", dir), `opt0-icx is fastest`, `\nmove_particles( +[0-9.]+\*?){5}\n`)
}

func TestCompareFortran(t *testing.T) {
	t.Parallel()
	dir := fixture.Case(t, "fortran")
	wantOneRow(t, dir, "resid", map[string]float64{"gfortran": 5.595, "flang": 5.285})
	wantPatterns(t, onTerminal(t, 0, "compare", dir), `\nresid +5\.29\S* +5\.59`)
}
