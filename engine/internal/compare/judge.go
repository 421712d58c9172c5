package compare

import (
	"database/sql"
	"math"
	"slices"

	"github.com/perfql/perfql/engine/internal/stats"
	"github.com/perfql/perfql/schema"
)

// Change is one row of a comparison. The type of that name in package engine documents it.
type Change struct {
	Kind     string
	Name     string
	Status   string
	Old, New sql.NullFloat64
	P        sql.NullFloat64
	Runs     string
	Unit     string
	Label    string
	Within   string
	Role     string
	Inlined  string
	Slight   bool

	OldRepeats, NewRepeats int
}

// The statuses of a change.
const (
	slower      = "slower"
	faster      = "faster"
	more        = "more"
	less        = "less"
	same        = "same"
	withinNoise = "noise"
	minor       = "minor"
	added       = "added"
	removed     = "removed"
	unknown     = "unknown"
)

// Delta returns the change in its unit. Code that one side lacks took no time there.
func (c Change) Delta() float64 { return c.New.Float64 - c.Old.Float64 }

// Percent returns the change against the old time, if there are both times.
func (c Change) Percent() (float64, bool) {
	if c.Status == same {
		return 0, true
	}
	return 100 * c.Delta() / c.Old.Float64, c.Old.Float64 > 0 && c.New.Valid
}

// in gives a change its unit. More of anything but time need not be slower.
func (c Change) in(unit string) Change {
	c.Unit = unit
	switch {
	case unit == schema.Seconds:
	case c.Status == slower:
		c.Status = more
	case c.Status == faster:
		c.Status = less
	}
	return c
}

func (c Change) isOneSided() bool { return c.Status == added || c.Status == removed }

const (
	// significance is the p-value below which a difference is more than chance.
	significance = 0.05
	// Runs commonly vary by 2%, and nobody looks for a thousandth of a run.
	leastShareOfCode = 0.02
	leastShareOfRun  = 0.001
	// roundingError is the share by which two sums of the same times may differ.
	roundingError = 1e-9
)

// scale is what is known of one side's figures. What is unknown is 0.
type scale struct {
	total   float64 // the run's wall time; or its total, in the unit that is compared
	period  float64 // what one sample stands for, such as the seconds between two
	isExact bool    // the figures are counted, and the same in every run
}

// noise is what is known of how far two figures may differ by chance.
type noise struct {
	old, next scale
	// sides is how many sides the two were picked from, if that is more than two.
	sides int
}

// isSmall reports whether a change is too small to matter. It is so in either direction alike.
func (n noise) isSmall(c Change) bool {
	ofCode := leastShareOfCode * min(c.Old.Float64, c.New.Float64)
	ofRun := leastShareOfRun * min(n.old.total, n.next.total)
	return math.Abs(c.Delta()) <= max(ofCode, ofRun)
}

// countingLimit returns by how much two sampled times may differ by chance: two standard errors, and more
// where they are the extremes of many. A time of t seconds is t/period samples, so it has the variance t*period,
// and less if it is repeated.
func (n noise) countingLimit(c Change, oldRepeats, newRepeats int) float64 {
	oldVariance := n.old.period * c.Old.Float64 / float64(oldRepeats)
	newVariance := n.next.period * c.New.Float64 / float64(newRepeats)
	standardErrors := 2.0
	if n.sides > 2 {
		pairs := float64(n.sides * (n.sides - 1) / 2)
		chance := math.Erfc(standardErrors/math.Sqrt2) / pairs
		standardErrors = math.Sqrt2 * math.Erfcinv(chance)
	}
	return standardErrors * math.Sqrt(oldVariance+newVariance)
}

// judge gives the repeats of two sides their medians, their p-value and their status. Either side may be nil.
func judge(kind string, old, next []float64, expected noise, test *stats.RankTest) Change {
	c := Change{Kind: kind, Old: median(old), New: median(next), OldRepeats: len(old), NewRepeats: len(next)}
	if old == nil || next == nil {
		c.Status = added
		if next == nil {
			c.Status = removed
		}
		limit := expected.countingLimit(c, max(len(old), 1), max(len(next), 1))
		c.Slight = kind != runKind && (expected.isSmall(c) || math.Abs(c.Delta()) <= limit)
		return c
	}
	c.P = pValue(test, old, next)
	size := math.Abs(c.Delta())
	isSmall := expected.isSmall(c)
	isSure := c.P.Valid || expected.old.isExact && expected.next.isExact
	switch {
	case size <= roundingError*min(c.Old.Float64, c.New.Float64):
		c.Status = same
		c.New = c.Old
	case c.P.Valid && c.P.Float64 >= significance:
		c.Status = withinNoise
	case !isSure && (isSmall || size <= expected.countingLimit(c, len(old), len(next))):
		c.Status = withinNoise
	case isSmall && kind != runKind:
		c.Status = minor
	case c.Delta() > 0:
		c.Status = slower
	default:
		c.Status = faster
	}
	return c
}

func median(values []float64) sql.NullFloat64 {
	n := len(values)
	if n == 0 {
		return sql.NullFloat64{}
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sql.NullFloat64{Float64: (sorted[(n-1)/2] + sorted[n/2]) / 2, Valid: true}
}

// pValue returns the rank test's p-value, or NULL if no outcome could be significant.
func pValue(test *stats.RankTest, old, next []float64) sql.NullFloat64 {
	if min(len(old), len(next)) < 2 || stats.LeastP(len(old), len(next)) >= significance {
		return sql.NullFloat64{}
	}
	return sql.NullFloat64{Float64: test.P(old, next), Valid: true}
}
