package queries_test

import (
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

// The expected rows follow from the table in the comment of madeup.Solver.
func TestQueriesOnSolver(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"solver": madeup.Solver()})
	db.want("SELECT run, workers, wall_s, hottest, hottest_pct, functions, loops FROM overview()", "t1|1|100|compute|70|3|2", "t4|4|50|compute|53|4|2")
	// By coverage, setup would have 20 of 136 thread-seconds.
	db.want("SELECT function, clock_s, wall_pct, coverage_pct, threads FROM hotspots() WHERE run = 't4'",
		"compute|26.5|53|66.18|4", "setup|20|40|14.71|1", "gomp_barrier_wait|8|16|11.76|3", "exp|2.5|5|7.35|4")
	db.want("SELECT loop_id, location, level, clock_s, wall_pct FROM hot_loops() WHERE run = 't4'", "2|compute.c:20-30|Innermost|24|48", "1|compute.c:10-40|Outermost|2|4")
	db.want("SELECT tree, inclusive_pct, coverage_pct FROM loop_tree() WHERE run = 't1'",
		"compute|68|NULL", "└─ loop 1 compute.c:10-40|68|8", "  └─ loop 2 compute.c:20-30|60|60")
	db.want("SELECT run, for_50, for_80, for_95 FROM concentration()", "t1|1|2|3", "t4|1|2|4")
	db.want("SELECT module, coverage_pct, clock_s, hottest FROM modules() WHERE run = 't1'", "solver|90|90|compute", "libm.so.6|10|10|NULL")
	db.want("SELECT category, coverage_pct, mean_s, max_thread_s FROM time_by_category() WHERE run = 't4'", "Exe|80.88|27.5|46.5", "OMP|11.76|4.00|8.00", "Math|7.35|2.50|2.50")
	db.want("SELECT function, issues FROM compiler_flags() WHERE run = 't1'",
		"compute|not vectorised: -fno-tree-vectorize", "setup|not vectorised: -fno-tree-vectorize")
	db.want("SELECT gain_s, speedup FROM vectorization() WHERE run = 't4'", "18|1.5625") // 50 / (50 - 24 * 3/4)
	db.want("SELECT loop_id, irregular_pct, regular, strided FROM memory_access() WHERE run = 't4'", "2|75|1|3")
	// The useful times are 49, 25, 25 and 21.
	db.want("SELECT useful_s, openmp_s, load_balance, communication, parallel_efficiency, estimated FROM load_balance() WHERE run = 't4' AND level = 'run'",
		"30.00|4.00|0.6122|0.98|0.60|true")
	db.want("SELECT useful_s FROM load_balance() WHERE level = 'thread'", "49.00", "25.00", "25.00", "21.00")
	// Of the 25 s lost, the mean thread is idle for 50 - 34, in OpenMP for 4, and has (120 - 100) / 4 more work.
	db.want("SELECT workers, speedup, efficiency, serial_fraction, lost_s, serial_s, openmp_s, mpi_s, more_work_s FROM scaling()",
		"1|1|1|NULL|0|0.00|0.00|0.00|0.00", "4|2|0.5|0.3333|25|15.00|4.00|0.00|5.00")
	db.want("SELECT speedup, efficiency FROM scaling(mode := 'weak') WHERE workers = 4", "8|2")
	db.want("SELECT function, lost_s, work_s, base_work_s, verdict FROM function_scaling() WHERE workers = 4",
		"setup|15|20|20|serial", "compute|9|90|70|more work", "gomp_barrier_wait|4|16|0|waiting", "exp|0|10|10|scales")
	db.want("SELECT loop_id, lost_s, efficiency, verdict FROM loop_scaling() WHERE workers = 4", "2|9|0.625|more work", "1|0|1|scales")
	db.want("SELECT run, kind, target, gain_s, speedup FROM opportunities()",
		"t4|vectorize|loop 2 in compute (compute.c:20-30)|18|1.5625",
		"t4|serial|setup|15|1.4286",
		"t4|scaling|compute|5|1.1111",
		"t4|imbalance|compute|4|1.0870",
		"t4|sync|waiting threads|4|1.0870",
		"t4|math-library|libm|2.5|1.0526")
	db.want("FROM audit()")
}

