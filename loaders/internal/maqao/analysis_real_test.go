package maqao_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
)

func TestRealStaticFigures(t *testing.T) {
	load(t, fixture.Real(t, "2026.0/cp2k-html/master")).want(
		"loops where loop_id=58097: cycles | limited_by | flops | bytes_loaded | bytes_stored | paths",
		"52 | ports | 113 | 620 | 232 | 60")
	load(t, fixture.Real(t, "2026.0/mg/omp-aocc")).want(
		"loops where loop_id=37: cycles | limited_by | flops | bytes_loaded | bytes_stored",
		"12 | ports | 96 | 1024 | 256")
	load(t, fixture.Real(t, "2.10/amg-mpi")).want(
		"loops where loop_id=1472: cycles | limited_by", "3 | dependency", "",
		"loops where loop_id=1764: cycles | limited_by", "14 | divider", "",
		"loops where loop_id=1552: speedup_fully_vectorized", "~4.89")
	load(t, fixture.Real(t, "2.16/nbody/opt2-gcc")).want(
		"loops where loop_id=4: cycles | limited_by | calls", "9 | front end, divider | 1")
}

func staticAdvice(run *schema.Run, l schema.Loop) []schema.Advice {
	return slices.DeleteFunc(slices.Clone(run.Advice), func(a schema.Advice) bool {
		return a.Source != schema.StaticAdvice || a.Module != l.Module || a.LoopID != l.LoopID
	})
}

// A page has two decimals, and the operations are a sum of several such figures.
var asOnPage = cmp.Comparer(func(a, b schema.Float) bool { return a.Valid == b.Valid && math.Abs(a.V-b.V) < 0.02 })

func TestRealStaticAnalysisAgreesWithPages(t *testing.T) {
	for _, name := range []string{
		"2.15/nbody-omp-scaling", "2.20/init-aarch64", "2026.0/mg/omp-g++", // These have the pages of their loops.
		"2.13/baseline", "2.15/bt-mz-mpi-scaling", "2.16/nbody/opt2-gcc",
		"2.20/titanic/python3.9", "2026.0/mg/omp-aocc",
	} {
		t.Run(name, func(t *testing.T) {
			root := fixture.Real(t, name)
			folders, _ := filepath.Glob(filepath.Join(root, "RESULTS", "*_html"))
			_, err := os.Stat(filepath.Join(folders[0], "loops"))
			hasLoopPages := err == nil
			pages := load(t, folders[0])
			compared := 0
			for i, run := range load(t, root).Runs {
				compared += compareAnalysis(t, run, pages.Runs[i], hasLoopPages)
			}
			if compared == 0 {
				t.Error("no loop has cycles on the pages")
			}
		})
	}
}

// compareAnalysis returns how many loops it compared.
func compareAnalysis(t *testing.T, directory, pages *schema.Run, hasLoopPages bool) int {
	t.Helper()
	compared := 0
	for _, want := range directory.Loops {
		at := slices.IndexFunc(pages.Loops, func(l schema.Loop) bool {
			return l.Module == want.Module && l.LoopID == want.LoopID
		})
		if at < 0 || want.Coverage.V == 0 || !hasLoopPages && !pages.Loops[at].Cycles.Valid {
			continue
		}
		compared++
		got := pages.Loops[at]
		if !hasLoopPages {
			want.Analysis = schema.Analysis{Cycles: want.Cycles, Paths: want.Paths}
			if want.Paths.V == 1 {
				want.Paths = schema.Int{} // The table of all loops does not tell one path from an unknown number.
			}
		} else if diff := cmp.Diff(staticAdvice(directory, want), staticAdvice(pages, got)); diff != "" {
			t.Errorf("advice of loop %d (-directory +pages):\n%s", want.LoopID.V, diff)
		}
		if diff := cmp.Diff(want.Analysis, got.Analysis, asOnPage); diff != "" {
			t.Errorf("loop %d (-directory +pages):\n%s", want.LoopID.V, diff)
		}
	}
	return compared
}

func TestRealStaticAdviceIsPlainProblems(t *testing.T) {
	unwanted := []string{"<<", "</", "<li", "&gt;", "►", "/home/", "Found no", "is fully vectorized", "intensity"}
	names := []string{"2.10/amg-mpi", "2.13/s13-html", "2026.0/mg/mpi-gfortran", "2026.0/cp2k-html/master"}
	for _, name := range names {
		count := 0
		for _, a := range load(t, fixture.Real(t, name)).Runs[0].Advice {
			if a.Source != schema.StaticAdvice {
				continue
			}
			count++
			has := func(part string) bool { return strings.Contains(a.Title+a.Text+a.Remedy, part) }
			if slices.ContainsFunc(unwanted, has) || a.Function == "" || a.Module == "binary" {
				t.Errorf("%s: %+v", name, a)
			}
		}
		if count == 0 {
			t.Errorf("%s has no static advice", name)
		}
	}
}
