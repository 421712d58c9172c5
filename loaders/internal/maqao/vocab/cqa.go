package vocab

import (
	"errors"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// ReadCQA returns the static analysis in one loop's _cqa.csv. The file has a row
// for each path through the loop, and their mean last. A speed-up is the ratio
// of the mean cycles, as in MAQAO's own advice. The page of loops of 2.10 instead
// averages the rows' ratios, and counts the row of means as one more path.
func ReadCQA(g *grid.Grid) (schema.Loop, error) {
	if len(g.Rows) < 2 {
		return schema.Loop{}, nil
	}
	header := g.Rows[0]
	mean := g.Rows[len(g.Rows)-1]
	if cellUnder(header, mean, "can be analyzed") == "false" {
		return schema.Loop{}, nil
	}
	// The header ends in a separator, which the last row may lack.
	if mean.Open && len(mean.Cells) < len(header.Cells)-1 {
		return schema.Loop{}, cutShort(g.File, mean)
	}
	var fault error
	number := func(name string) schema.Float {
		cell := cellUnder(header, mean, name)
		value, err := parseNumber(cell, decimalPoint, false)
		if err != nil && !isNumeric(cell) && !errors.Is(err, errNotFinite) {
			fault = grid.Errorf(g.File, mean.Line, "column %q: %q %v", name, cell, err)
		}
		return value
	}
	cycles := number("cycles L1")
	speedupIf := func(condition string) schema.Float {
		cyclesAfter := number("cycles L1 if " + condition)
		if cycles.V <= 0 || cyclesAfter.V <= 0 {
			return schema.Float{}
		}
		return schema.Of(cycles.V / cyclesAfter.V)
	}
	loop := schema.Loop{
		Vectorization:          number("packed ratio all"),
		VectorLength:           number("vec eff ratio all"),
		SpeedupNoScalarInt:     speedupIf("clean"),
		SpeedupFPVectorized:    speedupIf("FP arith vectorized"),
		SpeedupFullyVectorized: speedupIf("fully vectorized"),
		Stride0:                number("stride_0"),
		Stride1:                number("stride_1"),
		StrideN:                number("stride_n"),
		StrideUnknown:          number("stride_unknown"),
		StrideIndirect:         number("stride_indirect"),
	}
	return loop, fault
}
