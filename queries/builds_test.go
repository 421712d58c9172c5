package queries_test

import "testing"

func TestScalingTellsBuildsApart(t *testing.T) {
	const base = "'a', 'f', 'gcc -O2', 7, 10, 20"
	for other, want := range map[string]string{
		"'f', 'gcc -O2', 7, 10, 20":           "same",
		"'f', NULL, NULL, 12, 18":             "same",
		"'f._omp_fn.0', 'gcc -O2', 8, 30, 40": "same",
		"'f._omp_fn.0', 'gcc -O3', 7, 10, 20": "r:b",
		"'f', 'icx -O2', 7, 10, 20":           "r:b",
		"'f', 'gcc -O2', 8, 10, 20":           "r:b",
		"'f', 'gcc -O2', 7, 10, 25":           "r:b",
		"'f', NULL, NULL, 30, 40":             "r:b",
	} {
		db := blank(t)
		db.given("runs", "run, config, workers, wall_s", "'a', 'a', 1, 40", "'b', 'b', 2, 20", "'c', 'c', 4, 10")
		const rest = ", 'exe:f', 'program', 100, 10"
		db.given("functions",
			"run, function, compiler_options, function_id, line_first, line_last, "+
				"code_key, role, coverage_pct, max_thread_s",
			base+rest, "'b', "+other+rest, "'c', "+other+rest)
		db.want("SELECT coalesce(other_build, 'same') FROM scaling()", "same", want, want)
		db.want("SELECT coalesce(other_build, 'same') FROM function_scaling()", want, want, "same")
	}
}

func TestScalingTellsBuildsByTheirPathsAtLast(t *testing.T) {
	db := blank(t)
	db.given("runs", "run, config, workers, wall_s, executable",
		"'a', 'a', 1, 40, 'gcc/app'", "'b', 'b', 2, 20, 'icx/app'",
		"'c', 'c', 4, 10, 'gcc/app'", "'d', 'd', 8, 5, NULL")
	db.want("SELECT coalesce(other_build, 'same') FROM scaling()", "same", "r:b", "same", "same")
}
