package queries_test

import (
	"fmt"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

const functionColumns = "function, short_name, code_key, module, role, max_thread_s, thread_sum_s, active_threads"

// program returns the values of functionColumns for a function of the program.
func program(name string, slowest, sum float64, threads int) string {
	return fmt.Sprintf("'%[1]s', '%[1]s', 'exe:%[1]s', 'a', 'program', %v, %v, %d", name, slowest, sum, threads)
}

// The expected rows follow from the table in the comment of madeup.Solver.
func TestEachCostComesOnce(t *testing.T) {
	db := experiments(t, map[string]madeup.Experiment{"solver": madeup.Solver()})
	db.want("SELECT target, location, time_s, share_pct, gain_s, loop_id FROM costs() WHERE kind = 'program'",
		"compute|compute.c:20-30|26.5|53|18|2", "setup|setup.c:1-999|20|40|15|NULL")
	db.want("SELECT evidence FROM costs() WHERE target = 'setup'", "It is serial: 1 of 4 workers run it.")
	db.want("SELECT time_s FROM costs() WHERE kind = 'library'", "4.00", "2.50")
}

func TestAGainBelongsToItsRemedy(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "1, 1, 100")
	db.given("functions", functionColumns, program("f", 90, 90, 1))
	db.given("loops", "function, module, loop_id, max_thread_s, limited_by, speedup_fully_vectorized",
		"'f', 'a', 1, 80, 'dependency', 4", "'f', 'a', 2, 10, 'ports', 2")
	db.want("SELECT loop_id, gain_s FROM costs()", "1|NULL")
	db.want("SELECT kind, gain_s FROM opportunities()", "hot|NULL", "vectorize|5")
}

func TestCostsWithoutSecondsAreShares(t *testing.T) {
	db := blank(t)
	db.given("runs", "unit, cost", "'cycles', 10")
	db.want("SELECT doubt FROM doubts()", "The profile counts cycles, and not time.")
	db.given("functions", "function, short_name, code_key, role, coverage_pct", "'f', 'f', 'exe:f', 'program', 70")
	db.want("SELECT target, time_s, share_pct, share_of, gain_s FROM costs()", "f|NULL|70|profile|NULL")
}

func TestAnInterpreterIsOneCost(t *testing.T) {
	db := blank(t)
	db.given("runs", "workers, wall_s", "1, 10")
	db.given("functions", "function, code_key, module, role, max_thread_s, thread_sum_s",
		"'eval', 'exe:eval', 'python3.12', 'program', 4, 4", "'look', 'py:look', 'libpython3.so.1', 'program', 3, 3")
	db.want("SELECT kind, time_s FROM costs()", "interpreter|7")
}

func TestLargeCodeIsAmongTheFirstTenRows(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "1, 2, 100")
	functions := []string{program("large", 21, 42, 2)}
	for i := range 12 { // Each would gain 5 s, and large ranks as 4.2 s.
		functions = append(functions, program(fmt.Sprint("serial", i), 10, 10, 1))
	}
	db.given("functions", functionColumns, functions...)
	db.want("SELECT kind, target, gain_s FROM (FROM opportunities() LIMIT 10) WHERE kind = 'hot'",
		"hot|large|NULL")
}

func TestWorkMayGrowUnderWeakScaling(t *testing.T) {
	db := blank(t)
	db.given("functions", "run, "+functionColumns, "'a', "+program("f", 10, 10, 1), "'b', "+program("f", 15, 60, 4))
	for law, want := range map[string]string{"strong": "12.5", "weak": "5"} {
		db.given("runs", "run, config, workers, wall_s, scaling", "'a', 'a', 1, 10, '"+law+"'", "'b', 'b', 4, 15, '"+law+"'")
		db.want("SELECT gain_s FROM opportunities() WHERE kind = 'scaling'", want)
	}
}

func TestTimeInTheSystemIsAFinding(t *testing.T) {
	db := blank(t)
	db.given("runs", "workers, wall_s, thread_sum_s, profiled_s", "1, 10, 10, 10")
	db.given("functions", "function, module, role, coverage_pct, max_thread_s, thread_sum_s",
		"'putenv', 'libc.so.6', 'system', 100, 10, 10")
	db.want("SELECT kind, target, gain_s FROM opportunities()", "system|the C library|NULL")
}

func TestTheProgramIsNotBookedAsSystemByItsName(t *testing.T) {
	db := blank(t)
	db.given("runs", "workers, wall_s, thread_sum_s, profiled_s", "1, 10, 10, 10")
	db.given("categories", "category, role, coverage_pct", "'System', 'system', 100")
	db.given("functions", "short_name, module, role, category, coverage_pct, max_thread_s",
		"'init', 'a', 'program', 'System', 30, 3", "'putenv', 'libc.so.6', 'system', 'System', 70, 7")
	db.want("SELECT part, time_s FROM budget()", "program|3", "system|7")
	db.want("SELECT hottest FROM overview()", "libc.so.6")
}

func TestMPICountsForEachRankAndNotEachThread(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "2, 8, 10")
	db.given("functions", "function, role, coverage_pct, max_thread_s, thread_sum_s", "'MPI_Wait', 'mpi', 10, 5, 8")
	db.want("SELECT time_s FROM costs()", "4")
}
