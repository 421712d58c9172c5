package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
)

// disagreements lists where MAQAO's pages differ from its own CSV files: by
// column, the rows concerned (d is from the directory, p from the pages).
var disagreements = map[string]struct{ where, reason string }{
	"runs.parallelism":             {"d.parallelism || '; OpenMP' = p.parallelism OR d.parallelism = 'Sequential'", sequential},
	"run_metrics.text":             {"metric = 'experiment_type'", sequential},
	"functions.coverage_deviation": {"name LIKE '2.15/%'", deviation},
	"loops.coverage_deviation":     {"name LIKE '2.15/%'", deviation},
	"loops.file":                   {severalFiles, mainFile}, "loops.line_first": {severalFiles, mainFile}, "loops.line_last": {severalFiles, mainFile},
	"functions.active_threads": {"name LIKE '2.15/%' AND function = 'Unknown function'", "the page counts the threads in the unknown functions of all modules"},
}

const (
	severalFiles = "d.side = 'bare' AND contains(d.source_ranges, p.file) AND d.file <> p.file"
	mainFile     = "the hierarchy file and the page name different ones of a loop's several source files"
	sequential   = "the page adds OpenMP to the type of a run that has one thread in each process"
	deviation    = "the page of 2.15 has the population's standard deviation, and its files the sample's"
)

// TestPagesAgreeWithDirectories compares two things that MAQAO wrote separately.
// The directories are also read without their pages, so that no figure is
// compared with itself.
func TestPagesAgreeWithDirectories(t *testing.T) {
	root := fixture.Real(t, "")
	var args []string
	for _, pattern := range []string{"*/*", "*/*/*"} {
		trees, _ := filepath.Glob(filepath.Join(root, pattern, "RESULTS/*/fcts_and_loops.html"))
		for _, tree := range trees {
			dir := filepath.Join(tree, "../../..")
			name := strings.TrimPrefix(dir, root+"/")
			args = append(args, "whole:"+name+"="+dir, "pages:"+name+"="+filepath.Dir(tree), "bare:"+name+"="+withoutPages(t, dir))
		}
	}
	if len(args) != 3*19 {
		t.Fatalf("found %d directories with pages, want 19", len(args)/3)
	}
	db := loaded(t, args...)
	for table, key := range map[string]string{
		"functions": "module, function, namesake", "loops": "module, loop_id", "runs": "", "categories": "category",
		"run_metrics": "metric", "thread_categories": "host, process, thread, category",
	} {
		source := table
		if table != "runs" {
			source, key = "(FROM "+table+" JOIN (SELECT report, run, run_index FROM runs) USING (report, run))", ", "+key
		}
		if table == "functions" {
			source = "(SELECT *, row_number() OVER (PARTITION BY report, run, module, function ORDER BY coverage_pct DESC) AS namesake FROM " + source + ")"
		}
		db.rows(fmt.Sprintf(`CREATE OR REPLACE TEMP TABLE sides AS SELECT split_part(report, ':', 1) AS side, split_part(report, ':', 2) AS name, * FROM %s`, source))
		pairs := fmt.Sprintf(`(FROM sides WHERE side <> 'pages') d JOIN (FROM sides WHERE side = 'pages') p USING (name, run_index%s)`, key)
		db.want("SELECT count(DISTINCT name) >= 18 FROM "+pairs, "true")
		for _, c := range schema.Lookup(table).Fields {
			differs := difference(c)
			if differs == "" || strings.Contains(key+",", " "+c.Name+",") {
				continue
			}
			excuse := disagreements[table+"."+c.Name]
			if excuse.where != "" {
				if db.rows(fmt.Sprintf("SELECT count(*) > 0 FROM %s WHERE %s AND (%s)", pairs, differs, excuse.where))[0] != "true" {
					t.Errorf("%s.%s no longer differs where %s", table, c.Name, excuse.reason)
				}
				differs += " AND NOT coalesce(" + excuse.where + ", false)"
			}
			rows := db.rows(fmt.Sprintf(`SELECT left(concat_ws(' ', d.side, name, run_index%s), 110), left(d."%s"::VARCHAR, 90), left(p."%[2]s"::VARCHAR, 90) FROM %s WHERE %s ORDER BY random()`, key, c.Name, pairs, differs))
			if len(rows) > 0 {
				t.Errorf("%s.%s differs in %d rows, such as:\n%s", table, c.Name, len(rows), strings.Join(rows[:min(len(rows), 6)], "\n"))
			}
		}
		if table == "functions" || table == "loops" {
			// Neither side may lack code that matters.
			db.want(fmt.Sprintf(`SELECT side, name, run_index%s FROM sides a WHERE coverage_pct > 0.05 AND side <> 'bare'
				AND (SELECT count(*) FROM sides b WHERE b.side <> 'bare' AND (b.name, b.run_index%s) = (a.name, a.run_index%s)) <> 2`,
				key, strings.ReplaceAll(key, ", ", ", b."), strings.ReplaceAll(key, ", ", ", a.")))
		}
	}
}

// difference returns the condition under which a column differs by more than the pages' rounding.
func difference(c schema.Column) string {
	d, p := `d."`+c.Name+`"`, `p."`+c.Name+`"`
	switch {
	case strings.HasPrefix(c.Name, "origin_") || c.Name == "extra" || c.Name == "tree_path" || c.Name == "run_index":
		return ""
	case c.Name == "value": // pages give some metrics to three digits
		return fmt.Sprintf("abs(%s - %s) > 0.0051 + 0.005 * %[1]s", d, p)
	case c.Name == "max_thread_pct": // where no page prints it, a ratio of rounded times
		return fmt.Sprintf("abs(%s - %s) > 0.0101 + 0.011 * %[1]s / d.max_thread_s", d, p)
	case c.Name == "thread_sum_s": // a sum of rounded times
		return fmt.Sprintf("abs(%s - %s) > 0.0101 + 0.002 * %[1]s", d, p)
	case c.Type == schema.Double:
		return fmt.Sprintf("abs(%s - %s) > 0.0101", d, p)
	case c.Type == schema.DoubleMap:
		return fmt.Sprintf("list_max([abs(coalesce(%s[k], 0) - coalesce(%s[k], 0)) FOR k IN map_keys(%[1]s) || map_keys(%[2]s)]) > 0.0101", d, p)
	}
	return d + " <> " + p
}

// withoutPages returns a folder with links to all that dir has but RESULTS.
func withoutPages(t *testing.T, dir string) string {
	t.Helper()
	bare := t.TempDir()
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if e.Name() != "RESULTS" && err == nil {
			err = os.Symlink(filepath.Join(dir, e.Name()), filepath.Join(bare, e.Name()))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return bare
}
