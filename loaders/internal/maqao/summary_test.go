package maqao_test

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

const (
	madeUpSummaryPage = "RESULTS/app_one_html/summary.html"
	madeUpSlices      = "shared/lprof_run_0/lprof_slices.json"
)

// twoRunsWithSummary returns an experiment whose runs a and b have loop 4 of g++, and a summary page.
func twoRunsWithSummary(body string) madeup.Files {
	e := madeup.Experiment{App: "app"}
	for _, label := range []string{"a", "b"} {
		loop := madeup.Loop{ID: 4, First: 1, Last: 2, Times: []float64{8}}
		e.Runs = append(e.Runs, madeup.Run{
			Label: label, Config: label, Processes: 1, Threads: 1, Wall: 10,
			Functions: []madeup.Function{
				{Name: "f", Module: "g++", File: "f.c", Times: []float64{2}, Loops: []madeup.Loop{loop}},
			},
		})
	}
	files := e.Directory()
	files[madeUpSummaryPage] = "<html><script>s = '<p class=\"short\">'</script><body>" + body + "</body></html>"
	return files
}

func checkBox(colour, finding, explanation string) string {
	return fmt.Sprintf(`<div class="report_entry" style="background-color: %s;">
		<p class="short">%s</p><p class="long">%s</p></div>`, colour, finding, explanation)
}

// summaryTabs has the newer table of loops in its first tab, and the older one in its second.
var summaryTabs = `<div id="tab0-1">` +
	checkBox("#8cd98c", "[ 2.93 / 3 ] Optimization level option is correctly used", "") +
	checkBox("#ffa64d", "[ 2.4 / 3 ] Functions are compiled with -g", "Good.<br>Add -fno-omit-frame-pointer") +
	`<table><tr><th>Loop ID<th>Analysis</tr>
	<tr><td><span>&#x25BA;</span>Loop 4 - g++<span class="span_expand">&#43;</span></td><td>80 %</td></tr>
	<tr class="_tree_hidden"><td>A group</td><td></td></tr>
	<tr class="_tree_hidden"><td></td><td>[SA] Several paths (&lt;5) - Simplify. This issue costs 1 point.</td></tr>
	<tr class="_tree_hidden"><td></td><td>[SA] Several paths (&lt;5) - Simplify. This issue costs 1 point.</td></tr>
	</table></div><div id="tab0-2">` +
	checkBox("#ff4d4d", "[ 0 / 9 ] Compilation options are not available", "") +
	`<table><tr><td><span>&#x25BA;</span>4<span class="span_expand">+</span></td><td>g++</td><td>Slow.</td></tr>
	<tr class="_tree_hidden"><td></td><td></td><td>[SA] Presence of calls - Inline.</td></tr></table></div>`

func TestSummaryPageHasATabForEachRun(t *testing.T) {
	loadFiles(t, twoRunsWithSummary(summaryTabs)).want(
		"advice: run | title | severity | module | function | loop_id | text | remedy",
		"a | built without frame pointers | medium | NULL | NULL | NULL | *with -g. Good. | Add -fno-omit-frame-pointer",
		"a | several paths | NULL | g++ | f | 4 | Several paths (<5). This issue costs 1 point. | Simplify.",
		"b | compiler options unknown | high | NULL | NULL | NULL | Compilation options are not available. | NULL",
		"b | calls | NULL | g++ | f | 4 | Presence of calls. | Inline.")
}

func TestComparisonHasAColumnOfChecksForEachRun(t *testing.T) {
	loadFiles(t, twoRunsWithSummary(`<table><tr><th>a</th><th>b</th></tr>
		<tr><td><p class="short">[ 4 / 4 ] Application profile is long enough</p></td>
		    <td><p class="short">[ 0 / 4 ] Application profile is too short</p></td></tr>
		<tr><td><p class="short">[ 1 / 3 ] A new check (1%)</p></td>
		    <td><p class="short">[ 2.93 / 3 ] A new check passed</p></td></tr></table>`)).want(
		"advice: run | title | severity",
		"a | A new check | medium",
		"b | too short | high")
}

func TestSummaryOfOtherRunsIsNotBorrowed(t *testing.T) {
	report := loadFiles(t, twoRunsWithSummary(checkBox("#ff4d4d", "[ 0 / 4 ] Loop profile is flat", "")))
	report.want("advice: title")
	report.want("notices where origin_file=*summary.html: message | warning", "*of 1 run(s) and the report has 2 | true")
}

func TestSummaryOrSlicesOfOneRunAreMissing(t *testing.T) {
	files := twoRunsWithSummary(summaryTabs)
	for i := range 3 {
		files[fmt.Sprintf("shared/run_0/summary_%d.json", i)] = `{"report": []}`
	}
	files[madeUpSlices] = `{"content": [{"h": {"0": {"1": 1}}}]}`
	report := loadFiles(t, files)
	report.want("advice: run | title", "b | compiler options unknown", "b | calls")
	report.want("activity: run | to_s", "a | 10")
	report.want("notices where message=*activity: run | warning", "b | true")
	report.want("notices where message=*advice: run")

	delete(files, madeUpSummaryPage)
	loadFiles(t, files).want("notices where message=*advice: run | warning", "b | true")
}

