package maqao_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func TestRealOldDirectories(t *testing.T) {
	report := load(t, fixture.Case(t, "2019-layout"))
	report.want("reports: format", "experiment")
	report.want("loops: loop_id | coverage_pct | time_s | max_thread_s",
		"8|98.3|~7.50|7.5", "6|1.31|~0.10|0.1", "7|0.39|~0.03|0.03")
	report.want("notices: message")

	report = load(t, fixture.Case(t, "2019-layout/RESULTS"))
	report.want("loops: loop_id | module | time_s", "6|baseline|~0.1", "7|baseline|NULL", "8|baseline|~7.5")
	report.want("notices where warning=true: message")

	report = load(t, fixture.Case(t, "2.13-directory"))
	report.want("reports: format", "experiment")
	report.want("thread_functions: function | time_s", "s13|0.09")
}

func TestProfileFolderOf213(t *testing.T) {
	files, want := scenario(t, "directory-2.12")
	renamed := madeup.Files{}
	for name, content := range files {
		renamed[strings.Replace(name, "shared/lprof/", "shared/lprof_npsu/", 1)] = content
	}
	report := loadFiles(t, renamed.Under("directory-2.12"))
	report.want("reports: format", "experiment")
	report.want(strings.ReplaceAll(want, "shared/lprof/", "shared/lprof_npsu/"))
}

func TestPagesOf2019(t *testing.T) {
	files, _ := scenario(t, "directory-2019")
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, "RESULTS/") })
	report := loadFiles(t, files)
	report.want("loops: module | loop_id | file | line_first | line_last", "wave|2|wave.c|5|6")
	report.want("notices: message")
}

func TestDamagedDirectoryOf2019(t *testing.T) {
	files, _ := scenario(t, "directory-2019")
	delete(files, "shared/lprof_npsu.csv")
	loadFiles(t, files).want("notices: origin_file | warning", "*lprof_npsu.csv|true")

	files["shared/lprof_fct_npsu.csv"] = replaced(t, files["shared/lprof_fct_npsu.csv"], " [8];1.00;\n", "")
	wantRefusal(t, fixture.Write(t, files), "lprof_fct_npsu.csv:3", "cut short")
}

