package engine

import (
	"database/sql"

	"github.com/perfql/perfql/engine/internal/compare"
)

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

// Judge holds the comparison against limits. Where there are enough repeats to tell, growth must also be
// significant. If a side has no symbols or no functions, the wall time decides, by Code if Run is not given.
//
// A comparison that means nothing is an error: a wall time that is 0 or unknown, different programs, or
// a limit on code that can only be compared by its shares.
func (c *Comparison) Judge(limits Limits) (Verdict, error) {
	verdict, err := c.internal().Judge(compare.Limits(limits))
	return Verdict(verdict), err
}

// Gate is Judge with a limit on the runs alone.
func (c *Comparison) Gate(percent float64) (passed bool, verdicts []string, err error) {
	verdict, err := c.Judge(Limits{Run: sql.NullFloat64{Float64: percent, Valid: true}})
	return verdict.Passed, verdict.Reasons, err
}
