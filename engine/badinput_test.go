package engine_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func wantRefusal(t *testing.T, path string, parts ...string) {
	t.Helper()
	db := open(t, engine.Options{})
	_, err := db.Load(t.Context(), engine.LoadOptions{}, path)
	wantError(t, err, parts...)
	db.want("SELECT report FROM reports UNION ALL SELECT report FROM functions")
}

func TestJunk(t *testing.T) {
	for content, why := range map[string]string{
		"": "empty", "\x00\x01\x02\xff": "binary", "just words\n": "no MAQAO report", "PK\x03\x04junk": "not a valid zip", "\x1f\x8b\x08junk": "x",
		"Name|Module|Coverage (%)\n": "no rows",
	} {
		wantRefusal(t, fixture.File(t, "x", content), why)
	}
	wantRefusal(t, filepath.Join(t.TempDir(), "missing"), "no such file")
	wantRefusal(t, t.TempDir(), "no MAQAO report")
}

func TestOddCells(t *testing.T) {
	db := loaded(t, fixture.File(t, "x", "Name|Module|Coverage (%)|GFLOPS\ncaf\xe9|a|60|nan\ng|a|40|Not Available\n"))
	db.want("SELECT function, coverage_pct, gflops FROM functions", "café|60|NULL", "g|40|NULL")
}

func TestCutShort(t *testing.T) {
	e := madeup.Random(1, 1, 12, 2)
	for _, kind := range madeup.Archives {
		whole := archive(t, e.Directory(), kind)
		for _, size := range []int{len(whole) / 3, len(whole) * 2 / 3} {
			wantRefusal(t, fixture.File(t, "x", whole[:size]), "x")
		}
	}
	page := e.TreeTable().HTML()
	for size := len(page) / 4; size < len(page)-len("</table></body></html>\n"); size += 97 {
		wantRefusal(t, fixture.File(t, "x", page[:size]), "cut short")
	}
	for name, content := range e.Directory() {
		if strings.HasPrefix(name, "shared/lprof_run_0/") && strings.Count(content, "\n") > 1 || strings.HasSuffix(name, ".json") && !strings.Contains(name, "fct_") {
			files := e.Directory()
			files[name] = content[:strings.LastIndexByte(content[:len(content)-1], '\n')+9]
			t.Run(name, func(t *testing.T) { wantRefusal(t, fixture.Write(t, files), filepath.Base(name)) })
		}
	}
}

// MAQAO ends these files without a line end.
func TestCutInTheLastCell(t *testing.T) {
	for _, name := range []string{"static_data/sources/compilation_options.csv", "shared/lprof_run_0/lprof_functions_cats_headers.csv"} {
		files := madeup.Solver().Directory()
		files[name] = strings.TrimSpace(files[name])
		loaded(t, fixture.Write(t, files)).want("SELECT count(*) FROM runs", "2")
		files[name] = files[name][:len(files[name])-7]
		wantRefusal(t, fixture.Write(t, files), name, "cut short")
	}
}

// MAQAO sorts its lists by coverage, so a cut at the end of a line loses the coldest code.
func TestCutAtALineEnd(t *testing.T) {
	for name, lines := range map[string]int{
		"lprof_functions.csv": 3, "lprof_loops.csv": 1, "lprof_categorization.csv": 4, "lprof_functions_node_1000_5001.csv": 2, "lprof_loops_node_1000_5001.csv": 1,
	} {
		files, name := madeup.Solver().Directory(), "shared/lprof_run_1/"+name
		files[name] = strings.Join(strings.SplitAfter(files[name], "\n")[:lines], "")
		wantRefusal(t, fixture.Write(t, files), name, "cut short")
	}
}

func TestFilesOfAnEarlierExecution(t *testing.T) {
	files := madeup.Solver().Directory()
	files["shared/lprof_run_1/lprof_functions_node_7_7.csv"] = files["shared/lprof_run_0/lprof_functions_node_1000_5000.csv"]
	db := loaded(t, fixture.Write(t, files))
	db.want("SELECT count(DISTINCT thread), sum(time_s) FROM thread_functions WHERE run = 't4'", "4|136")
	db.want("SELECT run, parse_filename(origin_file) FROM notices", "t4|lprof_functions_node_7_7.csv")
}

func TestArchivePathsStayInside(t *testing.T) {
	e := madeup.Random(1, 1, 3, 1)
	for _, kind := range []string{"tar", "zip"} {
		file := fixture.File(t, "a/b/x", archive(t, madeup.Files{"../../out.md": e.TreeTable().Markdown()}, kind))
		loaded(t, file).wantExperiment(e)
		if _, err := os.Stat(filepath.Join(file, "..", "..", "..", "out.md")); err == nil {
			t.Error("the archive was unpacked")
		}
	}
}

func TestLimits(t *testing.T) {
	const header = "Name|Module|Coverage (%)"
	const page = "<html><table><tr><th>Name</th><th>Module</th><th>Coverage (%)</th></tr><tr>"
	nested := madeup.Random(1, 1, 3, 1).TreeTable().Markdown()
	for range 5 {
		nested = archive(t, madeup.Files{"x": nested}, "tar")
	}
	with := func(name, content string) madeup.Files {
		files := madeup.Solver().Directory()
		delete(files, "shared/run_0/config.json")
		maps.Copy(files, madeup.Files{name: content})
		return files
	}
	for name, files := range map[string]madeup.Files{
		"cell":         {"x": header + "\n" + strings.Repeat("f", 1<<20+1) + "|a|1\n"},
		"columns":      {"x": header + strings.Repeat("|c", 1<<14) + "\nf|a|1\n"},
		"span":         {"x": page + `<td colspan="1000000000" rowspan="1000000000">f</td></tr></table></html>`},
		"tables":       {"x": page + strings.Repeat("<td><table><tr>", 100_000)},
		"loop depth":   {"x": header + "\n►f+|a|1\n" + strings.Repeat("►Loop 1 - f.c:1-9 - a+||0\n", 1100)},
		"archives":     {"x": nested},
		"archive path": {"x": archive(t, madeup.Files{strings.Repeat("d/", 3000) + "f": "x"}, "tar")},
		"JSON":         with("shared/run_0/config.json", strings.Repeat("[", 1<<20)),
		"Lua":          with("shared/run_0/config.lua", "a = "+strings.Repeat("{", 1<<20)),
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Write(t, files)
			if len(files) == 1 {
				path += "/x"
			}
			wantRefusal(t, path, "limit")
		})
	}
	huge := fixture.File(t, "x", strings.Repeat(header+"\n", 100))
	if err := os.Truncate(huge, 1<<40); err != nil { // it takes no room
		t.Skip(err)
	}
	wantRefusal(t, huge, "limit")
}
