package maqao_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// read loads every report that a search finds, and gives each its name. One
// report that fails does not stop the others.
func read(t testing.TB, search loaders.Search, options loaders.Options) ([]*schema.Report, error) {
	t.Helper()
	found := loaders.Find(t.Context(), search)
	defer found.Close()
	var failures []error
	for _, ofArgument := range found.Errors {
		failures = append(failures, ofArgument...)
	}
	var reports []*schema.Report
	for _, source := range found.Sources {
		report, err := source.Load(t.Context(), options)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		report.Info.Name = source.Names[0]
		reports = append(reports, report)
	}
	return reports, errors.Join(failures...)
}

// loaded is a report with shorthands that fail the test.
type loaded struct {
	*schema.Report
	t testing.TB
}

// load returns the one report at the arguments.
func load(t testing.TB, args ...string) loaded {
	t.Helper()
	return loadWith(t, loaders.Search{Args: args}, loaders.Options{})
}

func loadWith(t testing.TB, search loaders.Search, options loaders.Options) loaded {
	t.Helper()
	reports, err := read(t, search, options)
	if err != nil {
		t.Fatal(err)
	}
	if len(reports) != 1 {
		t.Fatalf("got %d reports at %v, want 1", len(reports), search.Args)
	}
	return loaded{reports[0], t}
}

// loadFiles returns the one report in a folder with the files.
func loadFiles(t testing.TB, files madeup.Files) loaded {
	t.Helper()
	return load(t, fixture.Write(t, files))
}

// loadText returns the report in a lone file.
func loadText(t testing.TB, content string) loaded {
	t.Helper()
	return load(t, fixture.File(t, "input", content))
}

// wantRefusal checks that nothing loads from path, and that the error has each of parts.
func wantRefusal(t testing.TB, path string, parts ...string) {
	t.Helper()
	reports, err := read(t, loaders.Search{Args: []string{path}}, loaders.Options{})
	if len(reports) > 0 || err == nil {
		t.Errorf("got %d reports and the error %v, want a refusal with %q", len(reports), err, parts)
		return
	}
	// A temporary folder is named after its test, and so could supply the very words that are wanted.
	message := strings.ReplaceAll(err.Error(), filepath.Dir(path), "")
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("got the error %q, want one with %q", message, part)
		}
	}
}

// replaced returns text with its first old replaced, and fails if there is none.
func replaced(t testing.TB, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("the fixture has no %q", old)
	}
	return strings.Replace(text, old, replacement, 1)
}

func archive(t testing.TB, files madeup.Files, kind string) string {
	t.Helper()
	content, err := files.Archive(t.Context(), kind)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func workbook(t testing.TB, table madeup.Table) string {
	t.Helper()
	content, err := table.XLSX()
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func inMemory(files madeup.Files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}
