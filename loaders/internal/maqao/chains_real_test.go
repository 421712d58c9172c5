package maqao_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
)

func functionCalled(t *testing.T, run *schema.Run, name string) schema.Function {
	t.Helper()
	at := slices.IndexFunc(run.Functions, func(f schema.Function) bool { return f.Function == name })
	if at < 0 {
		t.Fatalf("there is no function %s", name)
	}
	return run.Functions[at]
}

// shareCalledFrom returns the percentage of a function's own time for which its nearest caller is at a line.
func shareCalledFrom(t *testing.T, run *schema.Run, function, file string, line int64) float64 {
	t.Helper()
	sum := 0.0
	for _, p := range run.CallPaths {
		if !p.CallersKnown || p.Stack[len(p.Stack)-1] != function {
			continue
		}
		site := framesByNumber(run)[p.Frames[len(p.Frames)-2]]
		if site.File == file && site.Line.V == line {
			sum += p.Coverage.V
		}
	}
	return 100 * sum / functionCalled(t, run, function).Coverage.V
}

func framesByNumber(run *schema.Run) map[int64]schema.CallFrame {
	frames := map[int64]schema.CallFrame{}
	for _, frame := range run.CallFrames {
		frames[frame.Frame.V] = frame
	}
	return frames
}

func TestRealCallChains(t *testing.T) {
	firstRun := func(name string) *schema.Run { return load(t, fixture.Real(t, name)).Runs[0] }
	want := func(what string, got float64, want string) {
		t.Helper()
		if !agree(fmt.Sprint(got), want) {
			t.Errorf("%s is %v, want %s", what, got, want)
		}
	}
	chebyshev := firstRun("2026.0/cp2k-html/chebyshev")
	for line, share := range map[int64]string{499: "~33.92", 500: "~33.41", 451: "~16.21", 452: "~15.99"} {
		got := shareCalledFrom(t, chebyshev, "__kmpc_atomic_float8_add", "nnp_acsf.F", line)
		want(fmt.Sprint("the atomics' share from line ", line), got, share)
	}

	master := firstRun("2026.0/cp2k-html/master")
	want("exp's share from line 691", shareCalledFrom(t, master, "__libm_exp_l9", "nnp_acsf.F", 691), "~98.46")
	want("nnp_calc_acsf with callees", functionCalled(t, master, "nnp_calc_acsf").WithCallees.V, "~57.80")
	want("what master's paths explain", master.CallPathsPct.V, "~98.3")
	if got := functionCalled(t, master, "nnp_calc_ang").File; got != "nnp_acsf.F" {
		t.Errorf("nnp_calc_ang is in %q", got)
	}

	mpi := firstRun("2026.0/mg/mpi-gfortran")
	want("what mpi-gfortran's paths explain", mpi.CallPathsPct.V, "~86.8")
	want("comm3 with callees", functionCalled(t, mpi, "comm3").WithCallees.V, "~16.81")
	want("comm3 itself", functionCalled(t, mpi, "comm3").Coverage.V, "0")
	want("MPI_SEND with callees", functionCalled(t, mpi, "MPI_SEND").WithCallees.V, "~14.33")
	want("main with callees", functionCalled(t, mpi, "main").WithCallees.V, "~64.05")

	want("what omp-g++'s paths explain", firstRun("2026.0/mg/omp-g++").CallPathsPct.V, "~8.9")
	if got := firstRun("2.15/bt-mz-mpi-scaling").CallPathsPct; got != schema.Of(0.0) {
		t.Errorf("the empty chains of bt-mz explain %v, want 0", got)
	}
}

// pathShares returns the share of each path with known callers, by a text with all that identifies it.
func pathShares(run *schema.Run, withLoops bool) map[string]float64 {
	frames := framesByNumber(run)
	shares := map[string]float64{}
	for _, p := range run.CallPaths {
		var text strings.Builder
		for _, number := range p.Frames {
			f := frames[number]
			name := strings.ToLower(strings.ReplaceAll(f.Function, "_", " ")) // Unnamed code has two spellings.
			fmt.Fprintf(&text, "%s!%s@%s:%d > ", f.Module, name, f.File, f.Line.V)
		}
		if withLoops && p.LoopID.Valid {
			fmt.Fprint(&text, "loop ", p.LoopID.V)
		}
		if p.CallersKnown {
			shares[text.String()] += p.Coverage.V
		}
	}
	return shares
}

// MAQAO writes the binary files and the modals separately, so each checks the reading of the other.
func TestRealChainsAgreeWithPages(t *testing.T) {
	for name, hasLoopModals := range map[string]bool{
		"2.15/nbody-omp-scaling": true,
		"2.20/init-aarch64":      false,
		"2026.0/mg/omp-g++":      false,
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Real(t, name)
			pages, _ := filepath.Glob(filepath.Join(dir, "RESULTS", "*_html"))
			want := pathShares(load(t, dir).Runs[0], hasLoopModals)
			if len(want) == 0 || len(pages) != 1 {
				t.Fatalf("there are %d paths and %d folders of pages", len(want), len(pages))
			}
			for side, place := range map[string]string{"pages": pages[0], "fallback": withoutChainFiles(t, dir)} {
				got := pathShares(load(t, place).Runs[0], hasLoopModals)
				for _, shares := range []map[string]float64{want, got} {
					for path := range shares {
						if math.Abs(got[path]-want[path]) > 0.0101 {
							t.Errorf("%s: %s has %v, and in the directory %v", side, path, got[path], want[path])
						}
					}
				}
				for path := range got {
					if want[path] == 0 && !hasLoopModals {
						t.Errorf("%s: the directory lacks %s", side, path)
					}
				}
			}
		})
	}
}

// withoutChainFiles returns a copy of an experiment that has its chains only on its pages.
func withoutChainFiles(t *testing.T, dir string) string {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	folders, _ := filepath.Glob(filepath.Join(copied, "shared", "*", "callchains"))
	for _, folder := range folders {
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
	}
	return copied
}

func TestRealPathsPartitionTheRun(t *testing.T) {
	for _, name := range []string{
		"2.10/amg-mpi", "2.15/nbody-omp-scaling", "2.20/titanic/python3.12", "2026.0/mg/mpi-scaling",
	} {
		for _, run := range load(t, fixture.Real(t, name)).Runs {
			difference := 0.0
			for _, p := range run.CallPaths {
				difference += p.Coverage.V
			}
			for _, f := range run.Functions {
				difference -= f.Coverage.V
			}
			if math.Abs(difference) > 1e-3 {
				t.Errorf("in %s of %s, the paths have %v more than the functions", run.Label, name, difference)
			}
		}
	}
}