func TestDamagedSummaryOrSlices(t *testing.T) {
	const checks = "shared/run_0/summary_0.json"
	for _, c := range []struct{ file, content, want string }{
		{madeUpSummaryPage, "<html><body>\n<div>", "summary.html:2: the page is cut short"},
		{checks, "{\"report\": [\n{", "summary_0.json:2:"},
		{checks, `{"other": 1}`, `no "report"`},
		{checks, `{"report": [{"id": "x"}]}`, "entry 1"},
		{madeUpSlices, "{\"content\": [\n{\"h\": {", "lprof_slices.json:2:"},
		{madeUpSlices, "{\"content\": [\n\n{\"h\": -1}]}", "lprof_slices.json:3: -1 is not a share"},
		{madeUpSlices, `{"content": {"a": {}}}`, "not a list"},
		{madeUpSlices, `[]`, `no "content"`},
		{madeUpSlices, ``, "cut short"},
	} {
		files := twoRunsWithSummary("")
		files[c.file] = c.content
		wantRefusal(t, fixture.Write(t, files), c.want)
	}
}

func FuzzSummaryAndSlices(f *testing.F) {
	sample, _ := scenario(f, "summary-and-slices")
	names := []string{madeUpSummaryPage, "shared/run_0/summary_1.json", "shared/run_0/summary_2.json", madeUpSlices}
	f.Add(uint8(0), twoRunsWithSummary(summaryTabs)[madeUpSummaryPage])
	for i := uint8(1); int(i) < len(names); i++ {
		f.Add(i, sample[names[i]])
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		files := twoRunsWithSummary("")
		files[names[int(which)%len(names)]] = content
		loadAnything(t, files.Under("e"), "e")
	})
}

func summaryRows(run *schema.Run) []schema.Advice {
	isStatic := func(a schema.Advice) bool { return a.Source == schema.StaticAdvice }
	return slices.DeleteFunc(slices.Clone(run.Advice), isStatic)
}

func TestRealSummariesAgreeWithTheirPages(t *testing.T) {
	dirs := []string{fixture.Case(t, "fortran/flang"), fixture.Case(t, "launcher-as-executable")}
	for _, name := range []string{"omp-aocc", "omp-g++", "omp-scaling", "mpi-gfortran", "mpi-scaling"} {
		dirs = append(dirs, fixture.Real(t, "2026.0/mg/"+name))
	}
	for _, dir := range append(dirs, fixture.Real(t, "2.21/tp2-aarch64")) {
		pages, _ := fs.Glob(os.DirFS(dir), "RESULTS/*_html")
		fromFiles := load(t, dir)
		fromPages := load(t, filepath.Join(dir, pages[0]))
		for i, run := range fromFiles.Runs {
			want := summaryRows(run)
			if got := summaryRows(fromPages.Runs[i]); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s, run %d: the pages give\n%+v\nand the files\n%+v", dir, i, got, want)
			}
		}
	}
}

func TestRealSummaries(t *testing.T) {
	master := load(t, fixture.Real(t, "2026.0/cp2k-html/master"))
	master.wantSum("advice where source=summary loop_id=58097: loop_id", 5, fmt.Sprint(5*58097))

	load(t, fixture.Real(t, "2026.0/mg/omp-aocc")).want(
		"advice where source=summary loop_id=38: title | remedy",
		"single-port instructions | Simplify data access and try to get stride 1 access.",
		"",
		"advice where source=experiment: title | severity",
		"threads idle | medium", "cores idle | medium", "functions on few threads | high")
	load(t, fixture.Real(t, "2026.0/mg/comparison")).want(
		"advice where title=*threads source=experiment severity=medium: text", "*(44.75%)", "*(24.50%)")
	load(t, fixture.Real(t, "2.21/tp2-aarch64")).want("advice where title=*short: text", "*(4.09 s)")
	load(t, fixture.Case(t, "fewer-threads-than-configured")).want(
		"advice where title=*optimisation: title", "built without optimisation")

	// Version 2.20 has the page alone, and a column for the module.
	for _, name := range []string{"init-aarch64", "pytorch-mnist", "titanic/python3.9"} {
		run := load(t, fixture.Real(t, "2.20/"+name)).Runs[0]
		issues := 0
		for _, a := range summaryRows(run) {
			if a.Source != schema.SummaryAdvice {
				continue
			}
			issues++
			isItsLoop := func(l schema.Loop) bool {
				return l.LoopID == a.LoopID && l.Module == a.Module && l.Function == a.Function
			}
			if !slices.ContainsFunc(run.Loops, isItsLoop) {
				t.Errorf("%s: no loop has the advice %+v", name, a)
			}
		}
		// These pages have no groups, and so repeat no issue.
		page, _ := filepath.Glob(filepath.Join(fixture.Real(t, "2.20/"+name), "RESULTS", "*", "summary.html"))
		if want := strings.Count(fixture.Read(t, page[0]), `>[SA]`); issues != want {
			t.Errorf("%s: got %d issues, want %d", name, issues, want)
		}
	}
}

func TestRealActivity(t *testing.T) {
	slicesOfRun := load(t, fixture.Real(t, "2026.0/mg/omp-aocc")).Runs[0].Activity
	serial := 0
	for _, slice := range slicesOfRun {
		if math.Round(slice.ActiveThreads.V) == 1 {
			serial++
		}
	}
	if len(slicesOfRun) != 100 || serial != 43 || math.Abs(slicesOfRun[99].To.V-18.8903) > 1e-4 {
		t.Fatalf("got %d slices, %d of them with one thread; want 100 and 43, up to 18.89 s", len(slicesOfRun), serial)
	}

	// These are MAQAO's own average_active_threads_count.
	runs := load(t, fixture.Real(t, "2026.0/mg/omp-scaling")).Runs
	for i, want := range []float64{0.9922, 1.5619, 2.4943, 4.5945} {
		mean := 0.0
		for _, slice := range runs[i].Activity {
			mean += slice.ActiveThreads.V * (slice.To.V - slice.From.V) / runs[i].Wall.V
		}
		if math.Abs(mean/want-1) > 0.01 {
			t.Errorf("run %d: got a mean of %v threads, want %v", i, mean, want)
		}
	}
}
