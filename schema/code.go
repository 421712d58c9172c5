package schema

// Names identifies a function.
type Names struct {
	Module    string `col:"module" doc:"The executable or library that holds the code."`
	Function  string `col:"function" doc:"The function's readable full name. It ends in ... where the report cut it."`
	ShortName string `col:"short_name" doc:"The name without return type, arguments, template arguments or clone suffix. An outlined OpenMP body has its function's, and a Fortran routine's has no module or underscore."`
}

// Source is a range of source lines.
type Source struct {
	File      string `col:"file" doc:"The main source file, without folders. NULL without debug information."`
	LineFirst Int    `col:"line_first" doc:"The first line in that file."`
	LineLast  Int    `col:"line_last" doc:"The last line in that file."`
}

// Cost is what a function costs with its loops and without its callees, or a
// loop without its nested loops.
type Cost struct {
	Coverage      Float `col:"coverage_pct" doc:"Share of the samples of all threads. A function counts its loops and not its callees; a loop leaves out nested loops."`
	Time          Float `col:"time_s" doc:"That share of the profiled time. It hides serial code, since idle threads are not sampled: rank by max_thread_s."`
	MaxThread     Float `col:"max_thread_s" doc:"The slowest thread's time: what the code costs on the clock."`
	MaxThreadPct  Float `col:"max_thread_pct" doc:"The slowest thread's time as a share of the wall time, where that is reported."`
	MinThread     Float `col:"min_thread_s" doc:"The least time among the threads that ran the code."`
	AvgThread     Float `col:"avg_thread_s" doc:"The mean time of the threads that ran the code."`
	ThreadSum     Float `col:"thread_sum_s" doc:"The time of all threads together: the work done. NULL on most pages."`
	ActiveThreads Int   `col:"active_threads" doc:"Threads that were sampled in the code, in all processes."`

	CoverageDeviation Float `col:"coverage_deviation" doc:"Standard deviation of the coverage between threads, in points."`
	TimeDeviation     Float `col:"time_deviation" doc:"Standard deviation of the time between threads, in seconds."`
	GFlops            Float `col:"gflops" doc:"Billions of floating-point operations a second, where they were counted."`
}

// Reported is MAQAO's own verdict on how code scales.
type Reported struct {
	Efficiency Float `col:"reported_efficiency" doc:"MAQAO's parallel efficiency against the reference run. It may count helper threads. From pages; an experiment directory has it for the hotter loops."`
	Potential  Float `col:"reported_potential_pct" doc:"MAQAO's share of the run that perfect efficiency would save."`
}

// Provenance says where a row came from, and keeps the cells that no column takes.
type Provenance struct {
	Origin
	Extra Map[string] `col:"extra,required" doc:"The cells that no column holds, by their header less the run's label."`
}

// Function is a row of functions.
type Function struct {
	Names
	Symbol string `col:"symbol" doc:"The name as printed or linked, where it differs from function."`
	Source
	Cost
	OutsideLoopsPct Float        `col:"outside_loops_pct" doc:"The part of coverage_pct that is in none of the function's loops."`
	OutsideLoops    Float        `col:"outside_loops_s" doc:"The part of time_s that is in none of the function's loops."`
	Category        string       `col:"category" doc:"The category with most of its samples."`
	Categories      Map[float64] `col:"categories" doc:"The percentage of its samples in each category."`
	CompilerOptions string       `col:"compiler_options" doc:"The compiler and its flags. It may be a version banner alone: the flags are then unknown."`
	Reported
	FunctionID   Int    `col:"function_id" doc:"MAQAO's number for it, per module and per build."`
	SourceRanges string `col:"source_ranges" doc:"All its source ranges, where the report lists more than one."`
	Provenance

	OwnCost     Float  `col:"cost" since:"2" doc:"Its own cost over all threads, in the run's unit: with its loops and without its callees. It is 0 for a caller that was never sampled."`
	WithCallees Float  `col:"with_callees_pct" since:"2" doc:"Its share of the run with all that it calls, with a sample counted once under recursion. It is a lower bound where call_paths_pct is below 100."`
	Calls       Int    `col:"calls" since:"2" doc:"How often it was called, where the profiler counts."`
	Role        string `col:"role" since:"2" doc:"What its time is spent on: program, math-library, mpi, sync (waiting in a threading runtime), atomics or system."`
	CodeKey     string `col:"code_key" since:"2" doc:"Equal for the same function in another build, by any compiler. Its clones and outlined parts share it. It starts with the library, or with exe, or with the executable's name in a run of several programs."`
}

