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

// noise is what is known of how far two times may differ by chance. What is unknown is 0.
type noise struct {
	wall                 float64 // of the old run; or its total, in the unit that is compared
	oldPeriod, newPeriod float64 // what one sample stands for, such as the seconds between two
}

// countingError returns the standard error of a difference between sampled times.
// A time of t seconds is t/period samples, so it has the variance t*period, and less if it is repeated.
func (n noise) countingError(c Change, m match) float64 {
	oldVariance := n.oldPeriod * c.Old.Float64 / float64(len(m.old))
	newVariance := n.newPeriod * c.New.Float64 / float64(len(m.next))
	return math.Sqrt(oldVariance + newVariance)
}

// judge gives a match its medians, its p-value and its status.
func judge(kind string, m match, expected noise, test *stats.RankTest) Change {
	c := Change{Kind: kind, Name: m.name, Old: median(m.old), New: median(m.next)}
	if m.next == nil {
		c.Status = removed
		return c
	}
	if m.old == nil {
		c.Status = added
		return c
	}
	c.P = pValue(test, m.old, m.next)
	size := math.Abs(c.Delta())
	isSmall := size <= max(leastShareOfCode*c.Old.Float64, leastShareOfRun*expected.wall)
	switch {
	case size <= roundingError*c.Old.Float64:
		c.Status = same
		c.New = c.Old
	case c.P.Valid && c.P.Float64 >= significance:
		c.Status = withinNoise
	case !c.P.Valid && (isSmall || size <= 2*expected.countingError(c, m)):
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
	sorted := slices.Sorted(slices.Values(values))
	return sql.NullFloat64{Float64: (sorted[(n-1)/2] + sorted[n/2]) / 2, Valid: true}
}

// pValue returns the rank test's p-value, or NULL if no outcome could be significant.
func pValue(test *stats.RankTest, old, next []float64) sql.NullFloat64 {
	if min(len(old), len(next)) < 2 || stats.LeastP(len(old), len(next)) >= significance {
		return sql.NullFloat64{}
	}
	return sql.NullFloat64{Float64: test.P(old, next), Valid: true}
}
