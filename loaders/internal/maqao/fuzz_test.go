package maqao_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// loadAnything reads whatever is in the files. It may fail, but what it gives must be fit to store.
func loadAnything(t *testing.T, files madeup.Files, path string) {
	t.Helper()
	found := loaders.Find(t.Context(), loaders.Search{Args: []string{path}, FS: inMemory(files)})
	defer found.Close()
	for _, source := range found.Sources {
		if source.IsExport() {
			continue
		}
		report, err := source.Load(t.Context(), loaders.Options{})
		_, located := errors.AsType[*loaders.Error](err)
		_, aborted := errors.AsType[*loaders.AbortedError](err)
		switch {
		case err == nil:
			checkReport(t, report)
		case !located && !aborted && !errors.Is(err, loaders.ErrNoReport):
			t.Errorf("the error does not name its place: %v", err)
		}
	}
}

func checkReport(t *testing.T, report *schema.Report) {
	t.Helper()
	check := func(names schema.Names, figures ...schema.Float) {
		if !utf8.ValidString(names.Module + "." + names.Function + "." + names.ShortName) {
			t.Errorf("DuckDB would store %q as NULL", names)
		}
		for _, f := range figures {
			if f.Valid && (math.IsNaN(f.V) || math.IsInf(f.V, 0) || f.V < 0) {
				t.Errorf("%q has the figure %v", names, f.V)
			}
		}
	}
	labels := map[string]bool{}
	for _, run := range report.Runs {
		if run.Label == "" || labels[run.Label] {
			t.Errorf("the label %q is no key", run.Label)
		}
		labels[run.Label] = true
		check(schema.Names{Module: run.Label}, run.Wall, run.Profiled, run.ThreadSum)
		for _, f := range run.Functions {
			check(f.Names, f.Coverage, f.Time, f.MaxThread, f.ThreadSum)
		}
		for _, l := range run.Loops {
			check(l.Names, l.Coverage, l.Time, l.MaxThread, l.InclusivePct, l.Inclusive)
		}
		for _, r := range run.Regions {
			check(r.Names, r.Time, r.Sync)
		}
	}
}

// FuzzFile covers the readers of tables, pages and text reports, and the vocabulary.
func FuzzFile(f *testing.F) {
	for _, name := range []string{"comd", "gromacs", "md-scaling"} {
		text := fixture.Read(f, fixture.Tables(name))
		f.Add(text[:min(len(text), 6000)])
	}
	e := madeup.Random(1, 2, 3, 2)
	for _, table := range []madeup.Table{e.TreeTable(), e.LoopsTable()} {
		f.Add(table.Markdown())
		f.Add(table.HTML())
		f.Add(table.CSV(';'))
		f.Add(table.CSV('\t'))
	}
	for _, name := range []string{"text-report", "summary", "pages-2026", "pages-stability", "comparison"} {
		files, _ := scenario(f, name)
		for _, file := range slices.Sorted(maps.Keys(files)) {
			f.Add(files[file])
		}
	}
	f.Fuzz(func(t *testing.T, content string) { loadAnything(t, madeup.Files{"x": content}, "x") })
}

// FuzzExperiment changes one file of a directory: CSV, JSON, Lua or a page.
func FuzzExperiment(f *testing.F) {
	names := []string{
		"shared/run_0/config.lua",
		"shared/run_1/config.json",
		"shared/run_0/global_metrics.csv",
		"shared/run_0/local_vars.csv",
		"shared/lprof_run_0/lprof_functions.csv",
		"shared/lprof_run_0/lprof_loops.csv",
		"shared/lprof_run_1/lprof_categorization.csv",
		"shared/lprof_run_0/lprof_loops_node_1000_5000.csv",
		"static_data/hierarchy/fct_solver_0.json",
		"RESULTS/solver_one_html/loops_index.html",
	}
	directory := func() madeup.Files {
		files := madeup.Solver().Directory()
		delete(files, "shared/run_0/config.json")
		files[names[0]] = "executable = \"/opt/solver\"\n" +
			"environment_variables = {{name = 'OMP_NUM_THREADS', value = 1}}\n"
		return files
	}
	for i, name := range names {
		f.Add(uint8(i), directory()[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		files := directory()
		files[names[int(which)%len(names)]] = content
		loadAnything(t, files, ".")
	})
}
