package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

func TestErrorsSayWhatToDo(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "db")
	perfql(t, "load", fixture.Tables("comd"), "--db", db)
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"query", "DELETE FROM runs", "--db", db}, statusError, "give --write"},
		{[]string{"query", "SELECT 1", "--db", db + "2"}, statusError, "; `perfql load PATH --db FILE` makes one"},
		{[]string{"diff", "old", "new"}, statusError, "; for a stored report, give --db"},
		{[]string{"run", "hotspots"}, 0, "no report is loaded; give a PATH or --db"},
		{[]string{"query", "SELECT 1", "-f", "cvs"}, statusUsage, "the formats are table, csv"},
		{[]string{"query", "SELECT 1", "-o", db + ".odd"}, statusUsage, "give one with -f"},
		{[]string{"diff", "a", "b", "--fail-above", "much"}, statusUsage, "takes a percentage"},
		{[]string{"check"}, statusUsage, "give a PATH or --db"},
		{[]string{"hotspots"}, statusUsage, "`perfql run hotspots`"},
		{[]string{"remove"}, statusUsage, "usage: perfql remove REPORT"},
	} {
		got := inProcess(t, "", c.args...)
		if got.status != c.status || !strings.Contains(got.stderr, c.want) || got.stdout != "" {
			t.Errorf("%q: got %+v, want status %d and %q", c.args, got, c.status, c.want)
		}
	}
}

func TestHelpAndCompletion(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"table (the default), csv, tsv,": {"query", "--help"},
		"\nparquet\n":                    {"__complete", "query", "-f", ""},
		"\nhotspots\n":                   {"__complete", "run", ""},
		"fork_us=":                       {"__complete", "run", "tiny-regions", "-p", ""},
		`.B \&\-\-fail\-above`:           {"man"},
	} {
		if got := perfql(t, args...); !strings.Contains(got, want) {
			t.Errorf("%q: no %q in\n%s", args, want, got)
		}
	}
}