func FuzzDirectoryOf2019(f *testing.F) {
	files, _ := scenario(f, "directory-2019")
	names := slices.Sorted(maps.Keys(files))
	for i, name := range names {
		f.Add(uint8(i), files[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		changed := maps.Clone(files)
		changed[names[int(which)%len(names)]] = content
		loadAnything(t, changed.Under("report"), "report")
	})
}

func TestLoopsWithoutModulesCountOnce(t *testing.T) {
	const tree = "Name|Module|Coverage (%)\n►f+|a|60\n○Loop 1 - f.c:2-3 - a||50\n\n"
	const loops = "Loop id|Source Function|Coverage (%)|Vectorization Ratio (%)\n1|f|50|25\n\n"
	for _, text := range []string{tree + loops, loops + tree} {
		loadText(t, text).want("loops: run | module | coverage_pct | vectorization_pct", "run_0|a|50|25")
	}
}

func TestTwoMeasurementsAreTwoRuns(t *testing.T) {
	const functions = "Name|Module|Coverage (%)|Time w.r.t. Wall Time (s)\n"
	const loops = "Loop id|Module|Source Function|Coverage (%)|Time w.r.t. Wall Time (s)\n"
	const regions = "start addr|walltime sum (s)|nb instances\n"
	for name, text := range map[string]string{
		"faster":           functions + "f|a|99.8|10\n" + functions + "f|a|99.6|8.2\n",
		"short":            functions + "f|a|100|0.9\n" + functions + "f|a|100|30\n",
		"nearly alike":     functions + "f|a|100|10\n" + functions + "f|a|100|10.02\n",
		"renamed":          functions + "f|a|40|4\n" + functions + "g|a|40|4\n",
		"loops":            loops + "1|a|f|90|9\n" + loops + "1|a|f|90|9.02\n",
		"renumbered loops": loops + "1|a|f|90|9\n" + loops + "2|a|f|90|9\n",
		"regions":          regions + "a:0x1|0.004|1\n" + regions + "a:0x1|0.008|1\n",
		"short and long":   functions + "f|a|100|0.9\n" + loops + "1|a|f|100|30\n",
	} {
		t.Run(name, func(t *testing.T) { loadText(t, text).want("runs: run", "run_0", "run_1") })
	}
}

func TestRealSavedTables(t *testing.T) {
	load(t, fixture.Case(t, "saved/before-after.md")).want("functions: time_s", "10", "8.2")
	load(t, fixture.Case(t, "saved/before-after-short.md")).want("functions: time_s", "0.9", "30")
	for _, name := range []string{"french", "literal", "padded"} {
		load(t, fixture.Case(t, "saved/percent-"+name+".xlsx")).want("functions: coverage_pct", "60", "40")
	}
	report := load(t, fixture.Case(t, "saved/select-all.txt"))
	report.wantCounts([3]int{25, 0, 0})
	report.want("functions where function=putenv: coverage_pct", "38.63")
}

func TestPageCopiedWhole(t *testing.T) {
	const page = "Global\nFunctions\n▶Filters\nName\tModule\tCoverage run_0 (%)\n○f\ta\t60\n"
	loadText(t, page+"×").want("functions: function | coverage_pct", "f|60")
	wantRefusal(t, fixture.File(t, "page", page+"○"), "cut short")
	wantRefusal(t, fixture.File(t, "page", page+"g"), "cut short")
}

// sheets returns a workbook. Its cell C2 of the first sheet has the number format, if one is given.
func sheets(t *testing.T, numberFormat string, tables ...[][]any) string {
	t.Helper()
	book := excelize.NewFile()
	var failures []error
	for n, table := range tables {
		name := "Sheet" + string(rune('1'+n))
		_, err := book.NewSheet(name)
		failures = append(failures, err)
		for i, row := range table {
			start, err := excelize.CoordinatesToCellName(1, i+1)
			failures = append(failures, err, book.SetSheetRow(name, start, &row))
		}
	}
	if numberFormat != "" {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &numberFormat})
		failures = append(failures, err, book.SetCellStyle("Sheet1", "C2", "C2", style))
	}
	data, err := book.WriteToBuffer()
	if err = errors.Join(append(failures, err)...); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestPercentFormats(t *testing.T) {
	for numberFormat, saved := range map[string]float64{
		`0.00\ %`: 0.6, `0.0%_);(0.0%)`: 0.6, `[Red]%0`: 0.6, `0.0"%"`: 60, `0\%`: 60, `0" % of all"`: 60,
	} {
		table := [][]any{{"Name", "Module", "Coverage (%)"}, {"f", "a", saved}}
		loadText(t, sheets(t, numberFormat, table)).want("functions: coverage_pct", "60")
	}
}

func TestWorkbookOfMAQAO(t *testing.T) {
	report := loadText(t, sheets(t, "",
		[][]any{
			{"Experiment Summary"}, {"Application", "./wave"}, {"Machine", "n1"}, {"MAQAO version", "2.14.6"}, {},
			{"Global Metrics"}, {"Total Time (s)", "20"}, {"Potential Speedup If FP Vectorised", "1.5"}, {},
			{"Configuration Summary"}, {"run_command", "<executable> 9"},
		},
		[][]any{{"Application Categorization"}, {}, {"Category", "Binary", "MPI"}, {"Time (%)", 75, 25}},
		[][]any{{"Function", "Module", "Coverage (%)", "Time (s)", "Nb threads"}, {"step", "wave", 75, 15, 1}},
		[][]any{
			{"ID", "Module", "Coverage (% app. time)", "Function", "Source", "Vectorization ratio all"},
			{"Loop 4", "wave", 50, "step", "wave.c:3-9"},
			{"Path AVG", nil, nil, nil, nil, "30.00"},
			{"Path 1", nil, nil, nil, nil, "10.00"},
			{"Path 2", nil, nil, nil, nil, "50.00"},
			{},
			{"Loop 5", "wave", 20, "step", "wave.c:11-12"},
		}))
	report.want("reports: format | tool_version", "xlsx|2.14.6")
	report.want("runs: app | host | wall_s | wall_estimated | command", "wave|n1|20|false|*9")
	report.want("run_metrics where metric=speedup_if_fp_vect: value", "1.5")
	report.want("categories: category | coverage_pct", "Exe|75", "MPI|25")
	report.want("loops: loop_id | coverage_pct | vectorization_pct", "4|50|30", "5|20|NULL")
	report.want("notices: message")
}

