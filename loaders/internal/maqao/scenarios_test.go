package maqao_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/perfql/perfql/internal/madeup"
)

// scenario returns the files of testdata/NAME.txtar, and its expectations, which
// are the file "want". The files are invented, in the structure that MAQAO writes.
func scenario(t testing.TB, name string) (files madeup.Files, want string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files = madeup.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	want = files["want"]
	delete(files, "want")
	return files, want
}

func scenarioNames(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	var names []string
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".txtar"))
	}
	return names
}

func TestScenarios(t *testing.T) {
	for _, name := range scenarioNames(t) {
		t.Run(name, func(t *testing.T) {
			files, want := scenario(t, name)
			loadFiles(t, files.Under(name)).want(want)
		})
	}
}

// unexpected gives the reason for each column of which no scenario expects a value.
var unexpected = map[string]string{
	"functions.code_key": "only its equality with others matters",
	"functions.calls":    "MAQAO does not count calls",
	"call_edges.calls":   "MAQAO does not count calls",
	"runs.setup_key":     "only its equality with others matters",
}

// A new column fails here until some scenario expects a value of it.
func TestEveryColumnHasAValueInSomeScenario(t *testing.T) {
	expected := map[string]bool{}
	for _, name := range scenarioNames(t) {
		_, want := scenario(t, name)
		for _, e := range parseExpectations(t, want) {
			for _, cells := range e.rows {
				for i, column := range e.columns {
					if cells[i] != null && cells[i] != "false" {
						column, _, _ = strings.Cut(column, "[")
						expected[e.table+"."+column] = true
					}
				}
			}
		}
	}
	tables := append(slices.Sorted(maps.Keys(runTables)), "runs")
	for _, table := range tables {
		for column := range columnsOf(rowType(table)) {
			name := table + "." + column
			if !expected[name] && unexpected[name] == "" {
				t.Errorf("no scenario expects a value of %s", name)
			}
		}
	}
}
