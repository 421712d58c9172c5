package loaders_test

import (
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
)

const textReport = "\x1b[1;32mInfo:\x1b[0m the application says hello | 1, 2\n" + `
+----------------------------------------------+
+         1.1  -  Experiment Summary           +
+----------------------------------------------+

  Application:			./saxpy
  Number of threads observed:	2
  MAQAO version:		2.13.0

+----------------------------------------------+
+           1.2  -  Global Metrics             +
+----------------------------------------------+

  Total Time:				8.00 s

+----------------------------------------------+
+          3.1  -  Top 10 Functions            +
+----------------------------------------------+

   Function      | Module  | Coverage (%) | Time (s)   |
  ---------------+---------+--------------+------------+
   kernel        | saxpy   | 75           | 6.00       |
   main          | saxpy   | 25           | 2.00       |
`

func read(t *testing.T, content string) (*loaders.Source, func()) {
	t.Helper()
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{fixture.File(t, "console.log", content)}})
	if len(found.Sources) != 1 {
		t.Fatalf("found %+v", found)
	}
	return found.Sources[0], func() { found.Close() }
}

func TestTextReport(t *testing.T) {
	source, done := read(t, textReport)
	defer done()
	report, err := source.Load(t.Context(), loaders.Options{})
	if err != nil {
		t.Fatal(err)
	}
	run := report.Runs[0]
	if run.App != "saxpy" || run.Wall.V != 8 || run.Workers.V != 2 || report.Info.ToolVersion != "2.13.0" ||
		len(run.Functions) != 2 || run.Functions[0].Coverage.V != 75 || run.Functions[0].Time.V != 6 {
		t.Errorf("got %+v", run)
	}

	start, _, _ := strings.Cut(textReport, "   Function  ")
	source, done = read(t, start)
	defer done()
	if _, err := source.Load(t.Context(), loaders.Options{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v for a report that is cut short", err)
	}
}
