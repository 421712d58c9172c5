package compare

import (
	"math"
	"slices"

	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

const (
	mostCauses  = 5
	mostAgainst = 2
	mostParts   = 3

	// A cause is at least this share of the run's change. What pulls the other way must be twice as large.
	leastShareOfChange = 0.05
	// Where the run gives no change to go by, a cause is at least this share of the whole.
	leastShareOfWhole = 0.01
	// Large changes that cancel out leave the run a small one, which must not let in every trifle.
	leastShareOfLargest = 0.02
	// A loop is at least this share of its function's change.
	leastShareOfCause = 0.1
)

// IsWaiting reports whether the code is MPI or a threading runtime, whose time mostly follows from other code.
func (c Change) IsWaiting() bool {
	role := c.Role
	switch c.Kind {
	case "category":
		role = loaders.CategoryRole(c.Name)
	case "module":
		role = loaders.Role(c.Name, "", "")
	}
	return role == schema.MPI || role == schema.Sync
}

// chooseCauses picks from code, which has the largest change first.
func (e *Explanation) chooseCauses(code []Change, mostRows int) {
	hasDirection := e.Comparable && e.Run.Moved()
	least := e.leastCause(code, hasDirection)
	var with, against []Change
	for _, change := range code {
		size := math.Abs(change.Delta())
		switch {
		case !change.Moved() || size == 0 || size < least:
		case !hasDirection || change.Delta()*e.Run.Delta() > 0:
			with = append(with, change)
		case size >= 2*least:
			against = append(against, change)
		}
	}
	e.Causes = workFirst(with, min(mostCauses, mostRows))
	e.Against = workFirst(against, min(mostAgainst, mostRows-len(e.Causes)))
}

// leastCause returns the size below which a change explains too little to be named.
func (e *Explanation) leastCause(code []Change, hasDirection bool) float64 {
	var whole, largest float64
	for _, change := range code {
		whole += change.Old.Float64
		if change.Moved() && !change.IsWaiting() {
			largest = max(largest, math.Abs(change.Delta()))
		}
	}
	if hasDirection {
		return max(leastShareOfChange*math.Abs(e.Run.Delta()), leastShareOfLargest*largest)
	}
	if e.Comparable {
		whole = e.Run.Old.Float64
	}
	return max(leastShareOfWhole*whole, leastShareOfLargest*largest)
}

// workFirst keeps at most so many changes, with waiting last. Neither sort can crowd the other out.
func workFirst(changes []Change, most int) []Cause {
	var work, waiting []Cause
	for _, change := range changes {
		if change.IsWaiting() {
			waiting = append(waiting, Cause{Change: change})
		} else {
			work = append(work, Cause{Change: change})
		}
	}
	waiting = waiting[:min(len(waiting), max(most/2, most-len(work)))]
	work = work[:min(len(work), most-len(waiting))]
	return append(work, waiting...)
}

// chooseParts gives each cause its largest part before any gets a second, while there are rows left.
func (e *Explanation) chooseParts(rows rowsByKind, mostRows int) {
	var causes []*Cause
	for _, list := range [][]Cause{e.Causes, e.Against} {
		for i := range list {
			causes = append(causes, &list[i])
		}
	}
	candidates := make([][]Change, len(causes))
	for i, cause := range causes {
		candidates[i] = partsOf(cause.Change, rows["loop"])
		// A region's time includes its loops, so it only stands in for them.
		if len(candidates[i]) == 0 {
			candidates[i] = partsOf(cause.Change, rows["region"])
		}
	}
	room := mostRows - len(causes)
	for round := range mostParts {
		for i, cause := range causes {
			if room > 0 && round < len(candidates[i]) {
				cause.Parts = append(cause.Parts, candidates[i][round])
				room--
			}
		}
	}
	for i, cause := range causes {
		if len(cause.Parts) < len(candidates[i]) && cause.hasMisleadingParts() {
			cause.Parts = nil
		}
	}
}

// hasMisleadingParts reports whether the parts make sense only beside others that offset them,
// as when a loop was rewritten and counts as removed and added.
func (c Cause) hasMisleadingParts() bool {
	sum := 0.0
	for _, part := range c.Parts {
		sum += part.Delta()
	}
	share := sum / c.Delta()
	return share < 0 || share > 1.5
}

// partsOf returns the loops or regions of a function that moved enough to matter to it, the largest first.
func partsOf(function Change, rows []Change) []Change {
	if !hasBothSides(rows) {
		return nil
	}
	least := leastShareOfCause * math.Abs(function.Delta())
	var parts []Change
	for _, row := range rows {
		isInside := row.Within == function.Name && row.Unit == function.Unit
		if isInside && row.Moved() && math.Abs(row.Delta()) >= least {
			parts = append(parts, row)
		}
	}
	slices.SortStableFunc(parts, largestFirst)
	return parts
}
