package maqao_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
)

// wantCounts checks how many functions, loops and regions each run has.
func (l loaded) wantCounts(want ...[3]int) {
	l.t.Helper()
	if len(l.Runs) != len(want) {
		l.t.Fatalf("got %d runs, want %d", len(l.Runs), len(want))
	}
	for i, run := range l.Runs {
		if got := [3]int{len(run.Functions), len(run.Loops), len(run.Regions)}; got != want[i] {
			l.t.Errorf("run %s has %v functions, loops and regions, want %v", run.Label, got, want[i])
		}
	}
}

func TestSeveralTablesMakeOneReport(t *testing.T) {
	const regions = "start addr|walltime sum (s)|any sync average per thread time (s)|" +
		"global speedup if perfectly balanced\nexec:0x1|6|2|1.247\n"
	tree := fixture.Read(t, fixture.Tables("comd"))
	for _, args := range [][]string{
		{fixture.File(t, "both.txt", "Regions:\n\n"+regions+"\n\nAnd functions:\n\n"+tree)},
		{"both=" + fixture.File(t, "a", regions), "both=" + fixture.File(t, "b", tree)},
	} {
		report := load(t, args...)
		report.want("reports: report", "both")
		report.want("runs: run", "run_0")
		report.wantCounts([3]int{31, 23, 1})
	}
	// Runs of 10 s and of 54 s are not one run.
	report := load(t, "both="+fixture.Tables("comd"), "both="+fixture.Tables("gromacs"))
	report.wantCounts([3]int{31, 23, 0}, [3]int{0, 0, 46})
}

func TestTablesThatDisagreeAreTwoRuns(t *testing.T) {
	const functions = "Name|Module|Coverage (%)\nf|a|"
	const loops = "Loop id|Module|Source Function|Coverage (%)\n1|a|f|"
	for _, start := range []string{functions, loops} {
		first := "both=" + fixture.File(t, "first", start+"60\n")
		load(t, first, "both="+fixture.File(t, "same", start+"60\n")).want("runs: run", "run_0")
		report := load(t, first, "both="+fixture.File(t, "other", start+"61\n"))
		report.want("runs: run", "run_0", "run_1")
		report.want("notices: message", "*other figures for the same code")
	}
}

func TestTwoTextReportsAreTwoRuns(t *testing.T) {
	files, _ := scenario(t, "text-report")
	first := "\x1b[1;32mInfo:\x1b[0m in colour\n" + files["console.log"]
	report := loadText(t, first+replaced(t, first, "saxpy.c:4-5     | 70", "saxpy.c:4-5     | 65"))
	report.want("loops: run | coverage_pct", "run_0|70", "run_1|65")
}

func TestPageWithOtherRunsIsPassedOver(t *testing.T) {
	files, _ := scenario(t, "pages-2.15-scaling")
	files["loops_index.html"] = madeup.Table{
		{"Loop id", "Source Location", "Source Function", "Coverage eight (%)", "Vectorization Ratio (%)"},
		{"3", "ocean - advect.f90:8-11", "advect_all_the_tracers_once", "50", "99"},
	}.HTML()
	report := loadFiles(t, files)
	report.want("loops where loop_id=3: run | vectorization_pct", "one|NULL", "four|NULL")
	report.want("notices: message", `*its run "eight" is passed over`)
}

func TestForeignPageIsPassedOver(t *testing.T) {
	files, _ := scenario(t, "pages-2.10")
	files["saved.html"] = madeup.Solver().LoopsTable().HTML()
	report := loadFiles(t, files)
	report.want("loops: loop_id", "11")
	report.want("notices: origin_file | message", "*saved.html | *not one of the report's own")
}

func TestCategoriesOfSeveralNodes(t *testing.T) {
	files, _ := scenario(t, "pages-2.10")
	const node = "<tr><td>Node other<td>24<td>0<td>100<tr><td>Process 9<td>24<td>0<td>100" +
		"<tr><td>Thread 9<td>24<td>0<td>100</table>"
	files["application.html"] = replaced(t, files["application.html"], "</table>", node)
	report := loadFiles(t, files)
	// The first node worked for 16 s, and the second for 24.
	report.want("categories: category | coverage_pct", "Exe|40", "MPI|60")
	report.want("runs: profiled_s", "24")
}

func TestExperimentWithOnlyItsPages(t *testing.T) {
	pages, want := scenario(t, "pages-2026")
	files := pages.Under("RESULTS/heat_one_html")
	files["shared/run_0/config.json"] = "{}"
	loadFiles(t, files).want(want)
}

// The pages of a stability report are medians, which belong to none of the repeats.
func TestStabilityPagesStayOutOfTheRepeats(t *testing.T) {
	files, want := scenario(t, "directory-2.20")
	pages, _ := scenario(t, "pages-stability")
	maps.Copy(files, pages.Under("RESULTS/learn_stability_one_html"))
	report := loadFiles(t, files)
	report.want(want)
	report.want("runs: profiled_s", null, null, null)
	report.want("notices where message=*passed: message")
}

