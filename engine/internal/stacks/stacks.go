// Package stacks writes call paths for other viewers: as folded stacks, or in pprof's format.
//
// A profile comes from the rows of a statement (result.go) or from a stored run (export.go).
// It is always of one run, since a viewer adds up all that a file holds.
package stacks

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/schema"
)

// The formats.
const (
	Folded script.Format = "folded"
	Pprof  script.Format = "pprof"
)

// Writes reports whether a format is one of this package's.
func Writes(format script.Format) bool { return format == Folded || format == Pprof }

// unknownName stands for a function without a name.
const unknownName = "[unknown]"

// frame is a place in the code. What is unknown is empty or 0.
type frame struct {
	module, function, file string
	line                   int64
}

func (f frame) name() string { return cmp.Or(f.function, unknownName) }

// path is a stack, the outermost caller first, with what its last frame cost.
type path struct {
	// Paths share their frames, of which a large profile has tens of millions.
	frames         []*frame
	cost, coverage sql.NullFloat64
}

// callPaths is the paths of one run. Its event and unit are empty if unknown.
type callPaths struct {
	event, unit string
	paths       []path
}

// weights is a whole number for each path, since neither format has fractions.
type weights struct {
	kind, unit string
	values     []int64
}

func (c callPaths) write(w io.Writer, format script.Format) error {
	measured, err := c.weigh()
	if err != nil {
		return err
	}
	if format == Folded {
		return writeFolded(w, c.paths, measured)
	}
	return writePprof(w, c.paths, measured)
}

// weigh takes the costs if every path has one, and otherwise the shares.
func (c callPaths) weigh() (weights, error) {
	costs, known := c.column(func(p path) sql.NullFloat64 { return p.cost })
	kind := cmp.Or(c.event, "cost")
	unit := cmp.Or(c.unit, "units")
	switch {
	case known && c.unit == schema.Seconds:
		return scaled(costs, 1e9, "time", "nanoseconds")
	case known && areWhole(costs):
		return scaled(costs, 1, kind, unit)
	case known:
		return scaled(costs, 1e6, kind, "millionths of "+unit)
	}
	shares, known := c.column(func(p path) sql.NullFloat64 { return p.coverage })
	if !known {
		return weights{}, errors.New("every stack needs a cost, or every stack a coverage_pct, and some are NULL")
	}
	return scaled(shares, 1e7, "share", "ppb")
}

// column returns a figure of each path, if all have it.
func (c callPaths) column(of func(path) sql.NullFloat64) (values []float64, known bool) {
	for _, p := range c.paths {
		value := of(p)
		if !value.Valid {
			return nil, false
		}
		values = append(values, value.Float64)
	}
	return values, true
}

// areWhole reports whether rounding would move the values by no more than a millionth of their sum.
// A count that was worked out from a share is seldom exactly whole.
func areWhole(values []float64) bool {
	var sum, moved float64
	for _, value := range values {
		sum += value
		moved += math.Abs(value - math.Round(value))
	}
	return moved <= 1e-6*sum
}

func scaled(values []float64, factor float64, kind, unit string) (weights, error) {
	w := weights{kind: kind, unit: unit}
	sum := 0.0
	for _, value := range values {
		if value < 0 || math.IsNaN(value) {
			return weights{}, fmt.Errorf("a stack cannot cost %g", value)
		}
		sum += value * factor
		if sum >= math.MaxInt64 {
			return weights{}, fmt.Errorf("the stacks cost more %s than 64 bits can count", unit)
		}
		w.values = append(w.values, int64(math.Round(value*factor)))
	}
	return w, nil
}
