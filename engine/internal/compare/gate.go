package compare

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits are the percentages at which a gate fails. The type of that name in package engine documents it.
type Limits struct{ Run, Code sql.NullFloat64 }

// Verdict is what a gate found. The type of that name in package engine documents it.
type Verdict struct {
	Passed  bool
	Reasons []string
}

// Evidence is what a gate must know of each pair of runs beyond its rows. The key is Change.Runs.
type Evidence map[string]pairEvidence

type pairEvidence struct {
	// unrelated says why the sides are different programs. It is empty if they may be one.
	unrelated string
	// blind says why no function can be judged, such as for want of symbols.
	blind string
	// grown has the functions that take more on the new side. total is the old run, in their unit.
	grown []Change
	total float64
	unit  string
}

const unrelatedNote = "these look like different programs: "

// IsWarning reports whether a note puts the whole comparison in doubt.
func IsWarning(note string) bool { return strings.HasPrefix(note, unrelatedNote) }

// examine keeps the evidence on a pair, and notes if its sides are different programs. runs names the pair.
func (c *Comparison) examine(ctx context.Context, code *source, pair configPair, tables []*table, runs string) error {
	functions := tables[kindPosition(functionKind)]
	old := programOf(pair.old, tables, 0)
	next := programOf(pair.next, tables, 1)
	unrelated, err := whyUnrelated(ctx, code.db, old, next, functions.matches)
	if err != nil {
		return err
	}
	if unrelated != "" {
		c.note(unrelatedNote + unrelated)
	}
	if c.Evidence == nil {
		c.Evidence = Evidence{}
	}
	c.Evidence[runs] = pairEvidence{
		unrelated: unrelated,
		blind:     cmp.Or(old.blindness(), next.blindness()),
		grown:     c.grownCode(functions, tables[kindPosition(moduleKind)], old, next),
		total:     functions.scales[0].total,
		unit:      functions.unit,
	}
	return nil
}

// finding is a run or a function, held against its limit.
type finding struct {
	fails bool
	// excess is by how many points it is above the limit.
	excess float64
	// isWaiting marks time in MPI or a threading runtime, which mostly follows from other code.
	isWaiting bool
	sentence  string
}

// Judge holds the comparison against limits. It is an error if the comparison means nothing.
func (c *Comparison) Judge(limits Limits) (Verdict, error) {
	for _, limit := range []sql.NullFloat64{limits.Run, limits.Code} {
		if limit.Valid && !(limit.Float64 >= 0) {
			return Verdict{}, fmt.Errorf("a limit is a percentage of 0 or more, not %g", limit.Float64)
		}
	}
	if !limits.Run.Valid && !limits.Code.Valid {
		return Verdict{}, errors.New("the gate needs a limit")
	}
	var findings []finding
	var unpaired []string
	for _, run := range c.Changes {
		switch {
		case run.Kind != runKind:
		case run.isOneSided():
			unpaired = append(unpaired, run.Name+" is not judged, since only one side has that run")
		default:
			found, err := c.judgePair(run, limits)
			if err != nil {
				return Verdict{}, err
			}
			findings = append(findings, found...)
		}
	}
	if len(findings) == 0 {
		return Verdict{}, fmt.Errorf("the gate has no pair of runs to judge in %s and %s", c.Old, c.New)
	}
	slices.SortStableFunc(findings, failuresFirst)
	verdict := Verdict{Passed: !findings[0].fails}
	for _, f := range findings {
		verdict.Reasons = append(verdict.Reasons, f.sentence)
	}
	verdict.Reasons = append(verdict.Reasons, unpaired...)
	return verdict, nil
}

func failuresFirst(a, b finding) int {
	switch {
	case a.fails && !b.fails:
		return -1
	case b.fails && !a.fails:
		return 1
	case b.isWaiting && !a.isWaiting:
		return -1
	case a.isWaiting && !b.isWaiting:
		return 1
	}
	return cmp.Compare(b.excess, a.excess)
}

// judgePair returns at least one finding on a pair of runs.
func (c *Comparison) judgePair(run Change, limits Limits) ([]finding, error) {
	evidence := c.Evidence[run.Runs]
	if err := checkMeaning(run, evidence); err != nil {
		return nil, err
	}
	if limits.Code.Valid && evidence.blind != "" {
		f := judgeRun(run, cmp.Or(limits.Run, limits.Code).Float64)
		f.sentence += "; no function is judged, since " + evidence.blind
		return []finding{f}, nil
	}
	var findings []finding
	if limits.Run.Valid {
		findings = append(findings, judgeRun(run, limits.Run.Float64))
	}
	if !limits.Code.Valid {
		return findings, nil
	}
	ofCode, err := judgeCode(evidence, run.Runs, c.Pairs > 1, limits.Code.Float64)
	return append(findings, ofCode...), err
}

// checkMeaning refuses a pair of runs on which any verdict would mislead.
func checkMeaning(run Change, evidence pairEvidence) error {
	switch {
	case evidence.unrelated != "":
		return fmt.Errorf("the gate cannot judge different programs: %s", evidence.unrelated)
	case !run.Old.Valid || !run.New.Valid:
		return fmt.Errorf("the gate needs both wall times, and %s lacks one", run.Name)
	case !(run.Old.Float64 > 0):
		return fmt.Errorf("the gate cannot judge %s: the old run took %g %s", run.Name, run.Old.Float64, run.Unit)
	case !(run.New.Float64 > 0):
		return fmt.Errorf("the gate cannot judge %s: the new run took %g %s", run.Name, run.New.Float64, run.Unit)
	}
	return nil
}

// judgeRun fails a run that is above the limit, unless there are enough repeats to put that down to chance.
func judgeRun(run Change, limit float64) finding {
	percent, _ := run.Percent() // checkMeaning has seen both times.
	f := finding{excess: percent - limit}
	f.fails = f.excess > roundingError
	place := "within"
	if f.fails {
		place = "above"
	}
	f.sentence = fmt.Sprintf("%s is %+.1f%%, %s the limit of %g%%", run.Name, percent, place, limit)
	if !run.P.Valid {
		f.sentence += "; there are too few repeats to test significance, so the threshold alone decides"
	}
	return f.withSignificance(run.P)
}

// withSignificance adds a p-value, if there is one, and lets pass what may be chance.
func (f finding) withSignificance(p sql.NullFloat64) finding {
	if !p.Valid {
		return f
	}
	if f.fails && p.Float64 >= significance {
		f.fails = false
		f.sentence += ", but not significantly"
	}
	f.sentence += fmt.Sprintf(" (p = %.2g)", p.Float64)
	return f
}
