package engine

// Diagnosis says where the time of one run goes. In it and in its parts, a nil pointer is unknown.
type Diagnosis struct {
	App    string `json:"app"`
	Report string `json:"report"`
	Run    string `json:"run"`
	// Runs is how many runs the report has.
	Runs          int      `json:"runs"`
	Workers       *int64   `json:"workers"`
	WallS         *float64 `json:"wall_s"`
	WallEstimated bool     `json:"wall_estimated"`

	// Doubts are the rows of the query doubts, the worst first.
	Doubts []Doubt `json:"doubts"`
	// Budget divides the wall time. A run without one has shares of its samples by role, with no seconds.
	Budget []BudgetPart `json:"budget"`
	// Costs are the largest rows of the query costs, and MoreCosts counts the others.
	Costs     []Cost `json:"costs"`
	MoreCosts int    `json:"more_costs"`
	// MostToGain is the cost with the largest known gain. It need not be among Costs.
	MostToGain *Cost `json:"most_to_gain"`

	// Code is the function or loop that was asked for. With it, there are no doubts, budget or costs.
	Code []Code `json:"code,omitempty"`
}

// Doubt is a reason not to trust a measurement.
type Doubt struct {
	Kind  string `json:"kind"`
	Doubt string `json:"doubt"`
}

// BudgetPart is one use of a run's time.
type BudgetPart struct {
	Part  string   `json:"part"`
	TimeS *float64 `json:"time_s"`
	// SharePct is a share of the wall time, or of the samples if there is no TimeS.
	SharePct float64 `json:"share_pct"`
}

// Cost is a row of the query costs, whose header explains the columns.
type Cost struct {
	Kind     string   `json:"kind"`
	Target   string   `json:"target"`
	Location *string  `json:"location"`
	TimeS    *float64 `json:"time_s"`
	SharePct float64  `json:"share_pct"`
	ShareOf  string   `json:"share_of"`
	Evidence *string  `json:"evidence"`
	Remedy   *string  `json:"remedy"`
	GainS    *float64 `json:"gain_s"`
	// GainPct is GainS as a share of the wall time.
	GainPct   *float64 `json:"gain_pct"`
	Function  *string  `json:"function"`
	ShortName *string  `json:"short_name"`
	LoopID    *int64   `json:"loop_id"`
}

// Code is a function with its clones and outlined parts, or a loop if it has a LoopID.
type Code struct {
	Module   *string `json:"module"`
	Function *string `json:"function"`
	LoopID   *int64  `json:"loop_id"`
	// Parts has the full name of each function that is counted.
	Parts    []string `json:"parts"`
	Location *string  `json:"location"`
	// TimeS is the time on the clock, without callees, and for a loop without nested loops.
	TimeS       *float64 `json:"time_s"`
	WallPct     *float64 `json:"wall_pct"`
	CoveragePct *float64 `json:"coverage_pct"`
	// WithCalleesPct is a function's share of the samples with all that call chains show it to call.
	WithCalleesPct *float64 `json:"with_callees_pct"`
	// ExplainedPct is the share of those samples whose callers are known.
	ExplainedPct *float64     `json:"explained_pct"`
	Threads      *ThreadTimes `json:"threads"`
	Callers      []Call       `json:"callers"`
	Callees      []Call       `json:"callees"`
	Loops        []LoopCost   `json:"loops"`
	Regions      []RegionCost `json:"regions"`
	Advice       []Advice     `json:"advice"`
	// Page is the file of the profiler's own page on this code, if it exists.
	Page *string `json:"page"`
}

// ThreadTimes sums up the threads that ran some code.
type ThreadTimes struct {
	Count   *int64   `json:"count"`
	MinS    *float64 `json:"min_s"`
	MeanS   *float64 `json:"mean_s"`
	MaxS    *float64 `json:"max_s"`
	Slowest *string  `json:"slowest"`
}

// Call is a caller or a callee, with the line of the call.
type Call struct {
	Name     string  `json:"name"`
	Location *string `json:"location"`
	// SharePct is a share of the code's samples with its callees, and CoveragePct one of the run's.
	SharePct    float64 `json:"share_pct"`
	CoveragePct float64 `json:"coverage_pct"`
}

// LoopCost is a loop's time without nested loops, and what limits it.
type LoopCost struct {
	LoopID      *int64   `json:"loop_id"`
	Location    *string  `json:"location"`
	TimeS       *float64 `json:"time_s"`
	WallPct     *float64 `json:"wall_pct"`
	CoveragePct *float64 `json:"coverage_pct"`
	Evidence    *string  `json:"evidence"`
	Remedy      *string  `json:"remedy"`
	GainS       *float64 `json:"gain_s"`
	GainPct     *float64 `json:"gain_pct"`
}

// RegionCost is a parallel region's time, and the part of it in synchronisation.
type RegionCost struct {
	Location *string  `json:"location"`
	TimeS    *float64 `json:"time_s"`
	SyncS    *float64 `json:"sync_s"`
}

// Advice is a problem that the profiler points out. Text is about the first of LoopIDs, which is the costliest.
type Advice struct {
	Severity *string `json:"severity"`
	Title    *string `json:"title"`
	Text     *string `json:"text"`
	Remedy   *string `json:"remedy"`
	LoopIDs  []int64 `json:"loop_ids"`
}
