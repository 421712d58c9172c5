package maqao_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
)

func TestJunk(t *testing.T) {
	for content, why := range map[string]string{
		"":                                     "the file is empty",
		"\x00\x01\x02\xff":                     "the file is binary",
		"just words\n":                         "no report",
		"PK\x03\x04junk":                       "not a valid zip",
		"\x1f\x8b\x08junk\x00\x00\x00\xff\xff": "damaged",
		"Name|Module|Coverage (%)\n":           "no rows",
	} {
		wantRefusal(t, fixture.File(t, "input", content), "input", why)
	}
	wantRefusal(t, filepath.Join(t.TempDir(), "missing"), "no such file")
}

func TestArchiveCutShort(t *testing.T) {
	files := madeup.Random(1, 1, 12, 2).Directory()
	for _, kind := range madeup.Archives {
		t.Run(kind, func(t *testing.T) {
			whole := archive(t, files, kind)
			for _, size := range []int{len(whole) / 3, len(whole) * 2 / 3} {
				wantRefusal(t, fixture.File(t, "input", whole[:size]), "the archive is cut short")
			}
		})
	}
}

func TestPageCutShort(t *testing.T) {
	page := madeup.Random(1, 1, 12, 2).TreeTable().HTML()
	for size := len(page) / 4; size < len(page)-len("</table></body></html>\n"); size += 97 {
		wantRefusal(t, fixture.File(t, "input", page[:size]), "cut short")
	}
}

func TestFileCutInItsLastLine(t *testing.T) {
	e := madeup.Random(1, 1, 12, 2)
	for name, content := range e.Directory() {
		isProfile := strings.HasPrefix(name, "shared/lprof_run_0/") && strings.Count(content, "\n") > 1
		if !isProfile && path.Base(name) != "config.json" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			lastLine := strings.LastIndexByte(content[:len(content)-1], '\n') + 1
			files := e.Directory()
			files[name] = content[:lastLine+8]
			wantRefusal(t, fixture.Write(t, files), name)
		})
	}
}

// MAQAO ends these files without a line end.
func TestCutInTheLastCell(t *testing.T) {
	for _, name := range []string{
		"static_data/sources/compilation_options.csv",
		"shared/lprof_run_0/lprof_functions_cats_headers.csv",
	} {
		files := madeup.Solver().Directory()
		files[name] = strings.TrimSpace(files[name])
		loadFiles(t, files).want("runs: run", "t1", "t4")
		files[name] = files[name][:len(files[name])-7]
		wantRefusal(t, fixture.Write(t, files), name, "cut short")
	}
}

// MAQAO sorts its lists by coverage, so a cut at the end of a line loses the coldest code.
// Only the other files make that likely, so it is a warning and no refusal.
func TestCutAtALineEnd(t *testing.T) {
	for name, lines := range map[string]int{
		"lprof_functions.csv":                3,
		"lprof_loops.csv":                    1,
		"lprof_categorization.csv":           4,
		"lprof_functions_node_1000_5001.csv": 2,
		"lprof_loops_node_1000_5001.csv":     1,
	} {
		t.Run(name, func(t *testing.T) {
			files := madeup.Solver().Directory()
			file := "shared/lprof_run_1/" + name
			files[file] = strings.Join(strings.SplitAfter(files[file], "\n")[:lines], "")
			loadFiles(t, files).want("notices where warning=true: origin_file | message", "*"+file+" | *cut short")
		})
	}
}

func TestWholeFilesBringNoWarning(t *testing.T) {
	loadFiles(t, madeup.Solver().Directory()).want("notices: message")
}

func TestFilesOfAnEarlierExecution(t *testing.T) {
	files := madeup.Solver().Directory()
	stale := files["shared/lprof_run_0/lprof_functions_node_1000_5000.csv"]
	files["shared/lprof_run_1/lprof_functions_node_7_7.csv"] = stale
	report := loadFiles(t, files)
	report.want("thread_functions where run=t4 function=exp: thread", "5000", "5001", "5002", "5003")
	report.want("notices: run | origin_file | warning", "t4 | *lprof_functions_node_7_7.csv | false")
	report.wantSum("thread_functions where run=t4: time_s", 12, "136")
}

