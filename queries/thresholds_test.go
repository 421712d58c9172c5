package queries_test

import (
	"fmt"
	"testing"
)

func TestAuditOnBothSidesOfEachLimit(t *testing.T) {
	for _, c := range []struct {
		table, columns string
		// The value goes in place of the %v in the rows.
		rows         string
		sound, wrong float64
		want         string
	}{
		{"functions", "function, coverage_pct", "'g', %v", 100.02, 100.03, "error|the functions add up to 100.03% of the run"},
		{"loops", "function, coverage_pct", "'g', %v", 100.02, 100.03, "error|the loops add up to 100.03% of the run"},
		{"categories", "category, coverage_pct", "'Exe', %v", 100.52, 100.53, "error|the categories add up to 100.53% of the run"},
		{"loops", "module, function, coverage_pct", "'m', 'f', %v", 50.02, 50.03, "error|the loops of f have 50.03%, and the function 50.00%"},
		{
			"loops", "loop_id, coverage_pct, inclusive_pct", "7, %v, 5", 5.01, 5.02,
			"error|loop 7 has 5.02% without its nested loops, and 5.00% with them",
		},
		{"functions", "function, max_thread_s", "'g', %v", 11.04, 11.06, "error|a thread spends 11.06 s in g, in a run of 10.00 s"},
		{"regions", "address, time_s, sync_s", "'0x1', 1, %v", 1.02, 1.03, "error|region 0x1 synchronises for 1.03 s of its 1 s"},
		{"regions", "level, time_s", "0, 5), (1, 5), (0, %v", 5.49, 5.51, "warning|the regions take 10.51 s, in a run of 10 s"},
		{
			"regions", "address, time_s, sync_s, overhead_pct", "'0x1', 10, 1, %v", 10.2, 10.21,
			"warning|the overhead of 1 region(s) is not sync over time; the furthest is 0x1, by 0.21 points",
		},
		{
			"loops", "loop_id, time_s, reported_efficiency", "7, 2, %v", 0.95, 0.94,
			"warning|MAQAO's efficiency of 1 loop(s) is off its formula: loop 7 is given 0.94, where times and workers give 1.00",
		},
		{"runs", "wall_s, profiled_s", "10, %v", 1, 0.99, "warning|only 0.99 s were profiled: too few samples to trust"},
		{"notices", "origin_file, origin_line, message, warning", "'a.csv', 3, 'cut short', %v = 1", 0, 1, "warning|a.csv:3: cut short"},
	} {
		db := blank(t)
		db.given("runs", "wall_s, workers", "10, 1")
		db.given("functions", "module, function, coverage_pct", "'m', 'f', 50")
		db.given(c.table, c.columns, fmt.Sprintf(c.rows, c.sound))
		db.want("SELECT severity, problem FROM audit()")
		db.given(c.table, c.columns, fmt.Sprintf(c.rows, c.wrong))
		db.want("SELECT severity, problem FROM audit()", c.want)
	}
}

func TestAuditAllowsForEstimatesAndMedians(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, wall_s", "'median', 10")
	db.rows("UPDATE runs SET wall_estimated = true")
	db.given("functions", "run, module, function, coverage_pct, max_thread_s", "'median', 'm', 'f', 50, 15", "'median', 'm', 'g', 55, 1")
	db.given("loops", "run, module, function, coverage_pct", "'median', 'm', 'f', 55")
	db.want("FROM audit()")
	db.rows("UPDATE functions SET coverage_pct = 55.1, max_thread_s = 15.1 WHERE function = 'g'; UPDATE loops SET coverage_pct = 55.1")
	db.want("SELECT count(*) FROM audit()", "3")
}

func TestWhatCountsAsSerial(t *testing.T) {
	db := blank(t)
	for _, c := range []struct {
		processes, workers, active int
		want                       string
	}{
		{1, 4, 1, "serial"},
		{1, 4, 2, "imbalance"},
		{1, 32, 4, "serial"},
		{1, 31, 4, "imbalance"},
		{4, 8, 4, "serial"},
		{4, 8, 5, "imbalance"},
		{4, 4, 4, "imbalance"},
	} {
		db.given("runs", "processes, workers, wall_s", fmt.Sprintf("%d, %d, 10", c.processes, c.workers))
		db.given("functions", "function, role, max_thread_s, thread_sum_s, active_threads", fmt.Sprint("'f', 'program', 5, 5, ", c.active))
		db.want("SELECT kind FROM opportunities()", c.want)
	}
}

func TestSmallGainsAreLeftOut(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "100")
	db.given("loops", "loop_id, max_thread_s, speedup_fully_vectorized", "1, 0.21, 2", "2, 0.19, 2", "3, 50, 0.5")
	db.want("SELECT target, gain_pct FROM opportunities()", "loop 3|NULL", "loop 1|0.105")
}

func TestWhatCountsAsTiny(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "1")
	db.given("regions", "function, instances, time_s", "'tiny', 100, 0.0049", "'long', 100, 0.0051", "'rare', 99, 0.001")
	db.want("SELECT function, fork_s FROM tiny_regions()", "tiny|0.00050")
}

func TestColdCodeIsLeftOut(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s", "'a', 'a', 1, 100", "'b', 'b', 2, 100")
	db.given("functions", "run, function, code_key, max_thread_s",
		"'b', 'f', 'f', 1.01", "'b', 'g', 'g', 0.99", "'b', 'h', 'h', 0.51", "'b', 'i', 'i', 0.49")
	db.given("loops", "run, loop_id, max_thread_s", "'b', 1, 0.11", "'b', 2, 0.09")
	db.want("SELECT function FROM function_scaling()", "f", "g", "h")
	db.want("SELECT loop_id FROM loop_scaling()", "1")
	db.rows("UPDATE runs SET config = 'c'")
	db.want("SELECT name, min_s FROM stability() WHERE kind = 'function'", "f|0")
}
