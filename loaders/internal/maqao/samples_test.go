package maqao_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/schema"
)

// The expected figures in this file are sums over the cells of the five sample tables.

func sample(t testing.TB, name string) loaded {
	t.Helper()
	return load(t, fixture.Tables(name))
}

func TestSampleRegions(t *testing.T) {
	for _, c := range []struct {
		name                  string
		regions               int
		time, sync, instances string
	}{
		{"gromacs", 46, "~48.9729", "~8.5401", "187619"},
		{"openradioss", 28, "~1531.0944", "~199.9842", "4160002"},
		{"picongpu", 56, "~423.1184", "~70.0453", "503665"},
	} {
		report := sample(t, c.name)
		report.wantSum("regions: time_s", c.regions, c.time)
		report.wantSum("regions: sync_s", c.regions, c.sync)
		report.wantSum("regions: instances", c.regions, c.instances)
	}
	// The label says 12 threads, but is free text.
	sample(t, "openradioss").want("runs: threads", "4")
}

func TestSampleFunctionsAndLoops(t *testing.T) {
	comd := sample(t, "comd")
	comd.wantSum("functions: coverage_pct", 31, "99.98")
	comd.wantSum("loops: coverage_pct", 23, "69.85")

	scaling := sample(t, "md-scaling")
	scaling.want("runs: run_index | workers", "0|2", "1|4", "2|8", "3|16", "4|32", "5|64", "6|96")
	scaling.wantSum("loops where run_index=0: coverage_pct", 18, "98.82")
	scaling.wantSum("loops where run_index=6: coverage_pct", 18, "82.94")
}

func TestSampleWallTimes(t *testing.T) {
	for _, c := range []struct {
		name      string
		run       int
		low, high float64
	}{
		{"gromacs", 0, 54.1, 54.4},
		{"openradioss", 0, 1760, 1800},
		{"picongpu", 0, 471, 473},
		{"comd", 0, 10.05, 10.15},
		{"md-scaling", 0, 436.3, 436.7},
		{"md-scaling", 6, 12.75, 12.85},
	} {
		run := sample(t, c.name).Runs[c.run]
		if !run.WallEstimated || run.Wall.V < c.low || run.Wall.V > c.high {
			t.Errorf("%s: got %v s (estimated: %t), want an estimate from %v to %v",
				c.name, run.Wall.V, run.WallEstimated, c.low, c.high)
		}
	}
}

func TestCutMangledName(t *testing.T) {
	var names []string
	for _, region := range sample(t, "picongpu").Runs[0].Regions {
		if strings.HasPrefix(region.Symbol, "_ZNK8picongpu13currentSolver7Deposit") {
			names = append(names, region.ShortName)
		}
	}
	if !slices.Equal(slices.Compact(names), []string{"picongpu::currentSolver::Deposit"}) {
		t.Errorf("got the names %q", names)
	}
}

func TestNesting(t *testing.T) {
	report := sample(t, "comd")
	for id, place := range map[string]string{"83": "NULL|1", "84": "NULL|1", "85": "83|2", "86": "85|3", "87": "86|4"} {
		report.want("loops where loop_id="+id+": parent_loop_id | depth", place)
	}
	report.want("loops where loop_id=83: coverage_pct | inclusive_pct", "0.02 | 60.87")
	report.want("loops where parent_loop_id=77: loop_id", "78", "79")
	report.want("loops where parent_loop_id=99 loop_id=98: loop_id")
	report.want("loops where parent_loop_id=99 loop_id=80: loop_id")
}

func TestShiftedEfficiencies(t *testing.T) {
	report := sample(t, "md-scaling")
	report.want("loops where loop_id=22 run_index=6: reported_efficiency | reported_potential_pct", "0.57 | 4.99")
	for id, want := range map[int64][]int64{11: {32}, 13: {64}, 34: {32, 64, 96}, 36: {64, 96}} {
		hasEfficiency := func(l schema.Loop) bool { return l.LoopID.V == id && l.Efficiency.Valid }
		var workers []int64
		for _, run := range report.Runs {
			if slices.ContainsFunc(run.Loops, hasEfficiency) {
				workers = append(workers, run.Workers.V)
			}
		}
		if !slices.Equal(workers, want) {
			t.Errorf("loop %d has an efficiency on %v workers, want %v", id, workers, want)
		}
	}
	if len(report.selectRows(parseHeader("notices where message=*shift: message"))) == 0 {
		t.Error("no notice tells of the shift")
	}
}