// Each case makes one edit to a sound scenario.
func TestDamagedScenarios(t *testing.T) {
	const cqa = "cqa/binary_3_cqa.csv"
	const profile = "shared/lprof_run_0/"
	for _, c := range []struct{ scenario, file, old, damaged, why string }{
		{"pages-2026", "index.html", "50.00", "soon", `"soon" is not a time`},
		{"pages-2026", "application.html", "22.50", "2x", `:6: column "Binary(%)": "2x" is not a number`},
		{"pages-2026", "application.html", "<td>30.00", "<td>3x", `"3x" is not a number`},
		{"pages-2026", "fcts_and_loops.html", "<td>4<td>1.50", "<td>4.5<td>1.50", "is not a whole number"},
		{"pages-2026", "fcts_and_loops.html", "<th>Name<th>Module", "<th>A<th>B", "no table of functions"},
		{"pages-2026", "loops_index.html", "Innermost", "47.50", "is not a loop's level"},
		{"pages-2026", "regions.html", "<td>0<td>0", "<td>top<td>0", `"top" is not a whole number`},
		{"pages-2026", "topology.html", "</body></html>", "", "cut short"},
		{"comparison", "RESULTS/cmp/loops.html", "60.00", "6x", `"6x" is not a number`},
		{"text-report", "console.log", "8.00 s", "long", `"long" is not a time`},
		{"directory-2.10", cqa, "2;12;8;4;2;20;31.25;0.5;2;1;1.5;3;\n", "2;12;8", "cut short"},
		{"directory-2.10", cqa, "2;12;8", "2;many;8", `:4: column "cycles L1": "many" is not a number`},
		{"directory-2.10", "config.lua", `= "grid"`, `= = "grid"`, "config.lua:3:"},
		{"directory-2.16", "shared/run_0/local_vars.csv", ";five;2.16.0;\n", "", "cut short"},
		{"directory-2026", "shared/run_0/global_metrics.csv", ";;25;", ";;-25;", `"-25" is not a time`},
		{"directory-2026", profile + "lprof_loops_new_70_71.csv", "5;1;", "5;x;", `"x" is not a number`},
		{"directory-2026", profile + "lprof_loops_new_70_71.csv", "45;9;", "45;9;0;0;", "is a separator inside a name"},
		{"directory-2026", "shared/run_0/prompt/par_regions.csv", ",10,1,9", ",ten,1,9", `"ten" is not a number`},
	} {
		t.Run(c.scenario+"/"+c.file, func(t *testing.T) {
			files, _ := scenario(t, c.scenario)
			files[c.file] = replaced(t, files[c.file], c.old, c.damaged)
			wantRefusal(t, fixture.Write(t, files), c.file, c.why)
		})
	}
}

func TestEmptyFileInAnExperiment(t *testing.T) {
	for _, name := range []string{
		"shared/run_0/config.json",
		"shared/run_0/global_metrics.csv",
		"shared/lprof_run_0/lprof_functions.csv",
		"shared/lprof_run_0/lprof_ranks_labels.csv",
		"shared/lprof_run_0/lprof_functions_new_70_71.csv",
		"static_data/hierarchy/fct_la_11.json",
	} {
		files, _ := scenario(t, "directory-2026")
		files[name] = ""
		wantRefusal(t, fixture.Write(t, files), name, "the file is empty")
	}
}

func TestMissingListOfFunctions(t *testing.T) {
	const name = "shared/lprof_run_0/lprof_functions.csv"
	files, _ := scenario(t, "directory-2026")
	delete(files, name)
	wantRefusal(t, fixture.Write(t, files), name, "the file is missing")
}

