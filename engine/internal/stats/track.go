package stats

import (
	"math"
	"slices"
)

// leastNights is how long a level must last. Anything shorter is an outlier.
const leastNights = 3

// track is the known values of the run or of one function, with the steps found in them.
type track struct {
	code   int
	values []float64
	nights []int     // the night of each value
	least  []float64 // for each value, the least change that matters
	sample float64
	steps  []int // the index of the first value of each new level, in rising order
}

func newTrack(code int, values, limits []float64, sample float64) *track {
	t := &track{
		code:   code,
		sample: sample,
		values: make([]float64, 0, len(values)),
		nights: make([]int, 0, len(values)),
		least:  make([]float64, 0, len(values)),
	}
	for night, value := range values {
		if !isUnknown(value) && !isUnknown(limits[night]) {
			t.values = append(t.values, value)
			t.nights = append(t.nights, night)
			t.least = append(t.least, limits[night])
		}
	}
	return t
}

// around returns where the level before a step starts, the step, and where the level after it ends.
func (t *track) around(step int) (from, at, to int) {
	to = len(t.values)
	if step > 0 {
		from = t.steps[step-1]
	}
	if step+1 < len(t.steps) {
		to = t.steps[step+1]
	}
	return from, t.steps[step], to
}

func (t *track) shiftAt(step int) shift {
	from, at, to := t.around(step)
	return measureShift(t.values[from:at], t.values[at:to])
}

// chance returns the p-value of a step, or at least 1 if it does not last or is below a part of the least size.
func (t *track) chance(step int, part float64) float64 {
	s := t.shiftAt(step)
	least := max(part*t.least[t.steps[step]-1], s.countingError(t.sample))
	if math.Abs(s.next-s.old) <= least {
		return 1 + s.p()
	}
	return s.p()
}

// tryNight adds a step on a night, if the values bear it out.
func (t *track) tryNight(night int, alpha, part float64) {
	at, isMeasured := slices.BinarySearch(t.nights, night)
	step, isKnown := slices.BinarySearch(t.steps, at)
	if !isMeasured || isKnown {
		return
	}
	t.steps = slices.Insert(t.steps, step, at)
	from, _, to := t.around(step)
	if min(at-from, to-at) < leastNights || t.chance(step, part) > alpha {
		t.steps = slices.Delete(t.steps, step, step+1)
	}
}

// misfits returns, for each index that a step could move to, the squared error of its two levels.
// A value beyond either level counts as that level, so that an outlier cannot pull the step.
func (t *track) misfits(step int, s shift) (first int, errors []float64) {
	from, _, to := t.around(step)
	var total float64
	for i := from; i < to-leastNights; i++ {
		value := clamp(t.values[i], min(s.old, s.next), max(s.old, s.next))
		total += square(value-s.old) - square(value-s.next)
		if i+1 >= from+leastNights {
			errors = append(errors, total)
		}
	}
	return from + leastNights, errors
}

// moveToBest puts a step where it fits best between its neighbours.
func (t *track) moveToBest(step int) {
	first, errors := t.misfits(step, t.shiftAt(step))
	if best := slices.Min(errors); best < errors[t.steps[step]-first] {
		t.steps[step] = first + slices.Index(errors, best)
	}
}

// moveToAny moves a step to the best of some nights, unless it fits clearly worse there.
func (t *track) moveToAny(step int, nights []int) {
	// In variances, this is a likelihood ratio of about 400.
	const tolerance = 12
	s := t.shiftAt(step)
	first, errors := t.misfits(step, s)
	limit := errors[t.steps[step]-first] + tolerance*s.variance
	for _, night := range nights {
		at, isMeasured := slices.BinarySearch(t.nights, night)
		if isMeasured && at >= first && at-first < len(errors) && errors[at-first] <= limit {
			limit = errors[at-first]
			t.steps[step] = at
		}
	}
}

func (t *track) changes() []Change {
	var changes []Change
	for step, at := range t.steps {
		s := t.shiftAt(step)
		changes = append(changes, Change{
			Code: t.code, Night: t.nights[at], Old: s.old, New: s.next, Before: s.before, After: s.after,
		})
	}
	return changes
}
