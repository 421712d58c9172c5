package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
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
	// These two are what MAQAO's advice in cqa/binary_1552_text.lua and its page say.
	db.want(`SELECT speedup_fully_vectorized FROM loops
		WHERE report IN ('bare:2.10/amg-mpi', 'pages:2.10/amg-mpi') AND loop_id = 1552 ORDER BY report`, "4.89", "5.14")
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
			differs = unexcused(db, table, c.Name, pairs, differs)
			rows := db.rows(fmt.Sprintf(`SELECT left(concat_ws(' ', d.side, name, run_index%s), 110), left(d."%s"::VARCHAR, 90), left(p."%[2]s"::VARCHAR, 90) FROM %s WHERE %s ORDER BY ALL`, key, c.Name, pairs, differs))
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

// unexcused returns the condition under which a column differs, or is NULL on one
// side only, for no known reason. It fails the test if an excuse is not needed.
func unexcused(db database, table, column, pairs, differs string) string {
	db.t.Helper()
	conditions := map[fault]string{
		otherValue:     differs,
		notInDirectory: fmt.Sprintf(`d."%s" IS NULL AND p."%[1]s" IS NOT NULL`, column),
		notOnPages:     fmt.Sprintf(`d."%s" IS NOT NULL AND p."%[1]s" IS NULL`, column),
	}
	left := fmt.Sprintf("((%s) OR (%s) OR (%s))", differs, conditions[notInDirectory], conditions[notOnPages])
	for _, e := range excuses {
		if !slices.Contains(strings.Fields(e.columns), table+"."+column) {
			continue
		}
		excused := fmt.Sprintf("coalesce((%s) AND (%s), false)", conditions[e.fault], e.where)
		if db.rows("SELECT count(*) FROM " + pairs + " WHERE " + excused)[0] == "0" {
			db.t.Errorf("%s.%s no longer needs the excuse that %s", table, column, e.reason)
		}
		left += " AND NOT " + excused
	}
	return left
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
