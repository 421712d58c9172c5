package loaders

import (
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// secondsIn has the units of time that the tag unit may name.
var secondsIn = map[string]float64{"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1}

// countedUnits are the others.
var countedUnits = []string{"cycles", "instructions", "samples", "bytes"}

// supplyUnit gives the tag's unit to a run whose file has costs and does not say of what.
func supplyUnit(run *schema.Run, tag string) error {
	if tag == "" || run.Unit != "" || !run.Cost.Valid {
		return nil
	}
	unit := strings.ToLower(tag)
	if slices.Contains(countedUnits, unit) {
		run.Unit = unit
		return nil
	}
	seconds, isTime := secondsIn[unit]
	if !isTime {
		return fmt.Errorf("the tag unit must be ns, us, ms, s or one of %s, not %q",
			strings.Join(countedUnits, ", "), tag)
	}
	run.Unit = schema.Seconds
	run.Cost.V *= seconds
	for i := range run.Functions {
		run.Functions[i].OwnCost.V *= seconds
	}
	for i := range run.ThreadFunctions {
		run.ThreadFunctions[i].OwnCost.V *= seconds
	}
	calltree.Times(run)
	return nil
}
