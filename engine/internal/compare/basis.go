package compare

import (
	"cmp"
	"fmt"

	"github.com/perfql/perfql/schema"
)

// Units that a comparison treats in a way of their own, beside seconds.
const (
	percentUnit = "%"
	samplesUnit = "samples"
)

// measure is what a run's profiler measured. What is unknown is empty.
type measure struct {
	event, unit string
	// isMAQAO runs all give times on the clock, whichever event drove the sampling.
	isMAQAO bool
	// hasThreads is true if functions have their slowest thread's time.
	hasThreads bool
}

func (m measure) String() string {
	unit := cmp.Or(m.unit, "an unknown unit")
	if m.event == "" || m.event == m.unit {
		return unit
	}
	return m.event + " in " + unit
}

// sharedWith returns what holds for two repeats.
func (m measure) sharedWith(other measure) measure {
	m.hasThreads = m.hasThreads && other.hasThreads
	if m.unit != other.unit || m.event != other.event && !m.isMAQAO {
		m.unit = ""
	}
	return m
}

// basis is the figure by which the code of a pair is compared.
type basis int

const (
	byClock basis = iota // the time of the slowest thread, or what comes closest
	byCost               // the sum over all threads, in the unit of both runs
	byShare              // the share of each run
)

// basis returns the most telling figure that means the same on both sides, and a note unless that is the clock.
func (p configPair) basis() (basis, string) {
	old := p.old.measure
	next := p.next.measure
	const shares = "the code is compared by its share of each run (coverage_pct), since "
	switch {
	case old.isMAQAO && next.isMAQAO:
		return byClock, ""
	case old.unit == "" || old.unit != next.unit || old.event != next.event:
		return byShare, fmt.Sprintf("%sthe old run measures %s and the new one %s", shares, old, next)
	case old.unit == schema.Seconds && old.hasThreads && next.hasThreads:
		return byClock, ""
	case len(p.old.costs) < len(p.old.runs) || len(p.next.costs) < len(p.next.runs):
		return byShare, shares + "a run lacks its total cost"
	case old.unit == samplesUnit && p.old.samplePeriod != p.next.samplePeriod:
		return byShare, shares + "the samples were not taken at the same rate"
	case old.unit == schema.Seconds:
		return byCost, "the code is compared by its time over all threads, since a side does not tell threads apart"
	}
	return byCost, fmt.Sprintf("the code is compared by its cost over all threads, which is %s, not time", old)
}

// unit returns the unit of a pair's figures on a basis.
func (p configPair) unit(b basis) string {
	switch b {
	case byCost:
		return p.old.measure.unit
	case byShare:
		return percentUnit
	default:
		return schema.Seconds
	}
}

// total returns the whole of a run, by cost or by share.
func (c *config) total(b basis) float64 {
	if b == byShare {
		return 100
	}
	return median(c.costs).Float64
}

// sampleSize returns what one sample adds to a cost or share, or 0 if that is unknown.
func (c *config) sampleSize(b basis) float64 {
	cost := c.total(byCost)
	if cost == 0 {
		return 0
	}
	switch c.measure.unit {
	case schema.Seconds:
		return c.samplePeriod / cost * c.total(b)
	case samplesUnit:
		return 1 / cost * c.total(b)
	}
	return 0
}
