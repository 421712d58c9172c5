// Package stats tells chance from change: whether two samples of times differ (rank.go), and on which
// nights of a series the run or its code changed for good (changes.go). It knows nothing of DuckDB.
package stats

import (
	"math"
	"slices"
)

// exactPairs is the most pairs of an old and a new value for which a p-value is
// exact. Counting takes time with the square of it.
const exactPairs = 2500

// RankTest is Mann and Whitney's test. It remembers p-values by the pattern of
// ranks, since cold functions have the same few patterns. The zero value is ready for use.
type RankTest struct{ known map[string]float64 }

// P returns the two-sided p-value, which is twice the smaller tail and at most 1.
// It is exact, ties included, up to 50 values against 50, and a normal approximation beyond.
func (t *RankTest) P(a, b []float64) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	ties := tiesOf(a, b)
	if len(a) == 0 || len(ties) < 2 {
		return 1
	}
	if len(a)*len(b) > exactPairs {
		return approximateP(ties, len(a), len(b))
	}
	var pattern []rune
	for _, group := range ties {
		pattern = append(pattern, rune(group.size), rune(group.first))
	}
	p, ok := t.known[string(pattern)]
	if !ok {
		p = exactP(ties, len(a), len(b))
		if t.known == nil {
			t.known = map[string]float64{}
		}
		t.known[string(pattern)] = p
	}
	return p
}

// LeastP returns the p-value of two samples of these sizes that have no ties and do not overlap.
func LeastP(m, n int) float64 { return min(1, 2/choose(m+n, m)) }

// tie is the values of both samples that are equal. first of them are from the first sample.
type tie struct{ size, first int }

// tiesOf groups the values of two samples, from the least to the greatest.
func tiesOf(a, b []float64) []tie {
	all := slices.Concat(a, b)
	slices.Sort(all)
	distinct := slices.Compact(slices.Clone(all))
	ties := make([]tie, len(distinct))
	for _, value := range all {
		rank, _ := slices.BinarySearch(distinct, value)
		ties[rank].size++
	}
	for _, value := range a {
		rank, _ := slices.BinarySearch(distinct, value)
		ties[rank].first++
	}
	return ties
}

// score is what a tie adds to twice the statistic U, which is then a whole number: each of its
// values from the first sample gets 2 for each value of the second below it, and 1 for each equal one.
func (t tie) score(secondBelow int) int { return t.first * (2*secondBelow + t.size - t.first) }

// observed returns twice the first sample's U.
func observed(ties []tie) int {
	var score, secondBelow int
	for _, group := range ties {
		score += group.score(secondBelow)
		secondBelow += group.size - group.first
	}
	return score
}

// exactP counts the ways to deal the values into samples of m and n. With ties
// and unequal sizes the two tails are no mirror images, so each is summed.
func exactP(ties []tie, m, n int) float64 {
	// ways[k][s] is in how many ways k of the values so far go to the first sample, with the score s.
	ways := make([][]float64, m+1)
	ways[0] = []float64{1}
	dealt := 0
	for _, group := range ties {
		next := make([][]float64, m+1)
		for k, scores := range ways {
			if scores == nil {
				continue
			}
			secondBelow := dealt - k
			for first := max(0, secondBelow+group.size-n); first <= min(group.size, m-k); first++ {
				if next[k+first] == nil {
					second := secondBelow + group.size - first
					next[k+first] = make([]float64, 2*(k+first)*second+1)
				}
				target := next[k+first][tie{group.size, first}.score(secondBelow):]
				choices := choose(group.size, first)
				for s, count := range scores {
					target[s] += count * choices
				}
			}
		}
		ways = next
		dealt += group.size
	}
	score := observed(ties)
	smallerTail := min(sum(ways[m][:score+1]), sum(ways[m][score:]))
	return min(1, 2*smallerTail/sum(ways[m]))
}

// approximateP takes U to be normal, with the corrections for ties and for continuity.
func approximateP(ties []tie, m, n int) float64 {
	pairs := float64(m) * float64(n)
	total := float64(m + n)
	var tied float64
	for _, group := range ties {
		size := float64(group.size)
		tied += size*size*size - size
	}
	variance := pairs / 12 * (total + 1 - tied/(total*(total-1)))
	distance := max(0, math.Abs(float64(observed(ties))-pairs)/2-0.5)
	return math.Erfc(distance / math.Sqrt(2*variance))
}

func choose(n, k int) float64 {
	ways := 1.0
	for i := range min(k, n-k) {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
