package engine_test

import (
	"fmt"
	"testing"
)

func TestSerialFractionHoldsFromAnyBaseline(t *testing.T) {
	wallTimes := map[string]func(workers float64) float64{
		"strong": func(workers float64) float64 { return 100 * (0.01 + 0.99/workers) },
		"weak":   func(workers float64) float64 { return 100 * workers / (workers - 0.01*(workers-1)) },
	}
	db := handMade(t)
	for law, wall := range wallTimes {
		for _, first := range []float64{1, 8} {
			var runs []string
			for _, workers := range []float64{first, 16, 64} {
				runs = append(runs, fmt.Sprintf("'%g', %[1]g, %g, '%s'", workers, wall(workers), law))
			}
			db.fill("runs", "workers, wall_s, scaling", runs...)
			db.want("SELECT serial_fraction FROM scaling()", "NULL", "0.010000", "0.010000")
		}
	}
}

func TestScalingFollowsTheReportAndSetsUnsampledTimeApart(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "workers, wall_s, profiled_s, thread_sum_s, sample_period_s, scaling",
		"'a', 1, 10, 8, 8, 0.005, 'weak'", "'b', 2, 20, 11, 16, 0.005, 'weak'")
	db.fill("categories", "category, role, coverage_pct", "'a', 'Exe', 'program', 100", "'b', 'Exe', 'program', 100")
	db.fill("functions", "function, code_key, role, max_thread_s",
		"'a', 'f', 'f', 'program', 8", "'b', 'f', 'f', 'program', 10")
	db.fill("loops", "loop_id, max_thread_s", "'a', 1, 8", "'b', 1, 10")
	db.want("SELECT efficiency, lost_s, serial_s, unsampled_s FROM scaling() WHERE run = 'b'", "0.50|10|3|7")
	db.want("SELECT efficiency FROM scaling(mode := 'strong') WHERE run = 'b'", "0.25")
	for _, query := range []string{"function_scaling", "loop_scaling"} {
		db.want("SELECT efficiency FROM "+query+"() WHERE run = 'b'", "0.80")
		db.want("SELECT efficiency FROM "+query+"(mode := 'strong') WHERE run = 'b'", "0.40")
	}
}

func TestLoopTreeFilterChangesNoTotal(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "wall_s", "'a', 10")
	db.fill("loops", "function, loop_id, tree_path, inclusive_pct, coverage_pct",
		"'a', 'f', 1, '0001', 5, 1", "'a', 'f', 2, '0001.0001', 2, 2", "'a', 'f', 3, '0001.0002', 2, 2")
	db.want("SELECT loop_id, inclusive_pct FROM loop_tree(min_pct := 3)", "NULL|5", "1|5")
}

func TestUnknownWorkersDoNotMakeTheSlowestThreadTheMean(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "wall_s", "'a', 10")
	db.fill("functions", "function, max_thread_s, thread_sum_s", "'a', 'f', 9, 12")
	db.fill("thread_categories", "process, thread, category, role, time_s",
		"'a', 1, 1, 'Exe', 'program', 9", "'a', 1, 2, 'Exe', 'program', 3")
	db.want("SELECT mean_s FROM _functions()", "NULL")
	db.want("SELECT useful_s, load_balance FROM load_balance() WHERE level = 'run'", "6|0.667")
}
