package queries_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

func TestLoadBalanceGivesNoSecondsWhereTheProfileHasNone(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"r": repeats(10)})
	times := func() []string { return strings.Split(db.canned("load-balance")[0], "|")[4:7] }
	if got := times(); slices.Contains(got, "NULL") {
		t.Errorf("with seconds, the useful, MPI and OpenMP times are %q", got)
	}
	db.rows("UPDATE thread_categories SET time_s = NULL")
	if got := times(); !slices.Equal(got, []string{"NULL", "NULL", "NULL"}) {
		t.Errorf("without seconds, the useful, MPI and OpenMP times are %q", got)
	}
}

func TestLoadBalanceKeepsEveryThreadOfUnequalTeams(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"r": repeats(10)})
	db.rows(`UPDATE runs SET processes = 2, threads = 3, workers = 4;
		DELETE FROM thread_categories;
		INSERT INTO thread_categories BY NAME
		SELECT app, report, run, 'Exe' AS category, 'program' AS role, 100 AS coverage_pct, t.*
		FROM runs, (VALUES (0, 0, 8), (0, 1, 6), (0, 2, 4), (1, 0, 2)) t(process, thread, time_s)`)
	if useful := strings.Split(db.canned("load-balance")[0], "|")[4]; !valuesAgree(useful, "5") {
		t.Errorf("the mean of 8, 6, 4 and 2 s is given as %s", useful)
	}
}
