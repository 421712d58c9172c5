package queries_test

import (
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

// advised starts a statement that reads advised_loops.
const advised = "WITH chosen AS (FROM _advised('all', 'all')), advised_loops AS (FROM _loop_advice('chosen')) "

func TestPlaceIsTheClusterWithMostLines(t *testing.T) {
	db := loaded(t)
	for arguments, want := range map[string]string{
		"'a.c', 4, 900, 'a.c:4-4,a.c:9,a.c:890-892,a.c:900-900'": "a.c:890-900",
		"'a.c', 1, 300, 'a.c:300-300,b.h:1-99,src/a.c:1-5'":      "a.c:1-5",
		"'a.c', 1, 240, 'a.c:1-5,a.c:200-200,a.c:240-240'":       "a.c:1-5", // Lines count, not the span.
		"'a.c', 1, 56, 'a.c:1-5,a.c:56-56'":                      "a.c:1-56",
		"'a.c', 1, 57, 'a.c:1-5,a.c:57-57'":                      "a.c:1-5",
		"'a.c', 1, 900, NULL":                                    "a.c:1-900",
		"'a.c', 1, 9, 'b.h:1-2,a.c:0-0,a.c:x'":                   "a.c:1-9",
		"NULL, NULL, NULL, NULL":                                 "NULL",
	} {
		db.want("SELECT _place(f::VARCHAR, a::BIGINT, z::BIGINT, ranges::VARCHAR) "+
			"FROM (VALUES ("+arguments+")) code(f, a, z, ranges)", want)
	}
}

func TestHotspotsNameTheTimeThatTheyUse(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "10")
	db.given("functions", "function, coverage_pct, max_thread_s, time_s, avg_thread_s",
		"'a', 1, 4, 1, 1", "'b', 1, NULL, 3, 1", "'c', 1, NULL, NULL, 2", "'d', 1, NULL, NULL, NULL")
	db.want("SELECT function, basis FROM hotspots()", "a|max_thread_s", "b|time_s", "c|avg_thread_s", "d|NULL")
}

func TestStaticGainFitsTheEvidence(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s, workers", "100, 1")
	db.given("loops", "loop_id, max_thread_s, level, limited_by, calls, vectorization_pct, vector_length_pct, "+
		"speedup_fully_vectorized, speedup_no_scalar_int",
		"1, 8, 'Innermost', 'ports', 0, 0, 25, 4, 2",
		"2, 8, 'Innermost', 'ports, dependency', 0, 0, 25, 4, 2",
		"3, 8, 'Innermost', 'ports', 0, 95, 90, 1.2, 1",
		"4, 8, 'Innermost', 'ports', 0, 100, 50, 2, 1",
		"5, 8, 'Outermost', 'ports', 0, 0, 25, 4, 2",
		"6, 8, 'Innermost', 'divider', 1, 0, 25, 4, 1",
		"7, 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL")
	db.want(advised+"SELECT cause, kind, gain_s FROM advised_loops ORDER BY loop_id",
		"scalar|vectorize|6", "dependency|NULL|NULL", "NULL|NULL|NULL", "narrow|vectorize|4",
		"integers|scalar-integer|4", "calls|vectorize|6", "NULL|NULL|NULL")
	db.want(advised+"SELECT evidence, remedy FROM advised_loops WHERE loop_id = 7", "NULL|NULL")
	db.want("SELECT evidence FROM bottlenecks() WHERE loop_id = 6",
		"It makes calls. Divisions or square roots limit it. It is not vectorised.")
	db.want("SELECT count(*), count(DISTINCT advice) FROM opportunities() WHERE kind IN ('vectorize', 'scalar-integer')",
		"4|4")
}

func TestMemoryLimitsALoopWhoseWorkGrows(t *testing.T) {
	db := blank(t)
	db.given("loops", "run, loop_id, thread_sum_s, max_thread_s, flops, bytes_loaded, bytes_stored, "+
		"speedup_fully_vectorized",
		"'one', 1, 8, 8, 1, 8, 8, 2", "'four', 1, 16, 4, 1, 8, 8, 2",
		"'one', 2, 8, 8, 1, 8, 8, 2", "'four', 2, 8, 2, 1, 8, 8, 2",
		"'one', 3, 8, 8, 32, 8, 8, 2", "'four', 3, 16, 4, 32, 8, 8, 2",
		"'four', 4, 16, 4, 1, 8, 8, 2")
	const verdicts = advised + "SELECT memory_bound, gain_s, evidence LIKE '%in cache.' FROM advised_loops " +
		"WHERE run = 'four' ORDER BY loop_id"

	db.given("runs", "run, config, workers, wall_s, scaling", "'one', 'a', 1, 30, 'strong'", "'four', 'b', 4, 20, 'strong'")
	db.want(verdicts, "true|NULL|false", "false|1|false", "false|2|false", "false|2|true")
	db.want(advised+"SELECT evidence FROM advised_loops WHERE memory_bound",
		"Memory is the likelier limit: it does 0.0625 operations a byte, and its work grows 2x from 1 to 4 workers.")

	db.given("runs", "run, config, workers, wall_s, scaling", "'one', 'a', 1, 30, 'weak'", "'four', 'b', 4, 20, 'weak'")
	db.want(verdicts, "false|2|false", "false|1|false", "false|2|false", "false|2|true")
}

func TestRemedyIsTheReportsOwnWhereItFits(t *testing.T) {
	db := blank(t)
	db.given("runs", "wall_s", "10")
	db.given("loops", "loop_id, calls, speedup_fully_vectorized", "1, 0, 2", "2, 1, 1")
	db.given("advice", "loop_id, source, severity, title, text, remedy",
		`1, 'static', 'high', 'Vectorization', 'No.', E'Try another compiler\nrecompile with fassociative-math for sums.'`,
		"2, 'static', 'high', 'CALL instructions', 'Calls: unknown (1), add_atomic@plt (2).', 'Inline.'")
	db.want(advised+"SELECT evidence, remedy FROM advised_loops ORDER BY loop_id",
		"It is not fully vectorised.|Recompile with fassociative-math for sums.",
		"It calls add_atomic.|Replace its atomic updates with a reduction, or with a private copy for each thread.")
}

func TestAdviceOnRealLoops(t *testing.T) {
	db := loaded(t, fixture.Real(t, "2.10/amg-mpi"), fixture.Real(t, "2026.0/mg/omp-aocc"))
	db.want(advised+"SELECT cause, kind FROM advised_loops WHERE loop_id = 1472", "dependency|NULL")
	db.want("SELECT location FROM _loops() WHERE loop_id = 23 AND short_name = 'zran3'", "mg.cpp:1175-1184")
	db.want("SELECT location FROM hotspots() WHERE function LIKE 'zran3(%' LIMIT 1", "mg.cpp:1117-1248")
	db.want(advised+"SELECT max(length(evidence)) <= 140, max(length(remedy)) <= 140 FROM advised_loops", "true|true")
}
