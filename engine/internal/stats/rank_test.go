package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// enumerate deals the values into two samples in every way, and compares each pair of values.
func enumerate(a, b []float64) float64 {
	all := slices.Concat(a, b)
	u := func(first uint) (wins float64) {
		for i, x := range all {
			for j, y := range all {
				switch {
				case first>>i&1 == 0 || first>>j&1 == 1:
				case x > y:
					wins++
				case x == y:
					wins += 0.5
				}
			}
		}
		return wins
	}
	actual := u(1<<len(a) - 1)
	var below, above, deals float64
	for first := range uint(1) << len(all) {
		if bits.OnesCount(first) != len(a) {
			continue
		}
		deals++
		wins := u(first)
		if wins <= actual {
			below++
		}
		if wins >= actual {
			above++
		}
	}
	return min(1, 2*min(below, above)/deals)
}

func sample(random *rand.Rand, size, levels, shift int) []float64 {
	values := make([]float64, size)
	for i := range values {
		values[i] = float64(shift + random.IntN(levels))
	}
	return values
}

func TestTiesAndUnequalSizes(t *testing.T) {
	var test RankTest
	a, b := []float64{20, 20, 20, 21, 22}, []float64{22, 22, 23}
	const want = 2 * 3.0 / 56 // The second sample takes 23 and any two of the three 22s.
	for _, got := range []float64{test.P(a, b), test.P(b, a)} {
		if math.Abs(got-want) > 1e-12 {
			t.Errorf("got %g, want %g", got, want)
		}
	}
}

func TestAgreesWithEnumeration(t *testing.T) {
	var test RankTest
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		levels := []int{1, 2, 3, 5, 1000}[random.IntN(5)]
		a := sample(random, 1+random.IntN(6), levels, 0)
		b := sample(random, 1+random.IntN(7), levels, random.IntN(3))
		want := enumerate(a, b)
		for _, got := range []float64{test.P(a, b), test.P(b, a)} {
			if !(math.Abs(got-want) <= 1e-12) {
				t.Fatalf("%v against %v: got %g, want %g", a, b, got, want)
			}
		}
	}
}

func TestApproximationIsNearTheCount(t *testing.T) {
	var test RankTest
	random := rand.New(rand.NewPCG(3, 4))
	for shift := range 6 {
		a, b := sample(random, 48, 20, 0), sample(random, 55, 20, shift)
		got, want := test.P(a, b), exactP(tiesOf(a, b), len(a), len(b))
		if !(math.Abs(got-want) <= 0.005) {
			t.Errorf("%v against %v: got %g, want %g", a, b, got, want)
		}
	}
}
