package maqao_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

const (
	luaAdvice  = "static_data/cqa/heat_4_text.lua"
	jsonAdvice = "static_data/cqa/heat_5_text.json"
	pageOfLoop = "RESULTS/heat_one_html/loops/heat_6.html"
)

func TestDamagedStaticAnalysisIsRefused(t *testing.T) {
	for _, name := range []string{luaAdvice, jsonAdvice, pageOfLoop} {
		files, _ := scenario(t, "static-analysis")
		files[name] = files[name][:len(files[name])-10]
		wantRefusal(t, fixture.Write(t, files), name+":")
	}
	files, _ := scenario(t, "static-analysis")
	files[pageOfLoop] = replaced(t, files[pageOfLoop], "24.00", "2x4")
	wantRefusal(t, fixture.Write(t, files), "heat_6.html:7:", "Bytes loaded")
}

func TestPartlyMissingAdviceIsAWarning(t *testing.T) {
	warns := func(without ...string) bool {
		files, _ := scenario(t, "static-analysis")
		for _, name := range without {
			delete(files, name)
		}
		return slices.ContainsFunc(loadFiles(t, files).Notices, func(n schema.Notice) bool {
			return n.Warning && strings.Contains(n.Message, "static analysis")
		})
	}
	if warns() || !warns(luaAdvice) || warns(luaAdvice, jsonAdvice, pageOfLoop) {
		t.Error("want a warning only where some of the loops lack their advice")
	}
}

func TestRemedyHasALineForEachSuggestion(t *testing.T) {
	files, _ := scenario(t, "static-analysis")
	text := replaced(t, files[jsonAdvice], "Reorder the terms.", ` - Align:\n  1) arrays\n  2) types\n - Unroll\n`)
	advice, err := vocab.ReadCQAAdvice(jsonAdvice, text, false)
	if err != nil || len(advice.Rows) != 1 || advice.Rows[0].Remedy != "Align: arrays; types\nUnroll" {
		t.Errorf("got %+v and %v", advice, err)
	}
}

func TestCyclesAndPathsFromTheExpertTable(t *testing.T) {
	files, _ := scenario(t, "directory-2.16")
	loadFiles(t, files).want("loops: cycles | paths | limited_by", "9 | NULL | NULL")
	const table = "shared/run_0/expert_loops.csv"
	files[table] = replaced(t, files[table], ";4.50;1;", ";4.50;3;")
	loadFiles(t, files).want("loops: cycles | paths", "9 | 3")
}

const textSection = `+    1.1  -  Experiment Summary    +
   5.1.1  -  Loop 7 from heat
  ========================

This loop has 2 execution paths.

   5.1.1.1  -  Path 1
  ------------------------

   5.1.1.1.1  -  Vectorization
  ------------------------

Your loop is fully vectorized.

   5.1.1.2  -  Path 2
  ------------------------

   5.1.1.2.1  -  Vectorization
  ------------------------

Your loop is not vectorized.

Details
All is scalar.

Workaround
 - Permute loops
Info: STOP THE REPORT GENERATION
`

func TestAdviceOfATextReport(t *testing.T) {
	want := []map[vocab.LoopKey]*vocab.TextAnalysis{{{Module: "heat", ID: 7}: {
		Paths: schema.Of(int64(2)),
		Advice: []schema.Advice{{
			Source: "static", Severity: "high", Title: "Vectorization",
			Text: "Path 2: Your loop is not vectorized.", Remedy: "Permute loops",
		}},
	}}}
	if diff := cmp.Diff(want, vocab.ReadTextAnalysis(textSection)); diff != "" {
		t.Error(diff)
	}
}

func FuzzStaticAdvice(f *testing.F) {
	files, _ := scenario(f, "static-analysis")
	for _, name := range []string{luaAdvice, jsonAdvice, pageOfLoop} {
		f.Add(files[name])
	}
	f.Add(textSection)
	f.Fuzz(func(t *testing.T, text string) {
		_, fromPage, _ := vocab.ReadLoopPage(pageOfLoop, text)
		fromLua, _ := vocab.ReadCQAAdvice(luaAdvice, text, true)
		fromJSON, _ := vocab.ReadCQAAdvice(jsonAdvice, text, true)
		all := slices.Concat(fromPage, fromLua.Rows, fromJSON.Rows)
		for _, report := range vocab.ReadTextAnalysis(text) {
			for _, loop := range report {
				all = append(all, loop.Advice...)
			}
		}
		for _, advice := range all {
			if advice.Title == "" || strings.Contains(advice.Text, "\n") {
				t.Errorf("got %+v, want a title and one line of text", advice)
			}
		}
	})
}
