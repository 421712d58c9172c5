package queries_test

import (
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

func TestScalarRules(t *testing.T) {
	db := loaded(t)
	for call, want := range map[string]string{
		// The arguments are n, clock, ideal, work, ideal_work and threads.
		"_verdict(1, 40, 10, 40, 40, 1)":     "baseline",
		"_verdict(1.5, 10, 10, 40, 40, 1)":   "scales",
		"_verdict(4, 11.49, 10, 40, 40, 4)":  "scales",
		"_verdict(4, 11.51, 10, 40, 40, 4)":  "imbalance",
		"_verdict(4, 40, 10, 99, 40, 1)":     "serial",
		"_verdict(4, 40, 10, 40, 40, 2)":     "imbalance",
		"_verdict(4, 40, 0, 40, 0, 4)":       "new",
		"_verdict(4, 40, 0.1, 40, 0.4, 4)":   "more work",
		"_verdict(4, 40, 10, 80.1, 40, 4)":   "more work", // Four times too slow is 2 from work and 2 from imbalance.
		"_verdict(4, 40, 10, 79.9, 40, 4)":   "imbalance",
		"_verdict(4, 40, 10, NULL, NULL, 4)": "NULL",

		"_speedup(0, 10)": "1", "_speedup(2, 10)": "1.2500", "_speedup(9, 10)": "10", "_speedup(98, 100)": "50",
		"_speedup(15, 10)": "100", "_speedup(NULL, 10)": "NULL", "_speedup(1, 0)": "NULL",

		"_ideal(4, 'strong')": "4", "_ideal(4, 'Weak')": "1",
		"_clock(1, 2, 3)": "1", "_clock(NULL, 2, 3)": "2", "_clock(NULL, NULL, 3)": "3",

		"_location('a.c', 1, 5)": "a.c:1-5", "_location('a.c', 5, 5)": "a.c:5",
		"_location('a.c', NULL, NULL)": "a.c", "_location(NULL, 1, 5)": "NULL",

		"_label('f._omp_fn.0', 'f')": "f._omp_fn.0", "_label('f(int)', 'f')": "f", "_label('f<2>', 'f')": "f",
		"_label('__nv_f_F1L5_2', 'f')": "f",
	} {
		db.want("SELECT "+call, want)
	}
}

func TestOneRunStandsForItsRepeats(t *testing.T) {
	// Both middle runs are equally far from the median.
	e := repeats(10, 30, 20, 40)
	for i, run := range e.Runs {
		e.Runs[i].Functions = []madeup.Function{
			{Name: "exp", Module: "libm.so.6", Category: "Math", Times: []float64{run.Wall}},
		}
	}
	db := experiments(t, map[string]madeup.Experiment{"a": e})
	db.want("SELECT run, wall_s, median_wall_s, repeats FROM _points()", "r2|20|25|4")
	db.want("SELECT run, gain_s FROM opportunities()", "r2|20")
	db.want("SELECT count(*) FROM opportunities(which := 'all')", "4")
}

func TestRunWithoutWallTimeStandsForNoOther(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s",
		"'a', 'small', 1, NULL", "'b', 'small', 1, NULL", "'c', 'small', 1, 5", "'d', 'large', 8, NULL")
	db.want("SELECT run, size_rank FROM _points() ORDER BY run", "c|1", "d|2")
}

func TestOverviewAndHotspotsHaveOneClock(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "10")
	db.given("functions", "function, short_name, max_thread_s, avg_thread_s", "'f', 'f', 2, 1", "'g', 'g', NULL, 6")
	db.want("SELECT hottest, hottest_pct FROM overview()", "g|60")
	db.want("SELECT function, wall_pct FROM hotspots()", "g|60", "f|20")
}

func TestModuleTakesTheTimeOfItsSlowestThread(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"a": {App: "a", Runs: []madeup.Run{{
		Label: "r", Processes: 1, Threads: 2, Wall: 8,
		Functions: []madeup.Function{{Name: "f", Times: []float64{5, 1}}, {Name: "g", Times: []float64{2, 4}}},
	}}}})
	db.want("SELECT clock_s, estimated FROM modules()", "7.00|false")
	db.rows("DELETE FROM thread_functions WHERE function = 'f'")
	db.want("SELECT clock_s FROM modules()", "5.00")
	db.rows("DELETE FROM thread_functions")
	db.want("SELECT clock_s, estimated FROM modules()", "8|true") // 5 and 4 are more than the wall time.
}

func TestEveryThreadingRuntimeIsWaiting(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s, thread_sum_s", "'t1', 't1', 1, 12, 12", "'t2', 't2', 2, 9, 16")
	db.given("categories", "run, category, role, coverage_pct",
		"'t1', 'Exe', 'program', 100", "'t2', 'Exe', 'program', 75", "'t2', 'Pthread', 'sync', 25")
	db.given("thread_categories", "run, thread, category, role, time_s",
		"'t2', 1, 'Exe', 'program', 6", "'t2', 2, 'Exe', 'program', 6",
		"'t2', 1, 'Pthread', 'sync', 1", "'t2', 2, 'TBB', 'sync', 3")
	db.given("functions", "run, function, code_key, role, max_thread_s, thread_sum_s",
		"'t2', 'pthread_cond_wait', 'libc:pthread_cond_wait', 'sync', 3, 4")
	db.want("SELECT useful_s, openmp_s FROM load_balance() WHERE run = 't2' AND level = 'run'", "6.00|2.00")
	db.want("SELECT openmp_s FROM scaling() WHERE run = 't2'", "2.00")
	db.want("SELECT clock_s, verdict FROM function_scaling() WHERE function LIKE 'pthread%'", "2.00|waiting")
	db.want("SELECT kind, gain_s FROM opportunities()", "sync|2.00")
}

func TestCodeIsKnownAcrossBuilds(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s", "'a', 'a', 1, 40", "'b', 'b', 4, 20")
	db.given("functions", "run, module, function, code_key, role, max_thread_s, thread_sum_s, active_threads",
		"'a', 'serial.x', 'f', 'exe:f', 'program', 40, 40, 1",
		"'b', 'omp.x', 'f', 'exe:f', 'program', 1, 1, 1",
		"'b', 'omp.x', 'f._omp_fn.0', 'exe:f', 'program', 19, 76, 4")
	db.want("SELECT function, clock_s, base_s, work_s, verdict FROM function_scaling() WHERE run = 'b'", "f|20|40|77|more work")
	db.want("SELECT target, gain_s FROM opportunities() WHERE kind = 'scaling'", "f|9.25") // (77 - 40) / 4
	db.rows("UPDATE runs SET config = 'c'")
	db.want("SELECT name, min_s, max_s FROM stability() WHERE kind = 'function'", "f|20|40")
}

func TestScalingWarnsOfAnotherSetup(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s, setup_key, cpu",
		"'a', 'a', 1, 8, 'k1', 'Zen'", "'b', 'b', 2, 4, 'k1', 'Zen'",
		"'c', 'c', 4, 2, 'k2', 'Zen'", "'d', 'd', 8, 1, 'k3', 'Arm'")
	db.want("SELECT baseline FROM scaling()", "r:a", "r:a", "r:a (other input?)", "r:a (other processor?)")
	db.want("SELECT baseline FROM scaling(mode := 'weak')", "r:a", "r:a", "r:a", "r:a (other processor?)")
}