func TestProfileByItself(t *testing.T) {
	files, _ := scenario(t, "directory-2026")
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, "shared/lprof_run_0/") })
	report := load(t, filepath.Join(fixture.Write(t, files), "shared", "lprof_run_0"))
	report.want("reports: format", "csv")
	report.want("runs: app | profiled_s | workers", "la|20|2")
	report.want("functions: short_name | max_thread_s", "la::solve|18", "cblas_dgemm|10")
}

func TestPrOMPTFileByItself(t *testing.T) {
	files, _ := scenario(t, "prompt-one-process")
	header, _, _ := strings.Cut(files["prompt_results/par_regions.csv"], "\n")
	report := load(t, fixture.File(t, "par_regions.csv", header+"\nALL,,,,,,,,,,1.216692\n"+
		"/home/a/app:0x12ab,,0,0,runtime,parallel,4,0.557261624,0.469827878,29.477169,"+
		"0.472621396,0.000001,0.002,250000,main,/src/main.c:12\n"))
	// The sums over four threads become means.
	report.want("regions: module | address | file | line | time_s | sync_s | wait_s | instances",
		"app|0x12ab|main.c|12|~0.472621|~0.139315|~0.117457|250000")
	report.want("runs: wall_s | wall_estimated", "1.216692|false")
}

func TestPrOMPTAtTheTopOfAnExperiment(t *testing.T) {
	files, _ := scenario(t, "directory-2.16")
	regions, _ := scenario(t, "prompt-two-processes")
	maps.Copy(files, regions)
	loadFiles(t, files).want("regions: function | time_s", "refine|12", "output|2")
}

// One pass through each path takes 2 + 8 cycles, and 1 + 0.25 when vectorized: 8
// times less. The mean of the paths' own speed-ups would be 17.
func TestSpeedupOfSeveralPaths(t *testing.T) {
	files, _ := scenario(t, "directory-2.10")
	files["cqa/binary_3_cqa.csv"] = "cycles L1;cycles L1 if clean;cycles L1 if fully vectorized;\n" +
		"2;2;1;\n8;3;0.25;\n5;2.5;0.625;\n"
	loadFiles(t, files).want(
		"loops where loop_id=3: speedup_no_scalar_int | speedup_fp_vectorized | speedup_fully_vectorized", "2|NULL|8")
}

// The files of the oldest versions state neither processes nor threads.
func TestWorkersFromTheCategorisation(t *testing.T) {
	files, _ := scenario(t, "directory-2.10")
	files["shared/lprof/lprof_categorization.csv"] += "old;10;11;0;0.01;100;\n"
	loadFiles(t, files).want("runs: observed_processes | observed_threads | workers", "2|3|2")
}

// MAQAO prints 0 for a loop that was never sampled itself, whatever the loops in it took.
func TestUnsampledNestIsNotFree(t *testing.T) {
	const header = "Name|Module|Coverage (%)|Coverage Excluding Loops (%)|Max Inclusive Time Over Threads (s)\n"
	report := loadText(t, header+"►f+|a|40|0|4\n►Loop 1 - f.c:1-9 - a+||0|0|0\n○Loop 2 - f.c:2-3 - a||40|40|4\n")
	report.want("loops where loop_id=1: inclusive_max_thread_s | inclusive_pct", "NULL|40")
	report.want("notices: message", "*loop 1 has an inclusive coverage of 0")

	files, _ := scenario(t, "directory-2.12")
	files["RESULTS/dot_one_html/loops_index.html"] = madeup.Table{
		{"Loop id", "Source Location", "Source Function", "Level", "Max Inclusive Time Over Threads (s)"},
		{"1", "dot - dot.c:3-9", "kernel", "Outermost", "0"},
	}.HTML()
	loadFiles(t, files).want("loops where loop_id=1: inclusive_max_thread_s | inclusive_pct", "NULL|93.754")
}

func TestUserOverridesAppAndWorkers(t *testing.T) {
	files, _ := scenario(t, "directory-2.16")
	search := loaders.Search{Args: []string{fixture.Write(t, files)}}
	options := loaders.Options{App: "mine", Tags: map[string]string{"processes": "3", "threads": "5"}}
	loadWith(t, search, options).want("runs: app | processes | threads | workers | observed_threads", "mine|3|5|15|4")
}

func TestSecretsInFactsAreMasked(t *testing.T) {
	files, _ := scenario(t, "directory-2026")
	const config = "shared/run_0/config.json"
	files[config] = replaced(t, files[config], `"dataset"`,
		`"envv_API_TOKEN" : "made-up", "run_command" : "<executable> --password=made-up", "dataset"`)
	loadFiles(t, files).want("runs: env[API_TOKEN] | command", "<masked> | <executable> --password=<masked>")
}
