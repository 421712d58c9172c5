package main

import (
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

func TestDiffLeadsWithTheLoopOfZran3(t *testing.T) {
	t.Parallel()
	old := fixture.Real(t, "2026.0/mg/omp-g++")
	next := fixture.Real(t, "2026.0/mg/omp-aocc")
	for _, format := range []string{"table", "markdown"} {
		lines := strings.Split(perfql(t, "diff", old, next, "-f", format), "\n")
		top := strings.Join(lines[:min(len(lines), 15)], "\n")
		for _, want := range []string{"Slower", "+40.6%", "zran3", "loop 23", "+5.00 s", "mg3P with rprj3 inlined"} {
			if !strings.Contains(top, want) {
				t.Errorf("no %q in\n%s", want, top)
			}
		}
	}
}
