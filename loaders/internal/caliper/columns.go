package caliper

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

const (
	countEvent  = "count" // Of snapshots, which are samples if a sampler took them.
	sampleEvent = "samples"
	hostTime    = "time.duration"
)

// mainEvents are the events that can be a run's cost, the best first. Time on a GPU overlaps the host's.
var mainEvents = []string{hostTime, "time", "cupti.host.duration", "rocm.host.duration", countEvent}

// inclusiveEvents include inner regions without an operation that says so. Each has its exclusive twin.
var inclusiveEvents = map[string]string{"time.inclusive.duration": hostTime, "time (inc)": "time"}

// callEvents count how often a region was entered.
var callEvents = []string{"region.count", "rc.count"}

var secondsIn = map[string]float64{
	"s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "usec": 1e-6, "ns": 1e-9, "nsec": 1e-9,
}

// column is one measure, with its sum in each place.
type column struct {
	event     string
	unit      string
	factor    float64 // It turns a value into the unit.
	inclusive bool
	isMaximum bool // It holds the slowest rank's inclusive value, and is no sum.

	places []place // In the order of the file.
	sums   map[place]float64
}

// column returns a new column for an attribute, or nil if its values are of no use, as averages are.
// A name is the operations that made the value, the last one first, and then the event, as in
// sum#inclusive#sum#time.duration.
func (p *profile) column(name, unit string) *column {
	operations := strings.Split(name, "#")
	event := operations[len(operations)-1]
	operations = operations[:len(operations)-1]
	c := &column{unit: unit, factor: 1, sums: map[place]float64{}}

	event, inNanoseconds := strings.CutSuffix(event, ".ns")
	c.event = event
	if exclusive, isInclusive := inclusiveEvents[event]; isInclusive {
		c.event = exclusive
		c.inclusive = true
	}
	// A plain number may be anything, such as an iteration or a time stamp.
	if len(operations) == 0 && !slices.Contains(mainEvents, c.event) && !slices.Contains(callEvents, c.event) {
		return nil
	}
	for i, operation := range operations {
		switch {
		case operation == "sum", operation == "avg.sum": // The second is the dividend of an average.
		case operation == "inclusive":
			c.inclusive = true
		case operation == "scale", operation == "iscale":
			c.inclusive = c.inclusive || operation == "iscale"
			inNanoseconds = false
		case operation == "max" && i == 0 && slices.Contains(operations, "inclusive"):
			c.isMaximum = true
		default:
			return nil
		}
	}
	if unit == "" && inNanoseconds {
		unit = "ns"
	}
	if factor, isTime := secondsIn[unit]; isTime {
		c.unit = schema.Seconds
		c.factor = factor
	}
	p.columns = append(p.columns, c)
	return c
}

// merit ranks the columns of one event: a known unit counts most, and then a value that needs no subtraction.
func (c *column) merit() int {
	merit := 0
	if c.unit != "" {
		merit += 2
	}
	if !c.inclusive {
		merit++
	}
	return merit
}

// best returns the best column of the first of the events that has one, or nil.
func (p *profile) best(events ...string) *column {
	for _, event := range events {
		var best *column
		for _, c := range p.columns {
			if c.event == event && !c.isMaximum && len(c.places) > 0 && (best == nil || c.merit() > best.merit()) {
				best = c
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// own returns a column's values without those of inner regions, in its unit. Some may be negative.
func (p *profile) own(c *column) map[place]float64 {
	own := make(map[place]float64, len(c.places))
	for _, at := range c.places {
		amount := c.sums[at] * c.factor
		own[at] += amount
		if !c.inclusive {
			continue
		}
		// The record without a region includes no others.
		for outer := p.paths[at.path].parent; outer != 0; outer = p.paths[outer].parent {
			around := place{outer, at.thread}
			if _, measured := c.sums[around]; measured {
				own[around] -= amount
				break
			}
		}
	}
	return own
}

// longestRegion returns the most seconds that the file says any rank spent in one region, or 0.
func (p *profile) longestRegion(event string) float64 {
	longest := 0.0
	for _, c := range p.columns {
		if c.event != event || !c.isMaximum || c.unit != schema.Seconds {
			continue
		}
		for _, amount := range c.sums {
			longest = max(longest, amount*c.factor)
		}
	}
	return longest
}
