package stats

import (
	"cmp"
	"math"
	"slices"
)

// shift compares the nights before a step with those after it.
type shift struct {
	old, next     float64 // the medians
	before, after int     // the numbers of nights
	// These three leave out the outliers.
	difference, variance float64
	kept                 [2]float64
	// lasts is set if each side has enough nights that are no outliers, and nearer to its own median than to the other.
	lasts bool
}

func measureShift(before, after []float64) shift {
	s := shift{old: median(before), next: median(after), before: len(before), after: len(after)}
	reach := usualReach(slices.Concat(distancesFrom(s.old, before), distancesFrom(s.next, after)))
	reach = max(reach, math.Abs(s.next-s.old)/2)
	before = within(reach, s.old, before)
	after = within(reach, s.next, after)
	s.lasts = min(countNearer(before, s.old, s.next), countNearer(after, s.next, s.old)) >= leastNights
	if !s.lasts {
		return s
	}
	oldMean, oldSquares := moments(before)
	nextMean, nextSquares := moments(after)
	s.kept = [2]float64{float64(len(before)), float64(len(after))}
	s.difference = nextMean - oldMean
	s.variance = (oldSquares + nextSquares) / s.freedom()
	return s
}

func (s shift) freedom() float64 { return s.kept[0] + s.kept[1] - 2 }

// sharpness is the step in standard deviations. The sharper a step, the surer its night.
func (s shift) sharpness() float64 {
	if s.difference == 0 {
		return 0
	}
	return math.Abs(s.difference) / math.Sqrt(s.variance)
}

// p is the two-sided p-value of Student's t-test, by Wallace's approximation. A rank test would not
// do: with five nights on each side, it cannot go below 0.008 however large the step.
func (s shift) p() float64 {
	if s.difference == 0 {
		return 1
	}
	tSquared := square(s.sharpness()) / (1/s.kept[0] + 1/s.kept[1])
	zSquared := (s.freedom() - 0.5) * math.Log1p(tSquared/s.freedom())
	return math.Erfc(math.Sqrt(zSquared / 2))
}

// countingError is three standard errors of counting samples. A few nights with few samples can agree by chance.
func (s shift) countingError(sample float64) float64 {
	return 3 * math.Sqrt(sample*math.Abs(s.old+s.next)/float64(min(s.before, s.after)))
}

// usualReach returns how far from its median a value may be before it is an outlier. Only a few can be:
// noise that is often large is the noise of the series, and a streak of it must not pass for a step.
func usualReach(distances []float64) float64 {
	const nightsPerOutlier = 24
	slices.Sort(distances)
	outliers := 1 + (len(distances)+nightsPerOutlier/2)/nightsPerOutlier
	return 2.5 * distances[len(distances)-1-outliers]
}

func within(reach, centre float64, values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return math.Abs(value-centre) > reach })
}

// moments returns the mean, and the sum of the squared deviations from it.
func moments(values []float64) (mean, squares float64) {
	mean = sum(values) / float64(len(values))
	for _, value := range values {
		squares += square(value - mean)
	}
	return mean, squares
}

func countNearer(values []float64, own, other float64) (count int) {
	for _, value := range values {
		if math.Abs(value-own) < math.Abs(value-other) {
			count++
		}
	}
	return count
}

func distancesFrom(centre float64, values []float64) []float64 {
	distances := make([]float64, len(values))
	for i, value := range values {
		distances[i] = math.Abs(value - centre)
	}
	return distances
}

func median(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func clamp[T cmp.Ordered](value, lowest, highest T) T { return min(max(value, lowest), highest) }

func square(x float64) float64 { return x * x }
