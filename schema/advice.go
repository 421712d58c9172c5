package schema

// Analysis is what a static model of the processor says of one iteration of a machine loop, with its
// data in the L1 cache. Nested loops and callees are left out, and several paths count by their mean.
type Analysis struct {
	Cycles       Float  `col:"cycles" since:"2" doc:"Cycles for one iteration of the machine loop, with its data in the L1 cache; the mean over its paths."`
	LimitedBy    string `col:"limited_by" since:"2" doc:"What sets those cycles: front end, ports, divider or dependency. Ties are joined by a comma and a space."`
	Flops        Float  `col:"flops" since:"2" doc:"Floating-point operations in one iteration."`
	BytesLoaded  Float  `col:"bytes_loaded" since:"2" doc:"Bytes loaded in one iteration."`
	BytesStored  Float  `col:"bytes_stored" since:"2" doc:"Bytes stored in one iteration."`
	Paths        Int    `col:"paths" since:"2" doc:"The ways through the loop's body."`
	Calls        Float  `col:"calls" since:"2" doc:"Distinct functions that one iteration calls, as a mean over its paths."`
	UnrollFactor Int    `col:"unroll_factor" since:"2" doc:"How many iterations of the source loop one iteration does."`
	UnrollRole   string `col:"unroll_role" since:"2" doc:"Its part in an unrolled or vectorised source loop, such as main or peel/tail."`
}

// Advice is a row of advice.
type Advice struct {
	Module   string `col:"module" doc:"The executable or library that holds the code. NULL for the whole run."`
	Function string `col:"function" doc:"The function's readable full name. NULL for the whole run."`
	LoopID   Int    `col:"loop_id" doc:"The loop, as in loops. NULL for the whole run."`
	Source   string `col:"source,required" doc:"Who gives it: static (the analysis of the loop's mean path), summary (the summary's issues for the loop) or experiment (its checks of the run)."`
	Severity string `col:"severity" doc:"high, medium or low."`
	Title    string `col:"title,required" doc:"The problem in a few words."`
	Text     string `col:"text" doc:"What was found, as plain text."`
	Remedy   string `col:"remedy" doc:"What to try, where the report says."`
}

// The sources of advice.
const (
	StaticAdvice     = "static"
	SummaryAdvice    = "summary"
	ExperimentAdvice = "experiment"
)

// The severities of advice.
const (
	High   = "high"
	Medium = "medium"
	Low    = "low"
)

// Activity is a row of activity.
type Activity struct {
	From          Float `col:"from_s" doc:"When the slice of time begins, from the start of the run."`
	To            Float `col:"to_s" doc:"When it ends."`
	ActiveThreads Float `col:"active_threads" doc:"Threads at work in it, in all processes, as a mean over the slice."`
}
