package compare

import (
	"testing"

	"github.com/perfql/perfql/engine/internal/stats"
)

// five returns five repeats whose median is the given time.
func five(time float64) []float64 {
	return []float64{time - 0.002, time - 0.001, time, time + 0.001, time + 0.002}
}

func TestCodeOfAFewSamplesHasNotMoved(t *testing.T) {
	sampled := noise{old: scale{period: 0.005}, next: scale{period: 0.005}}
	// Four samples are two standard errors from none.
	for time, moved := range map[float64]bool{0: false, 0.019: false, 0.025: true} {
		if got := judge("function", nil, []float64{time}, sampled, nil); got.Moved() != moved || got.Status != added {
			t.Errorf("%g s give %+v", time, got)
		}
	}
}

func TestJudge(t *testing.T) {
	one := func(time float64) []float64 { return []float64{time} }
	sampled := noise{old: scale{period: 0.005}, next: scale{period: 0.005}}
	amongTen := noise{old: sampled.old, next: sampled.next, sides: 10}
	long := noise{old: scale{total: 1000}, next: scale{total: 2000}}
	exact := noise{old: scale{isExact: true}, next: scale{isExact: true}}
	for _, c := range []struct {
		kind      string
		old, next []float64
		expected  noise
		want      string
	}{
		{"function", nil, one(1), noise{}, "added"},
		{"function", one(1), nil, noise{}, "removed"},
		{"function", one(1), one(1 + 1e-12), noise{}, "same"},
		{"function", one(100), one(101.9), noise{}, "noise"},
		{"function", one(100), one(102.1), noise{}, "slower"},
		{"function", one(100), one(97.9), noise{}, "faster"},
		{"function", one(1), one(1.9), long, "noise"},
		{"function", one(1), one(2.1), long, "slower"},
		// 200 and 242 samples differ by 42, and two standard errors are 2 * sqrt(442) = 42.05.
		{"function", one(1), one(1.21), sampled, "noise"},
		{"function", one(1), one(1.22), sampled, "slower"},
		{"function", []float64{1, 1}, []float64{1.21, 1.21}, sampled, "slower"},
		{"function", five(100), five(101.9), sampled, "minor"},
		{"function", five(100), five(102.1), sampled, "slower"},
		{"function", five(1), five(1.03), sampled, "slower"},
		{"function", five(1), five(1.9), long, "minor"},
		// Of 45 pairs, one differs by 3.29 standard errors as rarely as a single pair does by two.
		{"function", one(1), one(1.35), amongTen, "noise"},
		{"function", one(1), one(1.36), amongTen, "slower"},
		{"function", one(102.02), one(100), noise{}, "faster"},
		{"function", one(100), one(101), exact, "minor"},
		{"run", one(100), one(101), exact, "slower"},
		{"run", five(100), five(101), noise{}, "slower"},
		{"run", five(10), []float64{8, 9, 12, 13, 14}, noise{}, "noise"},
	} {
		got := judge(c.kind, c.old, c.next, c.expected, &stats.RankTest{})
		if got.Status != c.want {
			t.Errorf("%s from %v to %v with %+v is %s, want %s", c.kind, c.old, c.next, c.expected, got.Status, c.want)
		}
	}
}
