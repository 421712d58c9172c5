package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
)

// brokenBudgets lists the runs whose budget misses the wall time or has a part that is not positive,
// and those that have a budget and should have none.
const brokenBudgets = `
	SELECT report, run, wall_s, total_s, least_s
	FROM runs LEFT JOIN (SELECT report, run, sum(time_s) AS total_s, min(time_s) AS least_s FROM budget() GROUP BY ALL)
		USING (report, run)
	WHERE CASE WHEN wall_s > 0 AND workers > 0 THEN (abs(total_s / wall_s - 1) < 0.005 AND least_s > 0) IS NOT TRUE
	           ELSE total_s IS NOT NULL END`

// handMade returns a database with one report, r, that has no rows yet.
func handMade(t *testing.T) database {
	t.Helper()
	db := open(t, engine.Options{})
	db.rows("INSERT INTO reports (report, family, version, tags) VALUES ('r', 'r', 1, MAP {})")
	return db
}

// fill replaces a table's rows by rows of the report r. Each row is the SQL for its run and the other columns.
func (db database) fill(table, columns string, rows ...string) {
	db.t.Helper()
	rest := "'app' AS app, 'r' AS report"
	switch table {
	case "runs":
		rest += ", run AS config, false AS wall_estimated, false AS thread_sum_estimated"
	case "functions", "loops", "regions":
		rest += ", MAP {} AS extra"
	}
	db.rows(fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s BY NAME SELECT *, %s FROM (VALUES (%s)) given(run, %s)",
		table, rest, strings.Join(rows, "), ("), columns))
}

func TestBudgetTakesTheBestThatARunHas(t *testing.T) {
	const parts = "SELECT part, time_s FROM budget()"
	db := handMade(t)
	db.fill("runs", "workers, wall_s, profiled_s, thread_sum_s, sample_period_s", "'a', 4, 20, 16, 40, 0.005")
	db.fill("categories", "category, role, coverage_pct",
		"'a', 'Exe', 'program', 50", "'a', 'OMP', 'sync', 30", "'a', 'IO', 'system', 20", "'a', 'MPI', 'mpi', 0")
	db.fill("functions", "function, role, category, coverage_pct",
		"'a', 'f', 'program', 'Exe', 45", "'a', 'add', 'atomics', 'OMP', 10")
	db.fill("loops", "loop_id, coverage_pct", "'a', 1, 30")
	db.fill("regions", "level, time_s, sync_s", "'a', 0, 12, 3", "'a', 1, 5, 1")
	db.want(parts, "program|5", "sync|2", "atomics|1", "system|2", "idle|6", "unsampled|4")
	db.rows("DELETE FROM categories")
	db.want(parts, "program|4.50", "atomics|1", "idle|6", "unsampled|4", "unknown|4.50")
	db.rows("DELETE FROM functions; UPDATE runs SET sample_period_s = NULL")
	db.want(parts, "program|3", "unknown|17")
	db.rows("DELETE FROM loops")
	db.want(parts, "program|9", "sync|3", "unknown|8")
	db.rows("UPDATE runs SET workers = NULL")
	db.want(parts)
}

func TestBudgetAddsUpWhateverTheRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func(limit float64) string {
		switch random.IntN(8) {
		case 0:
			return "NULL"
		case 1:
			return "0"
		}
		return fmt.Sprint(random.Float64() * limit)
	}
	roles := []string{"'program'", "'math-library'", "'mpi'", "'sync'", "'atomics'", "'system'", "NULL"}
	var runs, categories, functions, loops, regions []string
	for run := range 300 {
		runs = append(runs, fmt.Sprintf("'%d', %s, %s, %s, %s, %s",
			run, number(8), number(20), number(25), number(100), number(0.01)))
		// Each of the four bits says whether the run has one of the tables.
		tables := random.IntN(16)
		for i := range 1 + random.IntN(5) {
			share := func() string {
				return fmt.Sprintf("'%d', 'c%d', %s, %s", run, i, roles[random.IntN(len(roles))], number(70))
			}
			if tables&1 != 0 {
				categories = append(categories, share())
			}
			if tables&2 != 0 {
				functions = append(functions, share())
			}
			if tables&4 != 0 {
				loops = append(loops, fmt.Sprintf("'%d', %d, %s", run, i, number(70)))
			}
			if tables&8 != 0 {
				regions = append(regions, fmt.Sprintf("'%d', %s, %s", run, number(10), number(6)))
			}
		}
	}
	db := handMade(t)
	db.fill("runs", "workers, wall_s, profiled_s, thread_sum_s, sample_period_s", runs...)
	db.fill("categories", "category, role, coverage_pct", categories...)
	db.fill("functions", "category, role, coverage_pct", functions...)
	db.fill("loops", "loop_id, coverage_pct", loops...)
	db.fill("regions", "time_s, sync_s", regions...)
	db.want(brokenBudgets)
	db.want("SELECT count(DISTINCT part) FROM budget()", "9")
	db.rows("UPDATE runs SET thread_sum_estimated = true")
	db.want(brokenBudgets)
}

