package main

import (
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
