package engine_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// wantStable checks that no canned query and no diff depends on the number of threads or the order of stored rows.
func wantStable(db database, diffs ...[2]string) {
	answers := func() map[string][]string {
		all := map[string][]string{}
		for _, name := range queries.CannedNames() {
			arguments := "()"
			if queries.Canned(name).Versions != queries.AllVersions {
				arguments = "(versions := 'all')"
			}
			all[name] = db.rows("FROM " + queries.MacroName(name) + arguments)
		}
		for _, sides := range diffs {
			name := fmt.Sprint("diff ", sides)
			for _, change := range db.diff(sides[0], sides[1]).Changes {
				all[name] = append(all[name], fmt.Sprint(change))
			}
		}
		return all
	}
	db.rows("SET threads = 1")
	first := answers()
	for _, threads := range []int{2, 7} {
		db.rows(fmt.Sprint("SET threads = ", threads))
		for _, table := range schema.Tables {
			db.rows(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS FROM %[1]s ORDER BY hash(rowid + %d)", table.Name, threads))
		}
		for name, rows := range answers() {
			if diff := cmp.Diff(first[name], rows); diff != "" {
				db.t.Errorf("%s changes with %d threads:\n%.1500s", name, threads, diff)
			}
		}
	}
}

func TestAnswersAreStableWithTies(t *testing.T) {
	db := everything(t)
	db.store("tied", madeup.Random(1, 2, 40, 2), madeup.Random(4, 2, 40, 2))
	// A few values, none of them exact in binary, give many ties and sums that depend on their order.
	for _, table := range schema.Tables {
		for _, c := range table.Columns() {
			if c.Type == "DOUBLE" && table.Name != "runs" {
				db.rows(fmt.Sprintf("UPDATE %s SET %s = [0.1, 1.3, 7.7][(hash(%[2]s) %% 3)::INT + 1] WHERE %[2]s > 0", table.Name, c.Name))
			}
		}
	}
	db.rows("UPDATE functions SET origin_line = NULL; UPDATE loops SET tree_path = NULL WHERE loop_id % 2 = 0")
	db.copyReport("n", "n@2")
	db.copyReport("tied", "twin")
	wantStable(db, [2]string{"tied@1", "tied@2"}, [2]string{"n@1", "n@2"})
}

func TestAnswersAreStableOnRealReports(t *testing.T) {
	wantStable(loaded(t, fixture.Real(t, "")),
		[2]string{"2026.0/mg/stability-g++", "2026.0/mg/stability-aocc"},
		[2]string{"2026.0/cp2k-html/master", "2026.0/cp2k-html/chebyshev"})
}

func TestSumOfOddValues(t *testing.T) {
	db := open(t, engine.Options{})
	for terms, want := range map[string]string{
		"0.1, 0.2": "0.3", "1e-7, NULL": "1e-07", "-1.5, 0.25": "-1.25", "NULL": "NULL",
		"1e300, 0.5": "1e+300", "'inf'::DOUBLE, 1": "inf", "'nan'::DOUBLE, 1": "nan",
	} {
		got := db.rows("SELECT _sum(term) FROM unnest([" + terms + "]::DOUBLE[]) terms(term)")[0]
		if got != want {
			t.Errorf("%s add up to %s, want %s", terms, got, want)
		}
	}
}
