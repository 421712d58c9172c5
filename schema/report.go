// Package schema declares what perfql stores.
//
// A column is one struct field: its `col` tag is the name, its Go type the SQL
// type, and its `doc` tag the comment. The DDL, the comments in the database,
// the bulk writer and the manual's reference all follow from these fields.
//
// A `since` tag says with which database format a column came; without one it
// has been there from the first.
//
// An empty string, a zero time and an invalid Null are stored as NULL.
package schema

import "time"

// Report is everything read from one experiment: what loaders hand to the engine.
type Report struct {
	Info    Info
	Runs    []*Run
	Notices []Notice // about the report as a whole
}

// Run is one run of the application with all its rows. App and Label, with the
// report's name, are the key that every stored row starts with.
type Run struct {
	App   string
	Label string
	Facts

	Functions        []Function
	Loops            []Loop
	Regions          []Region
	ThreadFunctions  []ThreadFunction
	ThreadLoops      []ThreadLoop
	ThreadCategories []ThreadCategory
	Categories       []Category
	Metrics          []Metric
	Notices          []Notice
	CallPaths        []CallPath
	CallFrames       []CallFrame
	CallEdges        []CallEdge
	Counters         []Counter
	Advice           []Advice
	Activity         []Activity

	// ThreadSpans has the threads' start and end, where the profiler tells them. It is not stored.
	ThreadSpans []ThreadSpan

	// AllLoops is set when Loops holds every sampled loop, not only the hot ones.
	AllLoops bool
}

// ThreadSpan is when a thread began and ended, in seconds on a clock that its machine's threads share.
type ThreadSpan struct {
	Thread
	Start, End float64
}

// Info is a row of reports.
type Info struct {
	Name          string      `col:"report,required" doc:"The report's name. Later versions of one report end in @2, @3 and so on."`
	Path          string      `col:"path" doc:"Where it was read, with links resolved; - for stdin. Several files are joined by newlines."`
	Format        string      `col:"format" doc:"What was read: experiment, pages, html, text, markdown, tsv, csv or xlsx; several are joined by +."`
	ToolVersion   string      `col:"tool_version" doc:"The profiler's version, where the report states it."`
	LoadedAt      time.Time   `col:"loaded_at" doc:"When it was loaded, in UTC."`
	Tags          Map[string] `col:"tags,required" doc:"The --tag values given when it was loaded."`
	ContentHash   string      `col:"content_hash" doc:"A hash of a fixed set of the report's files. It tells a repeat from new content."`
	FileStamp     string      `col:"file_stamp" doc:"A hash of the files' names, sizes and times. While it holds, they are not read again."`
	LoaderVersion Int         `col:"loader_version" doc:"The version of the loaders that read it. If theirs is higher, loading the same files again refreshes the report."`

	Tool      string `col:"tool" since:"2" doc:"The profiler: maqao, perf, folded, pprof, callgrind, gprof, cube, caliper, tau, hpctoolkit, nsys or rocprof."`
	Family    string `col:"family" since:"2" doc:"The name that all versions of the report share."`
	Version   Int    `col:"version" since:"2" doc:"Its number in the family, from 1. The highest is the latest."`
	FamilyID  string `col:"family_id" since:"2" doc:"Tells the family from another machine's of the same name, through any number of exports."`
	FilesRead Int    `col:"files_read" since:"2" doc:"How many files it was read from. If a later load finds the same content with more files to read, it refreshes the report."`
	GivenApp  string `col:"given_app" since:"2" doc:"The application, if it was given with --app."`
}

