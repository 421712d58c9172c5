package stats

import (
	"math"
	"slices"
)

// search finds a track's steps. It proposes too many, and then drops the weakest until all are significant.
// alpha is the accepted chance of a step in steady values.
func (t *track) search(alpha float64) {
	places := len(t.values) - 2*leastNights + 1
	if places < 1 {
		return
	}
	noise := noiseOf(t.values)
	scan := scanner{sums: []float64{0}, leastGain: 2 * math.Log(float64(len(t.values))) * square(noise)}
	for i, level := range runningMedian(t.values) {
		calm := clamp(t.values[i], level-3*noise, level+3*noise)
		scan.sums = append(scan.sums, scan.sums[i]+calm)
	}
	// Means that still hold other steps may understate one, so half the size will do for a proposal.
	scan.leastSize = slices.Min(t.least) / 2
	t.steps = scan.propose(0, len(t.values))

	// Dropping a step widens the levels of its neighbours, which can then be placed better.
	for proposed := 0; proposed != len(t.steps); {
		proposed = len(t.steps)
		for step := range t.steps {
			t.moveToBest(step)
		}
		t.dropWeak(alpha / float64(places))
	}
}

// dropWeak drops the least significant step until none has a p-value above alpha.
func (t *track) dropWeak(alpha float64) {
	chances := make([]float64, len(t.steps))
	for step := range t.steps {
		chances[step] = t.chance(step, 1)
	}
	for len(chances) > 0 && slices.Max(chances) > alpha {
		weakest := slices.Index(chances, slices.Max(chances))
		t.steps = slices.Delete(t.steps, weakest, weakest+1)
		chances = slices.Delete(chances, weakest, weakest+1)
		for step := max(weakest-1, 0); step <= weakest && step < len(t.steps); step++ {
			chances[step] = t.chance(step, 1)
		}
	}
}

// scanner proposes steps by seeded binary segmentation. It looks for the best split in overlapping windows
// of every size, since a step and its revert cancel out in a window that holds both.
type scanner struct {
	sums      []float64 // sums[i] is the sum of the first i values
	leastGain float64
	leastSize float64
}

// split is a place to divide a window, with the squared error that this saves.
type split struct {
	at   int
	gain float64
}

// propose returns the steps among the values from one index up to another, in rising order.
func (s scanner) propose(from, to int) []int {
	best := split{gain: s.leastGain}
	for width := to - from; width >= 2*leastNights; width = narrower(width) {
		for start := from; start+width < to; start += width / 2 {
			best = s.improve(best, start, start+width)
		}
		best = s.improve(best, to-width, to)
	}
	if best.at == 0 {
		return nil
	}
	return slices.Concat(s.propose(from, best.at), []int{best.at}, s.propose(best.at, to))
}

// narrower halves a width, without passing over the narrowest that can hold a step.
func narrower(width int) int {
	if width > 2*leastNights {
		return max(width/2, 2*leastNights)
	}
	return 0
}

// improve returns the best split of a window, if that is better than the best so far.
func (s scanner) improve(best split, from, to int) split {
	width := float64(to - from)
	mean := (s.sums[to] - s.sums[from]) / width
	for at := from + leastNights; at <= to-leastNights; at++ {
		before := float64(at - from)
		weight := before * (width - before) / width
		// The excess is the weight times the difference of the two means.
		excess := s.sums[at] - s.sums[from] - before*mean
		if square(excess) > best.gain*weight && math.Abs(excess) > s.leastSize*weight {
			best = split{at, square(excess) / weight}
		}
	}
	return best
}

// noiseOf estimates the standard deviation from one night to the next, which steps and outliers hardly move.
func noiseOf(values []float64) float64 {
	// This is the median distance between two values of the standard normal distribution.
	const normalDistance = 0.954
	distances := make([]float64, len(values)-1)
	for i := range distances {
		distances[i] = math.Abs(values[i+1] - values[i])
	}
	return median(distances) / normalDistance
}

// runningMedian gives each value the median of those around it. It keeps every level that lasts, and no outlier.
func runningMedian(values []float64) []float64 {
	var buffer [2*leastNights - 1]float64
	window := buffer[:min(len(buffer), len(values))]
	levels := make([]float64, len(values))
	for i := range values {
		copy(window, values[clamp(i-len(window)/2, 0, len(values)-len(window)):])
		slices.Sort(window)
		levels[i] = window[len(window)/2]
	}
	return levels
}
