package engine

import "github.com/perfql/perfql/engine/internal/compare"

// Explanation is the verdict on one pair of runs, with the few changes that explain it.
type Explanation struct {
	Run Change
	// Kind is that of the causes: function or, if a side has none, loop, region, module or category.
	// It is empty if the sides have no kind of code in common.
	Kind string
	// Comparable is true if the code is measured as the run is, so that their changes can be set against
	// each other. It is false for shares, and for costs over all threads beside a wall time.
	Comparable bool
	// Causes moved the way the run did, and Against the other way. If the run did not move or is not
	// Comparable, Causes has the largest changes of both signs. Each list has the largest first, but
	// waiting last. Each Label tells its row from the others.
	Causes, Against []Cause
	// Work and Waiting are the sums of the changes in Causes and Against. They need not add up to the
	// run's, since different functions have different slowest threads.
	Work, Waiting float64
	// Inlined has the functions into which a side has inlined others, the costliest first.
	Inlined []Change
}

// Cause is code that changed.
type Cause struct {
	Change
	// Parts are a function's loops that moved most or, failing those, its parallel regions.
	Parts []Change
}

// Moved reports whether a change is more than noise.
func (c Change) Moved() bool { return compare.Change(c).Moved() }

// IsWaiting reports whether the code is MPI or a threading runtime, whose time mostly follows from other code.
func (c Change) IsWaiting() bool { return compare.Change(c).IsWaiting() }

// Explain returns an explanation of each pair of runs: first those that grew, then those that shrank, each
// by its percentage. One has at most five causes, two against, three parts to each, and mostRows of them all.
func (c *Comparison) Explain(mostRows int) []Explanation {
	changes := make([]compare.Change, len(c.Changes))
	for i, change := range c.Changes {
		changes[i] = compare.Change(change)
	}
	var all []Explanation
	for _, e := range compare.Explain(changes, c.Notes, max(mostRows, 0)) {
		all = append(all, Explanation{
			Run:        Change(e.Run),
			Kind:       e.Kind,
			Comparable: e.Comparable,
			Causes:     explainedCauses(e.Causes),
			Against:    explainedCauses(e.Against),
			Work:       e.Work,
			Waiting:    e.Waiting,
			Inlined:    explainedChanges(e.Inlined),
		})
	}
	return all
}

func explainedCauses(causes []compare.Cause) []Cause {
	var public []Cause
	for _, cause := range causes {
		public = append(public, Cause{Change: Change(cause.Change), Parts: explainedChanges(cause.Parts)})
	}
	return public
}

func explainedChanges(changes []compare.Change) []Change {
	var public []Change
	for _, change := range changes {
		public = append(public, Change(change))
	}
	return public
}
