package engine

import "database/sql"

// Limits are the percentages at which a gate fails. One that is not Valid is no limit.
type Limits struct {
	// Run is by how much a run may be slower.
	Run sql.NullFloat64
	// Code is by how much one function may grow, as a share of the old run.
	Code sql.NullFloat64
}

// Verdict is what a gate found.
type Verdict struct {
	Passed bool
	// Reasons has a sentence on each pair of runs and on each function above the limit, the worst first.
	Reasons []string
}

// Judge holds the comparison against limits.
func (c *Comparison) Judge(limits Limits) (Verdict, error) {
	passed, reasons, err := c.internal().Gate(limits.Run.Float64)
	return Verdict{Passed: passed, Reasons: reasons}, err
}

// Gate is Judge with a limit on the runs alone.
func (c *Comparison) Gate(percent float64) (passed bool, verdicts []string, err error) {
	verdict, err := c.Judge(Limits{Run: sql.NullFloat64{Float64: percent, Valid: true}})
	return verdict.Passed, verdict.Reasons, err
}
