package stats

import (
	"cmp"
	"math"
	"slices"
)

// A series is examined in three passes. The run and each function are first searched on their own (steps.go), and
// every step must pass a test that allows for all the places searched (shift.go). Steps that one night explains about
// as well are then moved to that night. Last, where one thing has changed, the others are tested on that night alone,
// which takes less evidence than a search.

// Series is a program's measurements, night by night. NaN stands for a night without one.
type Series struct {
	// Run is the wall time, or the total cost.
	Run []float64
	// Whole is the run in the unit of Code. It is NaN where the code is unknown.
	Whole []float64
	// Code has the values of each function. They are 0 where it was not sampled.
	Code [][]float64
	// Sample is what one sample adds to a function, or 0 if the code is not sampled.
	Sample float64
	// LeastShare is the part of the run, such as 0.01, below which a change does not matter.
	LeastShare float64
}

// Change is a lasting change of the run or of one function.
type Change struct {
	// Code is an index in Series.Code, or TheRun.
	Code int
	// Night is the index of the first night after the change.
	Night int
	// Old and New are the medians of the nights up to the changes on either side.
	Old, New float64
	// Before and After count those nights.
	Before, After int
}

// TheRun is the Code of a change in Series.Run.
const TheRun = -1

const (
	// falseAlarms is the accepted chance of a change in a steady run. All of its functions together get as much.
	// The sum stays well below 5%, since real noise has longer tails than the test assumes.
	falseAlarms = 0.01
	// explainingPart is how much of LeastShare a function must move to be named beside a change of the run.
	explainingPart = 0.25
)

// Changes returns the lasting changes by night, with the run before its code.
func (s Series) Changes() []Change {
	run := newTrack(TheRun, s.Run, sizeLimits(s.Run, s.LeastShare), 0)
	code := s.codeThatMoves()

	run.search(falseAlarms)
	for _, function := range code {
		function.search(falseAlarms / float64(len(code)))
	}
	all := append([]*track{run}, code...)
	for _, night := range align(all) {
		run.tryNight(night, falseAlarms, 1)
	}
	for _, step := range run.steps {
		for _, function := range code {
			function.tryNight(run.nights[step], falseAlarms/float64(len(code)), explainingPart)
		}
	}

	var changes []Change
	for _, t := range all {
		changes = append(changes, t.changes()...)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Night, b.Night) })
	return changes
}

// codeThatMoves leaves out the functions whose whole range is too small to matter. That is most
// of them, and each one left out makes the test of the others more sensitive.
func (s Series) codeThatMoves() []*track {
	limits := sizeLimits(s.Whole, s.LeastShare)
	var code []*track
	for i, values := range s.Code {
		t := newTrack(i, values, limits, s.Sample)
		if len(t.values) > 0 && slices.Max(t.values)-slices.Min(t.values) > explainingPart*slices.Min(t.least) {
			code = append(code, t)
		}
	}
	return code
}

// sizeLimits returns the least change that matters on each night, or NaN where the whole is unknown.
// It follows the level of the whole, and not its outliers.
func sizeLimits(whole []float64, share float64) []float64 {
	levels := runningMedian(slices.DeleteFunc(slices.Clone(whole), isUnknown))
	limits := make([]float64, len(whole))
	for night, value := range whole {
		limits[night] = math.NaN()
		if !isUnknown(value) {
			limits[night] = share * levels[0]
			levels = levels[1:]
		}
	}
	return limits
}

func isUnknown(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }

// align moves each step to the night of a sharper one, if its own values allow that. Noise would otherwise
// put a change of the run and its cause on different nights. It returns the nights that have a step.
func align(tracks []*track) []int {
	type found struct {
		track     *track
		step      int
		sharpness float64
	}
	var steps []found
	for _, t := range tracks {
		for i := range t.steps {
			steps = append(steps, found{t, i, t.shiftAt(i).sharpness()})
		}
	}
	slices.SortStableFunc(steps, func(a, b found) int { return cmp.Compare(b.sharpness, a.sharpness) })

	var nights []int
	for _, f := range steps {
		f.track.moveToAny(f.step, nights)
		night := f.track.nights[f.track.steps[f.step]]
		if !slices.Contains(nights, night) {
			nights = append(nights, night)
		}
	}
	return nights
}
