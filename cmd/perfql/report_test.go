package main

import (
	"os"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

func TestPageMasksStoredLabels(t *testing.T) {
	t.Parallel()
	db, file := t.TempDir()+"/db", t.TempDir()+"/page.html"
	perfql(t, "load", fixture.Write(t, madeup.Solver().Directory()), "--db", db)
	var asAnEarlierReleaseStoredIt string
	for _, table := range schema.Tables[1:] {
		asAnEarlierReleaseStoredIt += "UPDATE " + table.Name + " SET run = 'solve --token hunter' || run;"
	}
	perfql(t, "query", asAnEarlierReleaseStoredIt, "--db", db, "--write")
	perfql(t, "report", "--db", db, "-o", file)
	page := fixture.Read(t, file)
	if strings.Contains(page, "hunter") || !strings.Contains(page, "solve --token") || !strings.Contains(page, "compute.c:20-30") {
		t.Errorf("the page shows a secret, or has lost a run:\n%.3000s", page)
	}
}

func TestPageGoesToStandardOutputAndNamesWhatFailed(t *testing.T) {
	t.Parallel()
	good := fixture.Write(t, madeup.Solver().Directory())
	bad := fixture.File(t, "broken.md", "Name|Module|Coverage run_0 (%)\n---|---|---\nf|m|many\n")
	report := command(t, "report", good, bad, "-o", "-")
	report.Dir = t.TempDir()
	page, err := report.Output()
	if report.ProcessState.ExitCode() != 1 || !strings.Contains(string(page), "broken.md:3") {
		t.Errorf("got %v and %.300s", err, page)
	}
	if files, _ := os.ReadDir(report.Dir); len(files) > 0 {
		t.Errorf("there is a file %s", files[0].Name())
	}
}