func TestRealWorkbook(t *testing.T) {
	report := load(t, fixture.Case(t, "workbook.xlsx"))
	report.want("runs: wall_s | workers", "61.97|1")
	report.want("functions where function=binvcrhs: coverage_pct | time_s", "24.32|15.07")
	report.want("loops where loop_id=87: coverage_pct | speedup_fully_vectorized", "9.91|4")
	report.want("notices where warning=true: message")
}

const promptHeader = "module_name_offset,parent_reg_module_name_offset,level,ancestor_thread_num," +
	"requested_parallelism,time_sum,nb_instances,fct_name,src_file_line\n"

func TestRealPrOMPT(t *testing.T) {
	for name, workers := range map[string]string{"1-thread": "1", "2-threads": "2", "4-threads": "4"} {
		load(t, fixture.Case(t, "prompt/"+name)).want("runs: workers", workers)
	}
	load(t, fixture.Case(t, "prompt/1-thread")).want("regions where time_s=0.064098442: address", "0x4012b3")
	load(t, fixture.Case(t, "prompt/pie-two-processes")).wantCounts([3]int{0, 0, 6})
	load(t, fixture.Case(t, "prompt/stripped")).want("regions where requested_threads=3: module | address", "NULL|NULL")
	load(t, fixture.Case(t, "prompt/stripped/prompt_results/node1")).wantCounts([3]int{0, 0, 6})
}

func TestThreadsAreThoseOfTheLongestRegions(t *testing.T) {
	report := loadText(t, promptHeader+"ALL,,,,,9\n"+
		"/a/app:255,NA,0,0,2,2,1,f,f.c:1\n/a/app:256,NA,0,0,2,2,1,g,f.c:2\n/a/app:257,NA,0,0,3,3,1,h,f.c:3\n")
	report.want("runs: threads | workers", "2|2")
	report.want("regions: address", "0xff", "0x100", "0x101")
}

func TestRegionsWithoutAddresses(t *testing.T) {
	const start = promptHeader + "ALL,,,,,20\n"
	files := madeup.Files{
		"prompt_results/n/1/par_regions.csv": start + "(null):0,NA,0,0,2,1,1,,:0\n(null):0,NA,0,0,2,10,1,,:0\n",
		"prompt_results/n/2/par_regions.csv": start + "(null):0,NA,0,0,2,3,1,,:0\n(null):0,NA,0,0,2,12,1,,:0\n",
	}
	report := loadFiles(t, files)
	report.want("regions: module | address | time_s", "NULL|NULL|2", "NULL|NULL|11")
	report.want("notices: warning", "false")

	files["prompt_results/n/2/par_regions.csv"] = start + "(null):0,NA,0,0,4,3,1,,:0\n"
	loadFiles(t, files).want("notices where warning=true: message", "*different numbers of threads", "*by their order")
}

func TestQuotedHeadersAndBarriersAreNoReports(t *testing.T) {
	const barriers = "module_name_offset,par_reg_module_name_offset,thread_num,kind,sync_time_sum," +
		"nb_instances,fct_name\n/a/app:255,/a/app:255,0,barrier_implicit,0.5,3,f\n"
	folder := fixture.Write(t, madeup.Files{
		"tool.c":           "fputs(\"" + strings.TrimSpace(promptHeader) + "\\n\", out);\nexit(0);\n",
		"parse.py":         "HEADER = '''\n" + promptHeader + "'''\nprint(HEADER, 1)\n",
		"sync_regions.csv": barriers,
		"par_regions.csv":  promptHeader + "ALL,,,,,9\n/a/app:255,NA,0,0,2,2,1,f,f.c:1\n",
	})
	load(t, folder).want("regions: function | time_s", "f|2")
	wantRefusal(t, filepath.Join(folder, "sync_regions.csv"), "not parallel regions", "par_regions.csv")
}