func TestTextReportCutShort(t *testing.T) {
	files, _ := scenario(t, "text-report")
	start, _, _ := strings.Cut(files["console.log"], "   Function  ")
	wantRefusal(t, fixture.File(t, "input", start), "cut short")
	wantRefusal(t, fixture.File(t, "input", start+files["console.log"]), "cut short")
}

func TestUnreadableCell(t *testing.T) {
	for _, cell := range []string{"3x.2", "1e999", "-4"} {
		dir := fixture.Write(t, madeup.Files{
			"bad.md":  replaced(t, fixture.Read(t, fixture.Tables("comd")), "| 17.15 |", "| "+cell+" |"),
			"good.md": fixture.Read(t, fixture.Tables("gromacs")),
		})
		wantRefusal(t, filepath.Join(dir, "bad.md"), "bad.md:9:", `column "Coverage run_0 (%)"`, `"`+cell+`"`)
		reports, err := read(t, loaders.Search{Args: []string{dir}}, loaders.Options{})
		if err == nil || len(reports) != 1 || reports[0].Info.Name != "good" {
			t.Errorf("got %d reports and the error %v, want the good one and an error", len(reports), err)
		}
	}
}

func TestUnreadableTables(t *testing.T) {
	const header = "Name|Module|Coverage (%)"
	for table, why := range map[string]string{
		// A first row without numbers must not pass for a second row of headers.
		header + "\nf|a|3x.2\ng|a|40\n":         `bad:2: column "Coverage (%)": "3x.2" is not a number`,
		header + "|GFLOPS\nf|a|x|x\ng|a|40|1\n": `bad:2: column "Coverage (%)": "x" is not a number`,

		header + "|Cov (%)\nf|a|1|2\n":                  "hold the same figure",
		header + "\n○Loop 1 - f.c:1-2 - a||1\n":         "bad:2: a loop comes before any function",
		header + "\n○f|a|1\n○Loop 1 - f.c:1-2 - a||1\n": "bad:3: a loop follows a function that has none",
		header + "\nf|a|1,234\n":                        "a decimal mark or a thousands separator",
	} {
		wantRefusal(t, fixture.File(t, "bad", table), why)
	}
}

func TestLimits(t *testing.T) {
	const header = "Name|Module|Coverage (%)"
	const page = "<html><table><tr><th>Name</th><th>Module</th><th>Coverage (%)</th></tr><tr>"
	nested := madeup.Random(1, 1, 3, 1).TreeTable().Markdown()
	for range 5 {
		nested = archive(t, madeup.Files{"inner": nested}, "tar")
	}
	for name, content := range map[string]string{
		"cell":         header + "\n" + strings.Repeat("f", 1<<20+1) + "|a|1\n",
		"columns":      header + strings.Repeat("|c", 1<<14) + "\nf|a|1\n",
		"span":         page + `<td colspan="1000000000" rowspan="1000000000">f</td></tr></table></html>`,
		"tables":       page + strings.Repeat("<td><table><tr>", 100_000),
		"loop depth":   header + "\n►f+|a|1\n" + strings.Repeat("►Loop 1 - f.c:1-9 - a+||0\n", 1100),
		"archives":     nested,
		"archive path": archive(t, madeup.Files{strings.Repeat("d/", 3000) + "f": "x"}, "tar"),
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, fixture.File(t, "input", content), "limit") })
	}
	for name, content := range map[string]string{
		"config.json": strings.Repeat("[", 1<<20),
		"config.lua":  "a = " + strings.Repeat("{", 1<<20),
	} {
		files := madeup.Solver().Directory()
		delete(files, "shared/run_0/config.json")
		files["shared/run_0/"+name] = content
		wantRefusal(t, fixture.Write(t, files), name, "limit")
	}
	t.Run("size", func(t *testing.T) {
		huge := fixture.File(t, "input", strings.Repeat(header+"\n", 100))
		if err := os.Truncate(huge, 1<<40); err != nil { // A sparse file takes no room.
			t.Skip(err)
		}
		wantRefusal(t, huge, "limit")
	})
}
