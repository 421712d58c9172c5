package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// idleShare is the share of the busiest thread's cost below which a thread has done next to nothing.
const idleShare = 0.03

// thread sums up what one thread did, or one worker once its threads are joined.
type thread struct {
	id        schema.Thread
	cost      float64 // in seconds, or else in the run's unit
	seconds   float64 // 0 if the profile has no times
	computing float64 // the part of cost in the program's own code and in mathematical libraries
	inTeam    bool    // it was seen in a runtime that shares out work, such as OpenMP's
}

func (t *thread) isIdle(busiest float64) bool { return t.cost < idleShare*busiest }

// isHelper tells a library's own thread from a worker that had little to do.
func (t *thread) isHelper(busiest float64) bool {
	return t.isIdle(busiest) && t.computing == 0 && !t.inTeam
}

func (t *thread) add(other *thread) {
	t.cost += other.cost
	t.seconds += other.seconds
	t.computing += other.computing
	t.inTeam = t.inTeam || other.inTeam
}

func busiestOf(threads []*thread) (cost float64) {
	for _, t := range threads {
		cost = max(cost, t.cost)
	}
	return cost
}

// keyOf returns the ids that every table has for a thread. The rank counts only where it stands for
// the process.
func keyOf(id schema.Thread) schema.Thread {
	if id.Process.Valid {
		id.Rank = schema.Int{}
	}
	return id
}

// threadSet gathers threads from rows.
type threadSet map[schema.Thread]*thread

func (s threadSet) of(id schema.Thread) *thread {
	t := s[keyOf(id)]
	if t == nil {
		t = &thread{id: id}
		s[keyOf(id)] = t
	}
	return t
}

// allThreads returns a run's threads in the order of their ids. It returns none unless the profile has
// figures for all that it saw, since some of them would pass for fewer workers.
func allThreads(run *schema.Run) []*thread {
	set := threadsByCategory(run)
	if len(set) == 0 {
		set = threadsByFunction(run)
	}
	var threads []*thread
	total := 0.0
	for _, t := range set {
		threads = append(threads, t)
		total += t.cost
	}
	// Where these threads have all of the run's cost, the others did nothing.
	lacksSome := int64(len(threads)) < run.ObservedThreads.V && !(run.Cost.Valid && total > 0.9999*run.Cost.V)
	if lacksSome || busiestOf(threads) <= 0 {
		return nil
	}
	slices.SortFunc(threads, func(a, b *thread) int {
		return cmp.Or(cmp.Compare(a.id.Host, b.id.Host),
			cmp.Compare(a.id.Process.V, b.id.Process.V), cmp.Compare(a.id.Thread.V, b.id.Thread.V),
			cmp.Compare(a.id.Rank.V, b.id.Rank.V))
	})
	return threads
}

func threadsByCategory(run *schema.Run) threadSet {
	set := threadSet{}
	for i := range run.ThreadCategories {
		row := &run.ThreadCategories[i]
		t := set.of(row.Thread)
		t.cost += row.Time.V
		t.seconds += row.Time.V
		role := CategoryRole(row.Category)
		t.inTeam = t.inTeam || role == schema.Sync && row.Category != "Pthread"
		// Others holds any library that has no category: the program's own, but also those of helpers.
		isUnclearBlip := row.Category == "Others" && row.Time.V < idleShare*run.Profiled.V
		if computes(role) && !isUnclearBlip {
			t.computing += row.Time.V
		}
	}
	return set
}

func threadsByFunction(run *schema.Run) threadSet {
	set := threadSet{}
	moduleRoles := map[string]string{}
	for i := range run.ThreadFunctions {
		row := &run.ThreadFunctions[i]
		role, known := moduleRoles[row.Module]
		if !known {
			role = moduleRole(row.Module)
			moduleRoles[row.Module] = role
		}
		t := set.of(row.Thread)
		cost := row.Time.Or(row.OwnCost).V
		t.cost += cost
		t.seconds += row.Time.V
		t.inTeam = t.inTeam || role == schema.Sync && !strings.Contains(row.Module, "pthread")
		if computes(role) {
			t.computing += cost
		}
	}
	return set
}

func computes(role string) bool { return role == schema.Program || role == schema.MathLibrary }
