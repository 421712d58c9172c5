package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// isExact is true if the profiler counts every event, in a simulation.
	isExact bool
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

// basis is the figure by which the code of several configurations is compared.
type basis int

const (
	byClock basis = iota // the time of the slowest thread, or what comes closest
	byCost               // the sum over all threads, in the unit of the runs
	byShare              // the share of each run
)

const overThreadsNote = "the code is compared by its time over all threads, since a side does not tell threads apart"

// basisOf returns the most telling figure that means the same on all sides, and a note unless that is the clock.
func basisOf(configs []*config) (basis, string) {
	first := configs[0]
	unit := first.measure.unit
	all := func(holds func(*config) bool) bool {
		return !slices.ContainsFunc(configs, func(c *config) bool { return !holds(c) })
	}
	measuresAlike := func(c *config) bool { return c.measure.unit == unit && c.measure.event == first.measure.event }
	const shares = "the code is compared by its share of each run (coverage_pct), since "
	switch {
	case all(func(c *config) bool { return c.measure.isMAQAO }):
		return byClock, ""
	case unit == "" || !all(measuresAlike):
		return byShare, shares + describeMeasures(configs)
	case unit == schema.Seconds && all(func(c *config) bool { return c.measure.hasThreads }):
		return byClock, ""
	case !all(func(c *config) bool { return len(c.costs) == len(c.runs) }):
		return byShare, shares + "a run lacks its total cost"
	case unit == samplesUnit && !all(func(c *config) bool { return c.samplePeriod == first.samplePeriod }):
		return byShare, shares + "the samples were not taken at the same rate"
	case unit == schema.Seconds:
		return byCost, overThreadsNote
	}
	return byCost, fmt.Sprintf("the code is compared by its cost over all threads, which is %s, not time", first.measure)
}

func describeMeasures(configs []*config) string {
	if len(configs) == 2 {
		return fmt.Sprintf("the old run measures %s and the new one %s", configs[0].measure, configs[1].measure)
	}
	var measures []string
	for _, c := range configs {
		measures = appendOnce(measures, c.measure.String())
	}
	return "the runs measure " + strings.Join(measures, "; ")
}

// unit returns the unit of a configuration's figures on a basis.
func (c *config) unit(b basis) string {
	switch b {
	case byCost:
		return c.measure.unit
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