func TestQueriesUnderMPI(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": {App: "a", Runs: []madeup.Run{{Label: "r", Processes: 2, Threads: 1, Wall: 10, Functions: []madeup.Function{
		{Name: "work", Times: []float64{8, 4}},
		{Name: "fi_getinfo", Module: "libfabric.so.1", Category: "MPI", Times: []float64{1, 5}},
		{Name: "__kmpc_atomic_float8_add", Module: "libomp.so", Category: "OMP", Times: []float64{1, 1}},
	}}}}})
	// Waiting counts by its mean, 3 s, and not by the 5 s of the rank that waits longest.
	db.want("SELECT kind, gain_s FROM opportunities()", "mpi|3.00", "imbalance|2.00", "atomics|1.00")
	db.want("SELECT worker, useful_s, mpi_s, load_balance FROM load_balance()", "all|6.00|3.00|0.75", "rank 0|8.00|1.00|NULL", "rank 1|4.00|5.00|NULL")
}

func TestQueriesOnRepeats(t *testing.T) {
	at := func(day string, e madeup.Experiment) madeup.Experiment {
		for i := range e.Runs {
			e.Runs[i].Started = "2026-01-" + day + " 03:00:00"
		}
		return e
	}
	db := experiments(t, map[string]madeup.Experiment{"first": at("02", repeats(9, 14, 10)), "another": at("03", repeats(12))})
	// The standard deviation is the root of 7, and the mean 11.
	db.want("SELECT name, repeats, median_s, min_s, max_s, spread_pct, cv_pct FROM stability()", "wall time|3|10|9|14|50|24.05", "main|3|10|9|14|50|24.05")
	db.want("SELECT report, wall_s, change_pct, best_s FROM history()", "first|10|NULL|10", "another|12|20.00|10")
}

func TestQueriesOnSampleTables(t *testing.T) {
	db := loaded(t, fixture.Tables())
	db.want("SELECT report, arg_max(CASE report WHEN 'picongpu' THEN region ELSE location END, speedup) FROM imbalance() GROUP BY 1 ORDER BY 1",
		"gromacs|pme.cpp:1296", "openradioss|resol.F:3676", "picongpu|picongpu:0x4cdc58")
	db.want(`SELECT count(*), max(abs(speedup - global_speedup)) < 0.002 FROM opportunities(min_pct := 0) o JOIN regions r USING (app, report, run)
		WHERE o.kind = 'sync' AND ends_with(target, address || ')')`,
		db.rows("SELECT count(*), true FROM regions WHERE sync_s > 0")...)
	db.want("SELECT target LIKE 'loop 18 %', round(speedup, 1) FROM opportunities() "+
		"WHERE report = 'md-scaling' AND kind = 'scalar-integer' LIMIT 1", "true|1.3")
	db.want("SELECT target = 'waiting threads' FROM opportunities() WHERE report = 'comd' AND kind = 'sync'", "true")
	db.want("SELECT issues FROM compiler_flags() LIMIT 1", "not vectorised: -fno-tree-vectorize")
}

func TestQueriesOnRegions(t *testing.T) {
	// Both speed-ups say that the run takes 20 s.
	db := loaded(t, fixture.File(t, "a", `start addr|function name|requested parallelism|walltime sum (s)|nb instances|any sync average per thread time (s)|global speedup if perfectly balanced
a:0x1|big|4|10|10|4|1.250
a:0x2|tiny|4|2|100000|1|1.053
`))
	db.want("SELECT function, speedup FROM imbalance()", "big|1.25", "tiny|1.05")
	db.want("SELECT function, instance_us, fork_s FROM tiny_regions()", "tiny|20|0.5")
	db.want("SELECT gain_s FROM opportunities() WHERE kind = 'outside-regions'", "6.0") // (20 - 12) * 3/4
}

func TestAuditFindsContradictions(t *testing.T) {
	for table, want := range map[string]string{
		"○f|a|70|1\n○g|a|40|1":                        "error|the functions add up to 110.00% of the run",
		"►f+|a|50|5\n○Loop 1 - f.c:1-2 - a||60|6":     "error|the loops of f have 60.00%, and the function 50.00%",
		"►f+|a|100|0.2\n○Loop 1 - f.c:1-2 - a||50|.1": "warning|only 0.20 s were profiled: too few samples to trust",
	} {
		loaded(t, fixture.File(t, "a", "Name|Module|Coverage (%)|Time w.r.t. Wall Time (s)\n"+table+"\n")).want("SELECT severity, problem FROM audit()", want)
	}
}
