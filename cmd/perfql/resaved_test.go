package main

import (
	"strings"
	"testing"
)

func TestExportSavedBySpreadsheet(t *testing.T) {
	t.Parallel()
	const dates = `sed -E 's,([0-9]{4})-([0-9]{2})-([0-9]{2}) ,\2/\3/\1 ,g' ex/reports.csv >new; `
	for name, change := range map[string]string{
		"semicolons":             `tr , ';' <ex/reports.csv >new; `,
		"byte-order mark":        `printf '\357\273\277' | cat - ex/reports.csv >new; rm ex/_perfql.json; `,
		"dates":                  dates,
		"dates, and no manifest": dates + `rm ex/_perfql.json; `,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := inFolder(t, t.TempDir(), exportCSV+change+`mv new ex/reports.csv; ! perfql query "FROM runs" ex`)
			if !strings.Contains(out, "reports.csv: ") || !strings.Contains(out, "a spreadsheet rounds numbers") {
				t.Errorf("got %s", out)
			}
		})
	}
}