// Loop is a row of loops.
type Loop struct {
	Names
	LoopID   Int    `col:"loop_id" doc:"MAQAO's number for the loop, per module and per build."`
	Parent   Int    `col:"parent_loop_id" doc:"The nearest enclosing loop among the rows. NULL for an outermost loop, or where nesting is unknown."`
	Depth    Int    `col:"depth" doc:"1 for an outermost loop, 2 inside it, and so on. NULL where nesting is unknown."`
	Level    string `col:"level" doc:"Single, Outermost, InBetween or Innermost."`
	TreePath string `col:"tree_path" doc:"Sorts a function's loops as a tree, the costliest first: four digits for each level, as in 0001.0002."`
	Source
	Cost
	InclusivePct       Float `col:"inclusive_pct" doc:"coverage_pct with nested loops."`
	Inclusive          Float `col:"inclusive_s" doc:"time_s with nested loops."`
	InclusiveMaxThread Float `col:"inclusive_max_thread_s" doc:"max_thread_s with nested loops, where the report has it."`

	Vectorization          Float `col:"vectorization_pct" doc:"Share of instructions that are vector instructions. Like all static analysis, NULL for the colder loops."`
	VectorLength           Float `col:"vector_length_pct" doc:"How much of the vector width they use."`
	SpeedupNoScalarInt     Float `col:"speedup_no_scalar_int" doc:"The loop's speed-up without scalar integer and address instructions."`
	SpeedupFPVectorized    Float `col:"speedup_fp_vectorized" doc:"The loop's speed-up if its floating-point arithmetic were vectorized."`
	SpeedupFullyVectorized Float `col:"speedup_fully_vectorized" doc:"The loop's speed-up if all of it were vectorized. Where a loop's paths gain unequally, the pages of MAQAO 2.10 are a few percent off in the three speed-ups."`
	SpeedupBalanced        Float `col:"speedup_balanced" doc:"The loop's speed-up if the threads that ran it shared it evenly."`
	Stride0                Float `col:"stride_0" doc:"Memory streams at a constant address, as a mean over the loop's paths."`
	Stride1                Float `col:"stride_1" doc:"Contiguous memory streams."`
	StrideN                Float `col:"stride_n" doc:"Memory streams with a constant stride above 1."`
	StrideUnknown          Float `col:"stride_unknown" doc:"Memory streams whose stride is not known."`
	StrideIndirect         Float `col:"stride_indirect" doc:"Memory streams through an index or a pointer."`
	ArrayAccess            Float `col:"array_access_pct" doc:"MAQAO's score for the data layout; 100 is contiguous. It also prints 0 where it found no array."`
	Analysis
	Reported
	FunctionID   Int    `col:"function_id" doc:"MAQAO's number for the loop's function."`
	SourceRanges string `col:"source_ranges" doc:"All its source ranges, where the report lists more than one."`
	Provenance
}

// Region is a row of regions.
type Region struct {
	Names
	Address          string `col:"address" doc:"The region's offset in its module, such as 0x4cdc58; from Score-P, its file and line. With module, it identifies the region."`
	Symbol           string `col:"symbol" doc:"The function's name as printed, where it differs from function."`
	File             string `col:"file" doc:"The source file, without folders."`
	Line             Int    `col:"line" doc:"The line in that file."`
	Level            Int    `col:"level" doc:"0 for a region that is not inside another."`
	AncestorThread   Int    `col:"ancestor_thread" doc:"The number of the thread that opened a nested region."`
	Invoker          string `col:"invoker" doc:"Who calls the region's body on the primary thread: runtime or program."`
	Kind             string `col:"kind" doc:"parallel or teams."`
	RequestedThreads Int    `col:"requested_threads" doc:"Threads asked for."`
	Time             Float  `col:"time_s" doc:"Wall time in the region, over all instances."`
	Instances        Int    `col:"instances" doc:"Times that the region was entered. Pages round it to three digits."`
	Sync             Float  `col:"sync_s" doc:"Time in synchronisation, as a mean over threads."`
	Wait             Float  `col:"wait_s" doc:"The part of sync_s spent waiting."`
	Overhead         Float  `col:"overhead_pct" doc:"sync_s as a share of time_s, as printed. Under MPI the two can be points apart."`
	LocalSpeedup     Float  `col:"local_speedup" doc:"The region's speed-up if it were perfectly balanced."`
	GlobalSpeedup    Float  `col:"global_speedup" doc:"The application's speed-up if the region were perfectly balanced."`
	Provenance
}

// Thread identifies one thread of a run.
type Thread struct {
	Host    string `col:"host" doc:"The machine's name."`
	Process Int    `col:"process" doc:"The process id."`
	Rank    Int    `col:"rank" doc:"The process's MPI rank, where the report names ranks."`
	Thread  Int    `col:"thread" doc:"The thread id that the system gave."`
}

// Share is one thread's part of something.
type Share struct {
	Coverage Float `col:"coverage_pct" doc:"Share of this thread's samples."`
	Time     Float `col:"time_s" doc:"This thread's time."`
}

// ThreadFunction is a row of thread_functions.
type ThreadFunction struct {
	Names
	Thread
	Share
	OwnCost Float `col:"cost" since:"2" doc:"This thread's cost in the function, in the run's unit."`
}

// ThreadLoop is a row of thread_loops.
type ThreadLoop struct {
	Names
	LoopID Int `col:"loop_id" doc:"MAQAO's number for the loop, per module and per build."`
	Thread
	Share
}

// ThreadCategory is a row of thread_categories.
type ThreadCategory struct {
	Category string `col:"category,required" doc:"As in categories."`
	Thread
	Share
	Role string `col:"role" since:"2" doc:"As in categories."`
}

// The roles of code.
const (
	Program     = "program"
	MathLibrary = "math-library"
	MPI         = "mpi"
	Sync        = "sync"
	Atomics     = "atomics"
	System      = "system"
)

// Seconds is the unit of a run whose costs are times.
const Seconds = "s"

// The levels of a loop.
const (
	Single    = "Single" // in no loop, and with none inside
	Outermost = "Outermost"
	InBetween = "InBetween"
	Innermost = "Innermost"
)

// IsTop reports whether the loop is known to be in no other.
func (l *Loop) IsTop() bool { return l.Level == Single || l.Level == Outermost || l.Depth.V == 1 }

// IsLeaf reports whether the loop is known to have none inside.
func (l *Loop) IsLeaf() bool { return l.Level == Single || l.Level == Innermost }

// Contains reports whether the lines of other are among those of s.
func (s Source) Contains(other Source) bool {
	return s.LineFirst.Valid && other.LineFirst.Valid && s.File == other.File &&
		s.LineFirst.V <= other.LineFirst.V && other.LineLast.V <= s.LineLast.V
}
