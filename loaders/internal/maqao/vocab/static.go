package vocab

import (
	"errors"
	"slices"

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
	header, mean := g.Rows[0], g.Rows[len(g.Rows)-1]
	if mean.Cell(slices.Index(header.Cells, "can be analyzed")) == "false" {
		return schema.Loop{}, nil
	}
	var failed error
	if mean.Open && len(mean.Cells) < len(header.Cells)-1 {
		failed = grid.Errorf(g.File, mean.Line, "the file is cut short in the middle of this row")
	}
	number := func(name string) schema.Float {
		cell := mean.Cell(slices.Index(header.Cells, name))
		v, err := parseNumber(cell, decimalPoint, false)
		if err != nil && !isNumeric(cell) && !errors.Is(err, errNotFinite) {
			failed = grid.Errorf(g.File, mean.Line, "column %q: %q %v", name, cell, err)
		}
		return v
	}
	cycles := number("cycles L1")
	speedup := func(condition string) schema.Float {
		if after := number("cycles L1 if " + condition); after.V > 0 && cycles.V > 0 {
			return schema.Of(cycles.V / after.V)
		}
		return schema.Float{}
	}
	l := schema.Loop{
		Vectorization: number("packed ratio all"), VectorLength: number("vec eff ratio all"),
		SpeedupNoScalarInt: speedup("clean"), SpeedupFPVectorized: speedup("FP arith vectorized"),
		SpeedupFullyVectorized: speedup("fully vectorized"),
		Stride0:                number("stride_0"), Stride1: number("stride_1"), StrideN: number("stride_n"),
		StrideUnknown: number("stride_unknown"), StrideIndirect: number("stride_indirect"),
	}
	return l, failed
}
