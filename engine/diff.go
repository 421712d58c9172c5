package engine

import (
	"context"
	"database/sql"

	"github.com/perfql/perfql/engine/internal/compare"
	"github.com/perfql/perfql/internal/lists"
)

// Comparison is what changed between two reports.
type Comparison struct {
	Old, New string // the reports' names
	// Setup says what differs in how they were run, a line each.
	Setup []string
	// Notes tell where the reports hold too little for a full comparison.
	Notes []string
	// Changes has the runs first, and then each kind by the size of its change.
	Changes []Change
	// Compared has each pair of runs that both reports have.
	Compared []Pair

	db       *DB
	pairs    int
	evidence compare.Evidence
}

// Pair is a configuration of the old report, and its partner in the new one.
type Pair struct {
	// Runs is as in the pair's Changes.
	Runs string
	// OldRun and NewRun are labels as they are stored, and so not masked. Of repeats, each is the median one.
	OldRun, NewRun string
	// Setup has the lines of the Comparison's that hold for this pair.
	Setup  []string
	Joined []Joined
}

// Joined is functions that a comparison counts as one although their code_key differs, as after inlining.
type Joined = struct {
	Label    string
	CodeKeys []string
}

// Change is one row of a Comparison. Times are medians over repeats.
type Change struct {
	Kind string // run, category, module, function, loop or region
	Name string
	// Status is slower, faster, same, noise (too small a change to tell), minor
	// (significant, but under 2% of the code or 0.1% of the run), added or removed;
	// or unknown, for a run without a wall time.
	Status   string
	Old, New sql.NullFloat64
	// P is the rank test's p-value; NULL with too few repeats for it ever to be significant.
	P sql.NullFloat64
	// Runs names the pair of runs compared.
	Runs string
	// Unit is that of Old and New: s, another unit of cost such as instructions, or % for shares of the run.
	// In any but s, the statuses more and less take the place of slower and faster.
	Unit string
	// Label is a name for people: a function's short name, or a loop's or region's id and place.
	Label string
	// Within is, for a loop or region, the Name of its function's row. It is empty if there is no such row.
	Within string
	// Role is that of a function, as in functions.role, or of the function that a loop or region is in.
	Role string
	// Inlined lists, by their short names, the functions that a side has inlined into this one.
	// Their time counts in this row on both sides.
	Inlined string
	// Slight is true for added or removed code that takes so little that it may only have escaped sampling.
	Slight bool
	// OldRepeats and NewRepeats count the figures of which Old and New are the medians.
	OldRepeats, NewRepeats int
}

// Delta returns the change in its unit. Code that one side lacks took no time there.
func (c Change) Delta() float64 { return compare.Change(c).Delta() }

// Percent returns the change against the old time, if there are both times.
func (c Change) Percent() (float64, bool) { return compare.Change(c).Percent() }

// Diff compares two reports. Each is a path, which is loaded for the purpose, or
// the name of a report in the database; either may end in :RUN to choose one run.
// One that is neither gives ErrNotStored, if the database holds no reports at all.
func (db *DB) Diff(ctx context.Context, options LoadOptions, old, next string) (*Comparison, error) {
	operands, err := db.operands(ctx, options, old, next)
	if err != nil {
		return nil, err
	}
	found, err := compare.Reports(ctx, db.session, operands[0], operands[1])
	if err != nil {
		return nil, publicError(err)
	}
	c := &Comparison{Old: found.Old, New: found.New, Setup: found.Setup, Notes: found.Notes, db: db, pairs: found.Pairs}
	c.evidence = found.Evidence
	c.Compared = lists.Map(found.Compared, func(p compare.Pair) Pair { return Pair(p) })
	for _, change := range found.Changes {
		c.Changes = append(c.Changes, Change(change))
	}
	return c, nil
}

func (c *Comparison) internal() *compare.Comparison {
	inner := &compare.Comparison{Old: c.Old, New: c.New, Pairs: c.pairs, Evidence: c.evidence}
	for _, change := range c.Changes {
		inner.Changes = append(inner.Changes, compare.Change(change))
	}
	return inner
}

// SplitSetup parts the lines of Setup into what is known to differ, and what
// cannot be compared because it is masked.
func (c *Comparison) SplitSetup() (changed, unknown []string) { return compare.SplitSetup(c.Setup) }

// SplitNotes parts the Notes into those that put the whole comparison in doubt, and the others.
func (c *Comparison) SplitNotes() (warnings, others []string) {
	for _, note := range c.Notes {
		if compare.IsWarning(note) {
			warnings = append(warnings, note)
		} else {
			others = append(others, note)
		}
	}
	return warnings, others
}

// Result returns the changes as rows: kind, name, status, old_s, new_s, delta_s,
// delta_pct, p_value and, if several pairs of runs were compared, runs.
// If any change is not in seconds, unit, old, new and delta take the place of the columns in _s.
func (c *Comparison) Result(ctx context.Context) (*Result, error) {
	rows, err := c.internal().Result(ctx, c.db.session)
	if err != nil {
		return nil, publicError(err)
	}
	return publicResult(rows), nil
}
