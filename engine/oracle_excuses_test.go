package engine_test

// fault is a way in which a directory's value may fail to be that of its pages.
type fault int

const (
	otherValue fault = iota
	notInDirectory
	notOnPages
)

// An excuse allows one fault in some columns. Its condition picks the rows: d is
// from the directory, read whole or bare of its pages, and p from the pages.
type excuse struct {
	fault   fault
	columns string
	where   string
	reason  string
}

const (
	oldest     = "name LIKE '2.10/%'"
	oldestBare = oldest + " AND d.side = 'bare'"
	speedups   = "loops.speedup_no_scalar_int loops.speedup_fp_vectorized loops.speedup_fully_vectorized"
	strides    = "loops.stride_0 loops.stride_1 loops.stride_n loops.stride_unknown loops.stride_indirect"
	withModals = "name IN ('2.15/nbody-omp-scaling', '2.20/init-aarch64', '2026.0/mg/omp-g++') AND run_index = 0"
	coldChains = "the pages round the functions' shares, and leave out the coldest functions with their chains"
	sequential = "the page adds OpenMP to the type of a run that has one thread in each process"
)

const withLoopPages = "('2.15/nbody-omp-scaling', '2.20/init-aarch64', '2026.0/mg/omp-g++')"

// excuses lists where MAQAO's pages and its own files do not tell the same.
var excuses = []excuse{
	{
		otherValue, "runs.parallelism",
		"d.parallelism || '; OpenMP' = p.parallelism OR d.parallelism = 'Sequential'", sequential,
	},
	{otherValue, "run_metrics.text", "metric = 'experiment_type'", sequential},
	{notOnPages, "runs.event", "true", "only lprof's files name the event that was sampled"},
	{
		otherValue, "functions.coverage_deviation loops.coverage_deviation", "name LIKE '2.15/%'",
		"the page of 2.15 has the population's standard deviation, and its files the sample's",
	},
	{
		otherValue, "loops.file loops.line_first loops.line_last",
		"d.side = 'bare' AND contains(d.source_ranges, p.file) AND d.file <> p.file",
		"the hierarchy file and the page name different ones of a loop's several source files",
	},
	{
		otherValue, "functions.active_threads", "name LIKE '2.15/%' AND function = 'Unknown function'",
		"the page counts the threads in the unknown functions of all modules",
	},
	{
		otherValue, "functions.cost", "name LIKE '2.15/%' AND function = '__poll'",
		"2.15 gives helper threads far more time than their few samples, and the page has only the share of samples",
	},
	{
		otherValue, speedups, oldest + " AND loop_id IN (76, 86, 1498, 1552, 2028)",
		"where a loop's paths gain unequally, the page of 2.10 averages their speed-ups and that of their mean",
	},

	{
		notOnPages, "functions.function_id loops.function_id functions.min_thread_s loops.min_thread_s " +
			"functions.file functions.line_first functions.line_last functions.source_ranges loops.source_ranges",
		"true", "no page's table has such a column",
	},
	{
		otherValue, "functions.line_first functions.line_last", "d.file = p.file",
		"on pages, a function has the lines that its loops and calls span",
	},
	{
		otherValue, "runs.call_paths_pct", "d.call_paths_pct - p.call_paths_pct BETWEEN 0 AND 0.1", coldChains,
	},
	{
		otherValue, "functions.with_callees_pct",
		"d.with_callees_pct - p.with_callees_pct BETWEEN 0 AND 0.1", coldChains,
	},
	{
		notOnPages, "runs.call_paths_pct functions.with_callees_pct", "NOT (" + withModals + ")",
		"these pages were copied without their modals, and those of 2.15 have the first run's chains alone",
	},
	{
		notInDirectory, "functions.max_thread_s functions.max_thread_pct functions.thread_sum_s " +
			"functions.coverage_deviation functions.time_deviation functions.outside_loops_pct " +
			"functions.outside_loops_s functions.compiler_options",
		"d.coverage_pct = 0 AND d.active_threads = 0 AND d.with_callees_pct > 0",
		"the files have no row for a caller that was never sampled, and the page has one if another run sampled it",
	},
	{
		notOnPages, "functions.symbol", "d.symbol <> function",
		"the page prints only the readable name",
	},
	{
		notOnPages, "functions.avg_thread_s loops.avg_thread_s", "NOT " + oldest,
		"pages after 2.10 have no mean over threads",
	},
	{
		notOnPages, "functions.thread_sum_s loops.thread_sum_s", "p.avg_thread_s IS NULL AND p.active_threads > 1",
		"the sum over several threads takes their mean",
	},
	{
		notOnPages, "loops.speedup_balanced", "p.vectorization_pct IS NULL AND p.coverage_pct <= 0.02",
		"the page of loops leaves out the coldest",
	},
	{
		notOnPages, "loops.vectorization_pct loops.vector_length_pct " + speedups + " " + strides,
		"name LIKE '2.15/%' AND d.coverage_pct = 0",
		"the page of loops leaves out a loop in the runs that never sampled it",
	},
	{
		notOnPages, "loops.vector_length_pct " + strides, oldest,
		"the page of loops of 2.10 has no such column",
	},
	{
		notOnPages, "loops.limited_by loops.flops loops.bytes_loaded loops.bytes_stored loops.calls " +
			"loops.unroll_factor loops.unroll_role",
		"name NOT IN " + withLoopPages + " OR d.coverage_pct = 0", "only the page of a single loop has them",
	},
	{
		notOnPages, "loops.cycles loops.paths",
		"name NOT IN " + withLoopPages + " AND (p.cycles IS NULL OR d.paths = 1) OR d.coverage_pct = 0",
		"without the loops' own pages, the expert summary lacks some loops, and writes 1 for unknown paths too",
	},
	{
		notOnPages, "functions.max_thread_s loops.max_thread_s loops.inclusive_max_thread_s",
		oldest + " AND p.active_threads > 1", "the pages of 2.10 have the mean over threads and not the slowest",
	},
	{
		notOnPages, "functions.max_thread_pct loops.max_thread_pct", oldest + " AND p.max_thread_s IS NULL",
		"a share of the wall time takes the slowest thread's time",
	},
	{
		notOnPages, "loops.inclusive_max_thread_s",
		"name LIKE '2026.0/%' AND d.coverage_pct < 0.01 AND d.level <> 'Innermost'",
		"the page prints 0 for a nest whose own code was hardly sampled",
	},
	{
		notOnPages, "functions.compiler_options", "name LIKE '2.20/%' AND d.compiler_options LIKE 'GNU GIMPLE%'",
		"the page has no flags for a few functions of a link-time build, whose source files have them",
	},

	{
		notInDirectory, "loops.coverage_deviation loops.time_deviation",
		"d.coverage_pct = 0 AND d.active_threads = 0 AND p.coverage_deviation = 0",
		"the files have no row for a loop that was never sampled",
	},
	{
		notInDirectory, "runs.parallelism functions.coverage_deviation loops.coverage_deviation " +
			"functions.active_threads loops.active_threads functions.thread_sum_s loops.thread_sum_s", oldestBare,
		"the run's files of 2.10 do not state it, and it is not worked out from those of the threads",
	},
	{
		notInDirectory, "loops.avg_thread_s", oldestBare + " AND d.active_threads = 0",
		"the files have no row for a loop that was never sampled",
	},
	{
		notInDirectory, "functions.compiler_options", "d.side = 'bare' AND name[:4] IN ('2.13', '2.15')",
		"these versions write no list of compiler options",
	},
	{
		notInDirectory, "loops.array_access_pct", "d.side = 'bare' AND name LIKE '2026.0/%'",
		"CQA's files lack the score, and expert_loops.csv is not read beside them",
	},
	{
		notInDirectory, "functions.reported_efficiency functions.reported_potential_pct " +
			"loops.reported_efficiency loops.reported_potential_pct", "d.side = 'bare'",
		"MAQAO works out efficiencies when it writes the pages",
	},
	{
		notInDirectory, "functions.reported_efficiency functions.reported_potential_pct",
		"d.side = 'whole' AND name LIKE '2026.0/%'",
		"the large page of functions is not read where the files have the flags and the nesting",
	},
}
