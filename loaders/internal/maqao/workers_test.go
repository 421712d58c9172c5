package maqao_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func without(files madeup.Files, prefixes ...string) madeup.Files {
	files = maps.Clone(files)
	for _, prefix := range prefixes {
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })
	}
	return files
}

const twoRunIndex = `<html><body><table id="_tab_global_metrics"><tr><th colspan="2">Metric<th>r0<th>r1
<tr><td colspan="2">Total Time (s)<td>8.00<td>6.50</table></body></html>`

func TestPartialCopyBorrowsNothing(t *testing.T) {
	whole, _ := scenario(t, "directory-successive-threads")
	whole["config.json"] = `{"number_processes": 1, "run_command": "first"}`
	whole["shared/global_metrics.csv"] = whole["shared/run_0/global_metrics.csv"]
	const index = "RESULTS/steps_one_html/index.html"
	const warnings = "notices where warning=true: message"

	report := loadFiles(t, without(whole, "shared/run_1"))
	report.want("runs where run_index=1: command | wall_estimated", "NULL | true")
	report.want(warnings, "*the folder is missing")

	whole[index] = twoRunIndex
	whole["RESULTS/steps_one_html/application.html"] = "<html></html>"
	report = loadFiles(t, without(whole, "shared/run_", "shared/lprof_run_0"))
	report.want("runs: command | wall_estimated", "NULL | true")
	report.want(warnings, "*1 of the experiment's runs are missing", "*the folder is missing")

	report = loadFiles(t, without(whole, "shared/run_1", "shared/lprof_run_1"))
	report.want(warnings, "*the pages show 2 runs and this folder has 1")

	loadFiles(t, without(whole, "shared/run_1/config")).want(warnings, "*though other runs have it")
	loadFiles(t, without(whole, "shared/lprof_run_1/lprof_loops.csv")).want(warnings, "*loops are unknown")
	loadFiles(t, without(whole, "shared/lprof_run_1/lprof_cat")).want(warnings, "*categories of the threads")
	loadFiles(t, without(whole, "shared/lprof_run_1/lprof_functions_n_1_12")).
		want(warnings, "*lprof_functions_* for 1 of 3 threads")
}

func TestFactsOfAComparison(t *testing.T) {
	report := loadFiles(t, madeup.Files{
		"index.html": `<html><body><h3>wave - 2026-01-02 03:04:05 - MAQAO 2026.0.0-b</h3>
<table id="_tab_global_metrics"><tr><th colspan="2">Metric<th>r0<th>r1
<tr><td colspan="2">Total Time (s)<td>8.00<td>6.50</table>
<table id="_OV_exp_summary"><tr><th><th>r0<th>r1
<tr><td>Compilation Options<td>wave: clang (CLANG: 5) -O2 libx.so: GNU C -O0<td>+ wave: GNU C -O3
</table></body></html>`,
		"application.html": "<html><script>tooltips_texts = ['Weak Scalability: Efficiency'];</script></html>",
		"functions.html": `<html><body><table>
<tr><th rowspan="2">Name<th rowspan="2">Module<th colspan="2">Coverage (%)<th colspan="2">Nb Threads
<tr><th>a<th>b<th>a<th>b
<tr><td>smooth<td>wave<td>100<td>100<td>1<td>1
<tr><td>cold<td>libm.so.6<td>0<td>0<td>1<td>0
</table></body></html>`,
	})
	report.want("reports: tool_version", "2026.0.0-b")
	report.want("runs: scaling", "weak", "weak")
	report.want("functions: run | function | compiler_options",
		"a | smooth | clang (CLANG: 5) -O2", "a | cold | NULL", "b | smooth | GNU C -O3")
}

func TestWorkersOfRealReports(t *testing.T) {
	const counts = "runs: processes | workers | configured_workers | workers_estimated"
	report := load(t, fixture.Case(t, "short-lived-threads"))
	report.want(counts, "1 | 1 | NULL | true")
	report.want("functions where function=move_particles: max_thread_s | time_s | active_threads", "~127 | ~127 | 1")

	load(t, fixture.Case(t, "more-ranks-than-configured")).want(counts,
		"4 | 4 | 4 | false", "4 | 4 | 8 | false", "4 | 4 | 12 | false", "4 | 4 | 8 | false", "4 | 4 | 16 | false")
	report = load(t, fixture.Case(t, "fewer-threads-than-configured"))
	report.want(counts, "8 | 8 | 16 | false")
	report.want("reports: tool_version", "2026.0.0-b")
	load(t, fixture.Case(t, "weak-and-unsampled")).want("runs: workers | scaling", "1 | weak", "2 | weak", "4 | weak")
	load(t, fixture.Case(t, "launcher-as-executable")).want("runs: app | event", "mg_mpi_f90_gfortran | cycles")
	report = load(t, fixture.Case(t, "2.15-run-facts"))
	report.want("runs: host | started_at", "node1 | 2022-01-22 00:03:29")
	report.want("reports: tool_version", "2.15.0")

	load(t, fixture.Real(t, "2.15/bt-mz-mpi-scaling")).want("runs: workers", "1", "2", "4")
	load(t, fixture.Real(t, "2.16/nbody/opt2-gcc")).want(counts, "1 | 8 | NULL | false")
	// The second build starts 80 threads of 0.68 s each in 7.87 s.
	load(t, fixture.Real(t, "2.15/nbody-comparison")).want(counts, "1 | 8 | NULL | false", "1 | 8 | NULL | true")
}

func TestRealPartialCopy(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixture.Real(t, "2026.0/mg/mpi-scaling"))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"run_0", "run_1", "run_2", "run_3", "lprof_run_3"} {
		if err := os.RemoveAll(filepath.Join(dir, "shared", name)); err != nil {
			t.Fatal(err)
		}
	}
	report := load(t, dir)
	report.want("runs: workers | wall_estimated", "1 | true", "2 | true", "4 | true")
	report.want("notices where message=*pages: warning", "true")
}
