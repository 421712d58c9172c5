package schema

// CallPath is a row of call_paths.
type CallPath struct {
	Stack        []string `col:"stack,required" doc:"The short names of the callers, the outermost first, and last that of the function that took the time."`
	Frames       []int64  `col:"frames,required" doc:"The same as numbers in call_frames, which has each one's module, full name and call site."`
	LoopID       Int      `col:"loop_id" doc:"The loop of the last function that took the time, where the report tells."`
	CallersKnown bool     `col:"callers_known" doc:"False for the part of a function's time that no path explains. The stack is then that function alone."`
	Coverage     Float    `col:"coverage_pct" doc:"The path's own share of the run. No sample is in two rows."`
	Cost         Float    `col:"cost" doc:"That share in the run's unit."`
}

// CallFrame is a row of call_frames.
type CallFrame struct {
	Frame Int `col:"frame" doc:"Its number in the run."`
	Names
	File string `col:"file" doc:"The source file, without folders, where the function makes the next call or takes the time."`
	Line Int    `col:"line" doc:"The line in that file."`
	Role string `col:"role" doc:"As in functions."`
}

// CallEdge is a row of call_edges.
type CallEdge struct {
	Caller       string `col:"caller" doc:"The calling function's full name."`
	Callee       string `col:"callee" doc:"The called function's full name."`
	File         string `col:"file" doc:"The source file of the call, without folders."`
	Line         Int    `col:"line" doc:"The line of the call."`
	Coverage     Float  `col:"coverage_pct" doc:"The share of the run that is under this call, with a sample counted once under recursion. It is a lower bound where call_paths_pct is below 100."`
	Calls        Int    `col:"calls" doc:"How often the call was made, where the profiler counts."`
	CallerModule string `col:"caller_module" doc:"The caller's executable or library."`
	CalleeModule string `col:"callee_module" doc:"The callee's."`
}

// Counter is a row of counters.
type Counter struct {
	Module   string `col:"module" doc:"The executable or library that holds the code."`
	Function string `col:"function" doc:"The function's readable full name."`
	Event    string `col:"event,required" doc:"What was counted."`
	Unit     string `col:"unit" doc:"Its unit. NULL if the report does not tell."`
	Value    Float  `col:"value" doc:"The function's own count over all threads, without its callees."`
}
