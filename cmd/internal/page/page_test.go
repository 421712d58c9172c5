package page_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

// wantStable checks that the page depends neither on the number of threads nor on the order of stored rows.
func wantStable(t *testing.T, setUp string, paths ...string) {
	t.Helper()
	ctx := t.Context()
	db, err := engine.Open(ctx, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Load(ctx, engine.LoadOptions{}, paths...); err != nil {
		t.Fatal(err)
	}
	build := func(before string) string {
		if _, err := db.Strings(ctx, before+"; SELECT 1"); err != nil {
			t.Fatal(err)
		}
		html, err := page.Findings(ctx, db, page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return string(html)
	}
	first := build(setUp + "SET threads = 1")
	for _, threads := range []int{2, 7} {
		shuffle := fmt.Sprint("SET threads = ", threads)
		for _, table := range schema.Tables {
			shuffle += fmt.Sprintf("; CREATE OR REPLACE TABLE %s AS FROM %[1]s ORDER BY hash(rowid + %d)", table.Name, threads)
		}
		if diff := cmp.Diff(first, build(shuffle)); diff != "" {
			t.Errorf("the page changes with %d threads:\n%.2000s", threads, diff)
		}
	}
}

func TestStableWithTies(t *testing.T) {
	const ties = "UPDATE functions SET max_thread_s = 7.7; UPDATE loops SET max_thread_s = 1.3, tree_path = NULL; UPDATE regions SET sync_s = 0.1;"
	wantStable(t, ties, fixture.Tables(),
		"a="+fixture.Write(t, madeup.Solver().Directory()), "b="+fixture.Write(t, madeup.Solver().Directory()),
		"c="+fixture.Write(t, madeup.Random(1, 2, 40, 2).Directory()))
}

func TestStableOnRealReports(t *testing.T) { wantStable(t, "", fixture.Real(t, "")) }
