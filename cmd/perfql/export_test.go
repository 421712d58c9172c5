package main

import (
	"strings"
	"testing"
)

// asFirstRelease takes the hashes out of the manifest in ex.
const asFirstRelease = `sed 's/,"xxh3":{[^}]*}//' ex/_perfql.json > m; cat m > ex/_perfql.json; sleep 0.02; `

const (
	exportCSV = `perfql export ex a="$COMD" -f csv; `
	editRuns  = `sed 's/,a,/,b,/' ex/runs.csv > edited; cat edited > ex/runs.csv`
)

func TestExportKeepsOtherFiles(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]string{
		"a user's file":          `mkdir ex; echo miles > ex/runs.csv`,
		"beside an export":       `perfql export ex a="$COMD"; echo miles > ex/runs.csv`,
		"beside an old export":   `perfql export ex a="$COMD"; ` + asFirstRelease + `echo miles > ex/runs.csv`,
		"edited":                 exportCSV + editRuns,
		"edited in an old one":   exportCSV + asFirstRelease + editRuns,
		"edited, then passed by": exportCSV + editRuns + `; perfql export ex a="$COMD"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			inFolder(t, dir, setup)
			const state = "ls -a ex; cksum ex/*"
			before := inFolder(t, dir, state)
			out := inFolder(t, dir, `! perfql export ex c="$COMD" -f csv`)
			if !strings.Contains(out, "runs.csv is not from an export") || inFolder(t, dir, state) != before {
				t.Errorf("the folder has changed, or the wrong file is named: %s", out)
			}
		})
	}
}

func TestExportAgain(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]string{
		"the same format":   exportCSV,
		"there and back":    exportCSV + `perfql export ex b="$COMD"`,
		"an old one":        exportCSV + asFirstRelease + `perfql query "FROM runs" ex`,
		"a copy of old one": exportCSV + asFirstRelease + `mv ex old; mkdir ex; cp old/_* ex; sleep 0.02; cp old/*.csv ex`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			inFolder(t, dir, setup)
			out := inFolder(t, dir, `perfql export ex c="$COMD" -f csv; mkdir tables; cp ex/*.csv tables
				for path in ex tables; do perfql query "SELECT report FROM reports" $path -f csv --no-header; done`)
			if out != "c\nc\n" {
				t.Errorf("got %q", out)
			}
		})
	}
}

func TestMixOfExportsIsRefused(t *testing.T) {
	t.Parallel()
	out := inFolder(t, t.TempDir(), `perfql export ex a="$COMD"; perfql export other b="$COMD"
		cp other/runs.parquet ex; ! perfql query "FROM runs" ex`)
	if !strings.Contains(out, "runs.parquet: it was changed, or is from another export") {
		t.Errorf("got %s", out)
	}
}
