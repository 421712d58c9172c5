package compare

import "fmt"

// Gate reports whether no run is slower by more than a limit in percent, with a line on each pair of runs.
func (c *Comparison) Gate(limit float64) (passed bool, verdicts []string, err error) {
	passed = true
	for _, run := range c.Changes {
		if run.Kind != runKind || run.isOneSided() {
			continue
		}
		percent, known := run.Percent()
		if !known {
			return false, nil, fmt.Errorf("the gate needs both wall times, and %s lacks one", run.Name)
		}
		fails, verdict := gateRun(run, percent, limit)
		passed = passed && !fails
		verdicts = append(verdicts, verdict)
	}
	return passed, verdicts, nil
}

// gateRun fails a run that is above the limit, unless there are enough repeats to put that down to chance.
func gateRun(run Change, percent, limit float64) (fails bool, verdict string) {
	isAbove := percent > limit+roundingError
	place := "within"
	if isAbove {
		place = "above"
	}
	verdict = fmt.Sprintf("%s is %+.1f%%, %s the limit of %g%%", run.Name, percent, place, limit)
	switch {
	case !run.P.Valid:
		return isAbove, verdict + "; there are too few repeats to test significance, so the threshold alone decides"
	case isAbove && run.P.Float64 >= significance:
		return false, verdict + fmt.Sprintf(", but not significantly (p = %.2g)", run.P.Float64)
	}
	return isAbove, verdict + fmt.Sprintf(" (p = %.2g)", run.P.Float64)
}
