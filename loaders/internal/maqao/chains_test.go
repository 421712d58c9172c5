package maqao_test

import (
	"encoding/binary"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
)

const (
	chainsAt       = "shared/lprof_run_0/callchains/"
	functionChains = chainsAt + "cc_fcts.cc"
	loopChains     = chainsAt + "cc_loops.cc"
)

var chainStrings = []string{
	"app", "step - /my - work/step.c:12", "main - /src/main.c:5", "solve - solve.c:31",
	"libc.so.6", "Unknown function - :0",
}

// A testChain has, for each caller, the numbers of its label and its module in chainStrings.
type testChain struct {
	share   float64
	callers [][2]uint32
}

// chainVersion is one of the ways in which MAQAO has written its chains.
type chainVersion struct{ hasHeader, hasIDs bool }

var newestChains = chainVersion{hasHeader: true, hasIDs: true}

func (v chainVersion) encode(records ...[]testChain) string {
	var data []byte
	put := func(n int) { data = binary.LittleEndian.AppendUint32(data, uint32(n)) }
	if v.hasHeader {
		data = []byte("\xff\xff\xff\xffOV_CALLC")
		put(1)
		put(len(chainStrings))
		for _, text := range chainStrings {
			put(len(text))
			data = append(data, text...)
		}
	}
	for _, record := range records {
		put(len(record))
		for _, c := range record {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(c.share))
			put(len(c.callers))
			for _, frame := range c.callers {
				put(int(frame[0]))
				if v.hasIDs {
					put(77)
				}
				put(int(frame[1]))
			}
		}
	}
	return string(data)
}

var (
	fromStep  = [][2]uint32{{2, 1}, {3, 1}}
	fromMain  = [][2]uint32{{3, 1}}
	fromSolve = [][2]uint32{{6, 5}, {4, 1}}
)

// directory returns an experiment whose rows are not in the order of their costs.
func (v chainVersion) directory() madeup.Files {
	files := madeup.Files{
		"shared/lprof_run_0/lprof_functions.csv": "function_id;module;function_name;source_info;time_p;time_s;\n" +
			"-1;libc.so.6;unknown_function;;20;2;\n3;app;solve;;80;8;\n",
		"shared/lprof_run_0/lprof_loops.csv": "loop_id;module;function_name;source_info;level;time_p;time_s;\n" +
			"8;app;solve;solve.c:27-28;Single;30;3;\n7;app;solve;solve.c:20-25;Single;40;4;\n",
		functionChains: v.encode(
			[]testChain{{0.5, fromSolve}}, []testChain{{0.5, fromStep}, {0.25, fromMain}, {0.25, nil}}),
		// Loop 8 claims 30 of the 20 that its function has from main.
		loopChains: v.encode([]testChain{{1, fromMain}}, []testChain{{0.75, fromStep}}),
	}
	if !v.hasHeader {
		files[chainsAt+"dictionary.txt"] = strings.Join(chainStrings, "\n") + "\n"
	}
	return files
}

func TestChainFilesOfEveryVersion(t *testing.T) {
	for _, version := range []chainVersion{newestChains, {hasIDs: true}, {}} {
		loadFiles(t, version.directory()).want(`
			call_paths: stack                         | loop_id | callers_known | coverage_pct
			[solve unknown_function unknown_function] | NULL    | true          | 10
			[unknown_function]                        | NULL    | false         | 10
			[main step solve]                         | NULL    | true          | 10
			[main step solve]                         | 7       | true          | 30
			[main solve]                              | 8       | true          | 20
			[solve]                                   | NULL    | false         | 20

			functions: function | with_callees_pct | file    | line_first | line_last
			unknown_function    | 20               | NULL    | NULL       | NULL
			solve               | 90               | solve.c | 20         | 31
			step                | 40               | step.c  | 12         | 12
			main                | 60               | main.c  | 5          | 5

			runs: call_paths_pct
			70`)
	}
}

func TestLoneProfileHasItsCallPaths(t *testing.T) {
	files := madeup.Files{}
	for name, content := range newestChains.directory() {
		files[strings.TrimPrefix(name, "shared/lprof_run_0/")] = content
	}
	loadFiles(t, files).want(`
		call_paths where callers_known=true: stack | loop_id | coverage_pct
		[solve unknown_function unknown_function]  | NULL    | 10
		[main step solve]                          | NULL    | 10
		[main step solve]                          | 7       | 30
		[main solve]                               | 8       | 20

		runs: call_paths_pct
		70`)
}

