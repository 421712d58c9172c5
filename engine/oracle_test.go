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

// oracleKeys has the columns that, with the report and the run's position, identify a row of each table.
var oracleKeys = map[string][]string{
	"runs":              nil,
	"functions":         {"module", "function", "namesake"},
	"loops":             {"module", "loop_id"},
	"categories":        {"category"},
	"run_metrics":       {"metric"},
	"thread_categories": {"host", "process", "thread", "category"},
}

// TestPagesAgreeWithDirectories compares two things that MAQAO wrote separately.
// The directories are also read without their pages, so that no figure is
// compared with itself.
func TestPagesAgreeWithDirectories(t *testing.T) {
	db := loaded(t, threeSides(t)...)
	// These two are what MAQAO's advice in cqa/binary_1552_text.lua and its page say.
	db.want(`SELECT speedup_fully_vectorized FROM loops
		WHERE report IN ('bare:2.10/amg-mpi', 'pages:2.10/amg-mpi') AND loop_id = 1552 ORDER BY report`, "4.89", "5.14")
	for table, own := range oracleKeys {
		key := append([]string{"name", "run_index"}, own...)
		createSides(db, table)
		compareColumns(db, table, key)
		if table == "functions" || table == "loops" {
			wantHotCodeOnBothSides(db, key)
		}
	}
}

// threeSides returns the arguments that load each real directory with pages
// three times, as whole:NAME, pages:NAME and bare:NAME.
func threeSides(t *testing.T) []string {
	t.Helper()
	root := fixture.Real(t, "")
	var args []string
	for _, pattern := range []string{"*/*", "*/*/*"} {
		trees, _ := filepath.Glob(filepath.Join(root, pattern, "RESULTS/*/fcts_and_loops.html"))
		for _, tree := range trees {
			dir := filepath.Join(tree, "../../..")
			name := strings.TrimPrefix(dir, root+"/")
			args = append(args,
				"whole:"+name+"="+dir,
				"pages:"+name+"="+filepath.Dir(tree),
				"bare:"+name+"="+withoutPages(t, dir))
		}
	}
	if len(args) != 3*19 {
		t.Fatalf("found %d directories with pages, want 19", len(args)/3)
	}
	return args
}

// createSides copies a table to the table sides, with each report's name split into side and name.
func createSides(db database, table string) {
	db.t.Helper()
	source := table
	if table != "runs" {
		source = "(FROM " + table + " JOIN (SELECT report, run, run_index FROM runs) USING (report, run))"
	}
	if table == "functions" {
		source = `(SELECT *, row_number() OVER (PARTITION BY report, run, module, function ORDER BY coverage_pct DESC)
			AS namesake FROM ` + source + ")"
	}
	db.rows(`CREATE OR REPLACE TEMP TABLE sides AS
		SELECT split_part(report, ':', 1) AS side, split_part(report, ':', 2) AS name, * FROM ` + source)
}

// compareColumns fails for each column in which a directory, d, differs from its pages, p, without an excuse.
func compareColumns(db database, table string, key []string) {
	db.t.Helper()
	keyList := strings.Join(key, ", ")
	pairs := "(FROM sides WHERE side <> 'pages') d JOIN (FROM sides WHERE side = 'pages') p USING (" + keyList + ")"
	db.want("SELECT count(DISTINCT name) >= 18 FROM "+pairs, "true")
	for _, c := range schema.Lookup(table).Fields {
		differs := difference(table, c)
		if differs == "" || slices.Contains(key, c.Name) {
			continue
		}
		rows := db.rows(fmt.Sprintf(`SELECT left(concat_ws(' ', d.side, %s), 110),
			left(d."%s"::VARCHAR, 90), left(p."%[2]s"::VARCHAR, 90) FROM %s WHERE %s ORDER BY ALL`,
			keyList, c.Name, pairs, unexcused(db, table, c.Name, pairs, differs)))
		if len(rows) > 0 {
			examples := strings.Join(rows[:min(len(rows), 6)], "\n")
			db.t.Errorf("%s.%s differs in %d rows, such as:\n%s", table, c.Name, len(rows), examples)
		}
	}
}

// wantHotCodeOnBothSides checks that neither a directory nor its pages lack code that matters.
func wantHotCodeOnBothSides(db database, key []string) {
	db.t.Helper()
	db.want(fmt.Sprintf(`SELECT side, %s FROM sides a WHERE coverage_pct > 0.05 AND side <> 'bare'
		AND (SELECT count(*) FROM sides b WHERE b.side <> 'bare' AND (b.%s) = (a.%s)) <> 2`,
		strings.Join(key, ", "), strings.Join(key, ", b."), strings.Join(key, ", a.")))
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
func difference(table string, c schema.Column) string {
	d, p := `d."`+c.Name+`"`, `p."`+c.Name+`"`
	switch {
	case strings.HasPrefix(c.Name, "origin_") || c.Name == "extra" || c.Name == "tree_path" || c.Name == "run_index":
		return ""
	case c.Name == "value": // pages give some metrics to three digits
		return fmt.Sprintf("abs(%s - %s) > 0.0051 + 0.005 * %[1]s", d, p)
	case c.Name == "max_thread_pct": // where no page prints it, a ratio of rounded times
		return fmt.Sprintf("abs(%s - %s) > 0.0101 + 0.011 * %[1]s / d.max_thread_s", d, p)
	case c.Name == "cost" && table == "functions": // a rounded mean, times the threads
		const threads = "greatest(d.active_threads, p.active_threads, 1)"
		return fmt.Sprintf("abs(%s - %s) > 0.0101 * %s + 0.002 * %[1]s", d, p, threads)
	case c.Name == "thread_sum_s" || c.Name == "cost": // a sum of rounded times
		return fmt.Sprintf("abs(%s - %s) > 0.0101 + 0.002 * %[1]s", d, p)
	case c.Type == schema.Double:
		return fmt.Sprintf("abs(%s - %s) > 0.0101", d, p)
	case c.Type == schema.DoubleMap:
		return fmt.Sprintf(`list_max([abs(coalesce(%s[k], 0) - coalesce(%s[k], 0))
			FOR k IN map_keys(%[1]s) || map_keys(%[2]s)]) > 0.0101`, d, p)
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
