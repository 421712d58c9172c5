package pprof

import (
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/schema"
)

// secondsPer has the spellings of the units of time.
var secondsPer = map[string]float64{
	"nanoseconds": 1e-9, "nanosecond": 1e-9, "ns": 1e-9,
	"microseconds": 1e-6, "microsecond": 1e-6, "us": 1e-6,
	"milliseconds": 1e-3, "millisecond": 1e-3, "ms": 1e-3,
	"seconds": 1, "second": 1, "sec": 1, "s": 1,
	"minutes": 60, "minute": 60,
	"hours": 3600, "hour": 3600,
}

// event is what one value of each sample counts. A value times scale is in the unit.
type event struct {
	name, unit string
	scale      float64
}

func eventOf(value *profile.ValueType) event {
	e := event{name: value.Type, unit: value.Unit, scale: 1}
	if e.name == "" {
		e.name = "unnamed"
	}
	seconds, isTime := secondsPer[strings.ToLower(value.Unit)]
	switch {
	case isTime:
		e.unit = schema.Seconds
		e.scale = seconds
	case e.unit == "count" && (e.name == "samples" || e.name == "cycles" || e.name == "instructions"):
		e.unit = e.name
	}
	return e
}

// describe returns a run with what the profile says of itself.
func describe(p *profile.Profile, main event) *schema.Run {
	run := &schema.Run{}
	run.Event = main.name
	run.Unit = main.unit
	run.ObservedProcesses = schema.Of[int64](1)
	if p.DurationNanos > 0 {
		run.Wall = schema.Of(time.Duration(p.DurationNanos).Seconds())
	}
	if p.TimeNanos > 0 {
		run.StartedAt = time.Unix(0, p.TimeNanos).UTC()
	}
	if p.PeriodType != nil && p.Period > 0 {
		if period := eventOf(p.PeriodType); period.unit == schema.Seconds {
			run.SamplePeriod = schema.Of(float64(p.Period) * period.scale)
		}
	}
	// The specification puts the main program first.
	if len(p.Mapping) > 0 {
		run.Executable = p.Mapping[0].File
	}
	if len(p.Comments) > 0 {
		run.Comments = strings.Join(p.Comments, "\n")
	}
	return run
}