func TestBudgetAndDoubtsOfRealReports(t *testing.T) {
	db := loaded(t, fixture.Real(t, "."), fixture.Case(t, "."), fixture.Tables())
	db.want(brokenBudgets)
	const weak = " WHERE report LIKE '%weak-and-unsampled' AND run = '4T'"
	db.want("SELECT part, time_s FROM budget()"+weak+" AND wall_pct > 1",
		"program|10.7", "system|9.5", "idle|23.9", "unsampled|46.2")
	db.want("SELECT kind, gain_s FROM opportunities()"+weak+" LIMIT 1", "unsampled|46.2")
	db.want("SELECT efficiency FROM scaling()"+weak, "0.279")
	db.want("SELECT part FROM budget() WHERE report LIKE '%gromacs%'", "program", "sync", "unknown")
	// Nearly all of this is updateLinkCells, which takes 4 s on 2 of 192 threads.
	db.want("SELECT time_s FROM budget() WHERE report LIKE '%comd%' AND part = 'idle'", "4.5")
	db.want("SELECT doubt FROM doubts() WHERE report LIKE '%fewer-threads-than-configured' AND kind = 'workers'",
		"Only 8 of 16 configured workers ran.")
}

func TestDoubts(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "workers, configured_workers, wall_s, profiled_s, thread_sum_s, sample_period_s",
		"'a', 2, 2, 20, 16.1, 30, 0.005")
	db.fill("functions", "function, short_name, coverage_pct, max_thread_s, compiler_options",
		"'a', 'f', 'f', 9, 2, 'GNU C17 13.2.0 -O0'", "'a', 'g', 'g', 91, 14, 'GNU C17 13.2.0 -O3'")
	db.fill("notices", "message, warning", "'a', 'a cell was mended', false")
	db.want("FROM doubts()")

	db.rows(`UPDATE runs SET configured_workers = 4, wall_s = 4, profiled_s = 3, thread_sum_s = 5, wall_estimated = true,
	                         workers_estimated = true, observed_threads = 9;
	         UPDATE functions SET coverage_pct = 40 WHERE function = 'f'`)
	db.fill("notices", "message, warning", "NULL, 'a table is cut off', true")
	db.fill("advice", "source, title", "'a', 'experiment', 'threads not pinned'")
	db.want("SELECT kind, doubt FROM doubts()",
		"unoptimised|f was built without optimisation (40% of the run).",
		"short|The run is too short to measure well: 4 s, about 600 samples a thread.",
		"workers|Only 2 of 4 configured workers ran.",
		"unsampled|The samples miss 25% of the wall time, so shares describe only the rest.",
		"warning|A table is cut off.",
		"unpinned|Threads were not pinned: they moved between cores, so times may vary.",
		"estimated|The report states no wall time, so it is estimated from the rows.",
		"estimated|The number of workers is an estimate: 2 at a time, of 9 threads.")
	db.want("SELECT kind, gain_s FROM opportunities() WHERE kind IN ('setup', 'unsampled')", "setup|2", "unsampled|1")
}

func TestLoneTableImpliesItsIdleTime(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "workers, wall_s, thread_sum_s, sample_period_s", "'a', 4, 10, 24, 0.005")
	db.fill("functions", "role, coverage_pct, time_s", "'a', 'program', 50, 4.99")
	db.want("SELECT part, time_s FROM budget()", "program|3", "unknown|7")
	db.rows("UPDATE runs SET wall_estimated = true")
	db.want("SELECT part, time_s FROM budget()", "program|3", "idle|4", "unknown|3")
}

func TestPhases(t *testing.T) {
	db := handMade(t)
	db.fill("runs", "wall_s", "'a', 9")
	db.fill("activity", "from_s, to_s, active_threads",
		"'a', 0, 1, 0.8", "'a', 1, 2, 1.2", "'a', 2, 3, 7", "'a', 3, 6, 8",
		// Each step down is within the tolerance, but together they are not.
		"'a', 6, 7, 6.5", "'a', 7, 8, 5.5", "'a', 8, 9, 1")
	db.want("SELECT from_s, to_s, active_threads FROM phases()", "0|2|1", "2|7|7.50", "7|8|5.50", "8|9|1")
}