func TestDamagedChainFileIsRefused(t *testing.T) {
	whole := newestChains.directory()[functionChains]
	for message, content := range map[string]string{
		"ends after 1 records":       newestChains.encode(nil),
		"goes on after":              newestChains.encode(nil, nil, nil),
		"is cut short":               whole[:len(whole)-1],
		"no room for 4294967295":     newestChains.encode() + "\xff\xff\xff\xff",
		"string 7, and there are 6":  newestChains.encode(nil, []testChain{{1, [][2]uint32{{7, 1}}}}),
		"string 0, and there are 6":  newestChains.encode(nil, []testChain{{1, [][2]uint32{{2, 0}}}}),
		"12: the file has version 2": replaced(t, whole, "CALLC\x01", "CALLC\x02"),
	} {
		files := newestChains.directory()
		files[functionChains] = content
		wantRefusal(t, fixture.Write(t, files), "cc_fcts.cc: at byte", message)
	}
}

func TestMissingChainsAreUnknown(t *testing.T) {
	explainedWithout := map[string]string{"cc_fcts.cc": "NULL", "dictionary.txt": "NULL", "cc_loops.cc": "70"}
	for file, explained := range explainedWithout {
		files := chainVersion{hasIDs: true}.directory()
		delete(files, chainsAt+file)
		loadFiles(t, files).want("runs: call_paths_pct", explained, "",
			"notices where origin_file=*callchains: origin_file | warning", "*"+file+" | true")
	}
	files := newestChains.directory()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, chainsAt) })
	loadFiles(t, files).want("runs: call_paths_pct", "NULL", "", "notices where origin_file=*callchains: message")

	pages, _ := scenario(t, "pages-chains")
	delete(pages, "modals/fct_libm.so.6_41.html")
	loadFiles(t, pages).want("runs where run=one: call_paths_pct", "70", "",
		"notices: message | warning", "*pages of 1 functions are missing | true")
}

func TestImpossibleSharesExplainNothing(t *testing.T) {
	for _, share := range []float64{1.5, -0.5, math.NaN(), math.Inf(1)} {
		files := newestChains.directory()
		files[functionChains] = newestChains.encode([]testChain{{0.5, fromSolve}}, []testChain{{share, fromStep}})
		loadFiles(t, files).want("runs: call_paths_pct", "10", "",
			"notices where origin_file=*cc_fcts.cc: warning", "true")
	}
}

func TestOldPagesHaveTheFirstRunsChains(t *testing.T) {
	for _, folder := range []string{"modals", "b_charts"} {
		files, _ := scenario(t, "pages-chains")
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "modals/") })
		files[folder+"/fct_ocean_3_callchains.html"] = "<html><table><tr><th>Coverage (%)<th>Name<th>Module\n" +
			"<tr><td>○25.00<td>main<td>ocean</table></html>"
		loadFiles(t, files).want("runs: run | call_paths_pct", "one | 20", "four | NULL")
	}
}

func TestDamagedModalIsRefused(t *testing.T) {
	const modal = "modals/fct_ocean_3.html"
	for _, c := range []struct{ old, replacement, message string }{
		{"12.50", "many", `fct_ocean_3.html:8: "many" is not`},
		{"</html>", "", "fct_ocean_3.html: the page is cut short"},
		{"<th>Name", "<th>Nom", "fct_ocean_3.html:3: this is not the header"},
	} {
		files, _ := scenario(t, "pages-chains")
		files[modal] = replaced(t, files[modal], c.old, c.replacement)
		wantRefusal(t, fixture.Write(t, files), c.message)
	}
}

// loadChains checks that whatever loads has no path with an impossible share.
func loadChains(t *testing.T, files madeup.Files) {
	t.Helper()
	loadAnything(t, files, ".")
	reports, _ := read(t, loaders.Search{Args: []string{"."}, FS: inMemory(files)}, loaders.Options{})
	for _, report := range reports {
		for _, run := range report.Runs {
			sum := 0.0
			for _, p := range run.CallPaths {
				sum += math.Abs(p.Coverage.V)
			}
			if len(run.CallPaths) > 0 && !(math.Abs(sum-100) < 1e-3) {
				t.Errorf("the paths add up to %v", sum)
			}
		}
	}
}

func FuzzChainFile(f *testing.F) {
	for _, version := range []chainVersion{newestChains, {hasIDs: true}, {}} {
		f.Add(version.directory()[functionChains], version.directory()[loopChains])
	}
	f.Fuzz(func(t *testing.T, ofFunctions, ofLoops string) {
		files := chainVersion{}.directory()
		files[functionChains] = ofFunctions
		files[loopChains] = ofLoops
		loadChains(t, files)
	})
}

func FuzzModal(f *testing.F) {
	const modal = "modals/fct_ocean_3.html"
	pages, _ := scenario(f, "pages-chains")
	f.Add(pages[modal])
	f.Fuzz(func(t *testing.T, content string) {
		files := maps.Clone(pages)
		files[modal] = content
		loadChains(t, files)
	})
}