// Facts is a row of runs.
type Facts struct {
	Index              Int         `col:"run_index" doc:"The run's position in its report, from 0."`
	Config             string      `col:"config" doc:"Names the run's configuration. Repeats of one configuration share it; otherwise it is the run's label."`
	Processes          Int         `col:"processes" doc:"Processes (MPI ranks). The tag processes overrides the report."`
	Threads            Int         `col:"threads" doc:"Threads configured per process; NULL if none are. The tag threads overrides the report."`
	ObservedProcesses  Int         `col:"observed_processes" doc:"Processes that the profiler saw."`
	ObservedThreads    Int         `col:"observed_threads" doc:"Threads that the profiler saw in all processes, helper threads included."`
	Workers            Int         `col:"workers" doc:"The ranks and threads that ran side by side: as configured, unless the profile shows that fewer or other ones ran. Helper threads do not count, and threads that follow each other count once."`
	Nodes              Int         `col:"nodes" doc:"Machines."`
	Wall               Float       `col:"wall_s" doc:"Wall time. NULL if the report neither states nor implies one."`
	WallEstimated      bool        `col:"wall_estimated" doc:"True when wall_s is worked out from a table's rows and not reported."`
	Profiled           Float       `col:"profiled_s" doc:"The longest time that any thread was active. The functions' time_s add up to it."`
	ThreadSum          Float       `col:"thread_sum_s" doc:"The active time of all threads together. A coverage_pct is a share of it."`
	ThreadSumEstimated bool        `col:"thread_sum_estimated" doc:"True when thread_sum_s is an upper estimate from the slowest threads, for want of figures per thread."`
	StartedAt          time.Time   `col:"started_at" doc:"When the experiment began, on the machine's local clock."`
	Host               string      `col:"host" doc:"The machine's name."`
	Arch               string      `col:"arch" doc:"Instruction set, such as x86_64."`
	Microarch          string      `col:"microarch" doc:"Micro-architecture, such as ZEN_V4."`
	CPU                string      `col:"cpu" doc:"Processor model."`
	Experiment         string      `col:"experiment" doc:"The name that the user gave the experiment."`
	Parallelism        string      `col:"parallelism" doc:"The runtimes that the profiler saw at work, such as MPI; OpenMP."`
	Executable         string      `col:"executable" doc:"The program's path, as configured."`
	Command            string      `col:"command" doc:"The run command, with MAQAO's placeholders such as <executable>. Secrets in it, as in all text, are <masked>."`
	MPICommand         string      `col:"mpi_command" doc:"The MPI launcher's command."`
	Dataset            string      `col:"dataset" doc:"The input directory."`
	Comments           string      `col:"comments" doc:"The user's comments on the experiment."`
	Env                Map[string] `col:"env" doc:"Environment variables that steer a run or that its configuration sets. A value that may be a secret is <masked>."`

	Event             string `col:"event" since:"2" doc:"What the profiler counted or sampled, such as cycles. NULL if the report does not tell."`
	Unit              string `col:"unit" since:"2" doc:"The unit of cost: s, cycles, instructions, samples, bytes and so on. NULL if the report does not tell."`
	Cost              Float  `col:"cost" since:"2" doc:"The total over all threads, in that unit. In seconds it is thread_sum_s, and an estimate where that is one."`
	SamplePeriod      Float  `col:"sample_period_s" since:"2" doc:"The time between two samples of a thread. NULL if the run was not sampled."`
	ConfiguredWorkers Int    `col:"configured_workers" since:"2" doc:"The workers that the experiment was set up to use. NULL if it states none."`
	WorkersEstimated  bool   `col:"workers_estimated" since:"2" doc:"True when threads were taken to follow each other, for want of their start and end."`
	Scaling           string `col:"scaling" since:"2" doc:"strong or weak, where the experiment states how its problem grows with the workers."`
	CallPathsPct      Float  `col:"call_paths_pct" since:"2" doc:"The share of the run whose callers are known. NULL if the report has no call paths."`
	SetupKey          string `col:"setup_key" since:"2" doc:"Equal for runs with the same application, command, dataset and processor model, whatever their build, host, date or workers."`
}

// Category is a row of categories.
type Category struct {
	Category string `col:"category,required" doc:"Exe, MPI, OMP, Math, System, IO, Memory and so on, or a library that the user made a category."`
	Coverage Float  `col:"coverage_pct" doc:"Share of the samples of all threads."`
	Role     string `col:"role" since:"2" doc:"What the category's time is spent on, as in functions."`
}

// Metric is a row of run_metrics.
type Metric struct {
	Metric string `col:"metric,required" doc:"The profiler's key for it, such as MAQAO's application_time, whatever the page calls it, or a key of Caliper's metadata."`
	Value  Float  `col:"value" doc:"The value, if it is a number."`
	Text   string `col:"text" doc:"The value, if it is not a number."`
}

// Notice is a row of notices.
type Notice struct {
	Origin
	Message string `col:"message,required" doc:"What was repaired or is in doubt."`
	Warning bool   `col:"warning" since:"2" doc:"True if the doubt can change an answer. A load tells of those, and check lists them."`
}

// Origin is the place in a report that a row came from.
type Origin struct {
	OriginFile string `col:"origin_file" doc:"The file that the row was read from."`
	OriginLine Int    `col:"origin_line" doc:"Its line in that file, from 1."`
}

// At returns the origin for a line of a file. Line 0 stands for the whole file.
func At(file string, line int) Origin {
	return Origin{file, Int{int64(line), line > 0}}
}
