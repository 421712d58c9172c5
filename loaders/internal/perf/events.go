package perf

import (
	"cmp"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// event is the samples of one kind, which are never added to those of another.
type event struct {
	name       string
	hasPeriods bool
	scale      float64 // It turns a period into the unit.
	samples    int
	tree       *calltree.Tree
}

// kind returns the name without its counter, settings or modifiers: cycles for cpu_core/cycles/P or cycles:u.
func (e *event) kind() string {
	name := e.name
	if before, inside, hasSlash := strings.Cut(name, "/"); hasSlash {
		inside, _, _ = strings.Cut(inside, "/")
		first, _, _ := strings.Cut(inside, ",")
		switch {
		case first != "" && !strings.Contains(first, "="):
			name = first
		case isTimer(before) || isCycles(before) || before == "instructions":
			name = before
		}
	}
	if colon := strings.LastIndexByte(name, ':'); colon > 0 && strings.Trim(name[colon+1:], "ukhIGHpPSDWebR") == "" {
		name = name[:colon]
	}
	return name
}

func isTimer(kind string) bool  { return kind == "cpu-clock" || kind == "task-clock" }
func isCycles(kind string) bool { return kind == "cycles" || kind == "cpu-cycles" }

// unit is the event's own name for anything but time, so that page faults never pass for cache misses.
func (e *event) unit() string {
	switch kind := e.kind(); {
	case !e.hasPeriods:
		return "samples"
	case isTimer(kind):
		return schema.Seconds
	case isCycles(kind):
		return "cycles"
	default:
		return kind
	}
}

// cost weighs a sample by its period.
func (e *event) cost(sample head) float64 {
	if !e.hasPeriods {
		return 1
	}
	return sample.period.V * e.scale
}

// rank is higher the better an event stands for time.
func (e *event) rank() int {
	switch kind := e.kind(); {
	case isTimer(kind):
		return 2
	case isCycles(kind):
		return 1
	}
	return 0
}

func newEvent(first head) *event {
	e := &event{name: validText(first.event), hasPeriods: first.period.Valid, scale: 1, tree: calltree.New()}
	if e.unit() == schema.Seconds {
		e.scale = 1e-9 // A timer's period is in nanoseconds.
	}
	return e
}

// counters returns each function's own count.
func (e *event) counters() []schema.Counter {
	var run schema.Run
	e.tree.Fill(&run)
	var rows []schema.Counter
	for _, f := range run.Functions {
		if f.OwnCost.V > 0 {
			row := schema.Counter{Module: f.Module, Function: f.Function, Unit: e.unit(), Value: f.OwnCost}
			row.Event = cmp.Or(e.name, "unnamed")
			rows = append(rows, row)
		}
	}
	return rows
}
