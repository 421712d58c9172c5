package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/perfql/perfql/schema"
)

// Explanation is the answer for one pair of runs. The type of that name in package engine documents it.
type Explanation struct {
	Run             Change
	Causes, Against []Cause
	Inlined         []Change
	Kind            string
	Comparable      bool
	Work, Waiting   float64
}

// Cause is code that changed, with its loops or regions that did.
type Cause struct {
	Change
	Parts []Change
}

// Moved reports whether a change is more than noise. A minor one is, since repeats have shown it.
func (c Change) Moved() bool {
	return c.Status != same && c.Status != withinNoise && c.Status != unknown && !c.Slight
}

// Explain returns an explanation of each pair of runs, with at most mostRows causes and parts in each.
// notes are those of the comparison.
func Explain(changes []Change, notes []string, mostRows int) []Explanation {
	code := map[string]rowsByKind{}
	var runs []Change
	for _, change := range changes {
		if change.Kind == runKind {
			runs = append(runs, change)
			continue
		}
		if code[change.Runs] == nil {
			code[change.Runs] = rowsByKind{}
		}
		code[change.Runs][change.Kind] = append(code[change.Runs][change.Kind], change)
	}
	slices.SortStableFunc(runs, worstFirst)
	isOverThreads := slices.Contains(notes, overThreadsNote)
	all := make([]Explanation, len(runs))
	for i, run := range runs {
		all[i].Run = run
		if !run.isOneSided() {
			all[i].explain(code[run.Runs], isOverThreads, mostRows)
		}
	}
	return all
}

// worstFirst puts first the runs that grew, and then those that shrank, each by their percentage.
func worstFirst(a, b Change) int {
	rank := func(run Change) (group int, size float64) {
		percent, known := run.Percent()
		if known {
			size = math.Abs(percent)
		}
		switch {
		case run.isOneSided():
			return 3, 0
		case !run.Moved():
			return 2, 0
		case run.Delta() < 0:
			return 1, size
		}
		return 0, size
	}
	groupA, sizeA := rank(a)
	groupB, sizeB := rank(b)
	return cmp.Or(cmp.Compare(groupA, groupB), cmp.Compare(sizeB, sizeA))
}

// rowsByKind is the changes in the code of one pair.
type rowsByKind map[string][]Change

// leadingKind returns the most telling kind that both sides have, or "". Where only one side has a
// kind, all its rows count as added or removed, which says nothing of the program.
func (rows rowsByKind) leadingKind() string {
	for _, kind := range []string{"function", "loop", "region", "module", "category"} {
		if hasBothSides(rows[kind]) {
			return kind
		}
	}
	return ""
}

func hasBothSides(rows []Change) bool {
	hasOld := slices.ContainsFunc(rows, func(c Change) bool { return c.Old.Valid })
	hasNew := slices.ContainsFunc(rows, func(c Change) bool { return c.New.Valid })
	return hasOld && hasNew
}

func (e *Explanation) explain(rows rowsByKind, isOverThreads bool, mostRows int) {
	e.Kind = rows.leadingKind()
	if e.Kind == "" {
		return
	}
	code := withDistinctLabels(rows[e.Kind])
	slices.SortStableFunc(code, largestFirst)
	unit := code[0].Unit

	// A sum over threads is no part of a wall time, though both are in seconds.
	isRunTotal := e.Run.Name != e.Run.Runs
	isOtherClock := unit == schema.Seconds && isOverThreads && !isRunTotal && e.Kind != "region"
	e.Comparable = unit == e.Run.Unit && e.Run.Status != unknown && !isOtherClock

	for _, change := range code {
		if change.Inlined != "" {
			e.Inlined = append(e.Inlined, change)
		}
	}
	slices.SortStableFunc(e.Inlined, func(a, b Change) int { return cmp.Compare(b.New.Float64, a.New.Float64) })

	e.chooseCauses(code, mostRows)
	if e.Kind == "function" {
		e.chooseParts(rows, mostRows)
	}
	for _, cause := range slices.Concat(e.Causes, e.Against) {
		if cause.IsWaiting() {
			e.Waiting += cause.Delta()
		} else {
			e.Work += cause.Delta()
		}
	}
}

func largestFirst(a, b Change) int { return cmp.Compare(math.Abs(b.Delta()), math.Abs(a.Delta())) }

// withDistinctLabels returns a copy of rows that stand by themselves. A function keeps its short name
// only if that tells it from the others, and a loop needs the name of its function.
func withDistinctLabels(rows []Change) []Change {
	uses := map[string]int{}
	for _, row := range rows {
		uses[row.Label]++
	}
	rows = slices.Clone(rows)
	for i, row := range rows {
		if row.Kind != "function" || row.Label == "" || uses[row.Label] > 1 {
			rows[i].Label = row.Name
		}
	}
	return rows
}
