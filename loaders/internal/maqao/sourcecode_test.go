package maqao_test

import (
	"testing"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/maqao"
)

func TestASearchPassesOverSourceCodeThatQuotesATable(t *testing.T) {
	text := []byte("Name,Module,Coverage (%),Max Time Over Threads (s)\nmain,app,100,2\n")
	for _, c := range []struct {
		name          string
		given, claims bool
	}{
		{"table.txt", false, true},
		{"table_test.go", false, false},
		{"solver.F90", false, false},
		{"plot.py", true, true},
	} {
		candidate := format.Candidate{Segments: []string{c.name}, Given: c.given, Head: text}
		candidate.Start = func(int) []byte { return text }
		if _, claims := (maqao.Format{}).Claim(candidate); claims != c.claims {
			t.Errorf("%s: claimed is %t, want %t", c.name, claims, c.claims)
		}
	}
}
