package vocab

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// cqaFigures returns the static analysis in the row of means. A speed-up is the ratio
// of the mean cycles, as in MAQAO's own advice. The page of loops of 2.10 instead
// averages the rows' ratios, and counts the row of means as one more path.
func cqaFigures(file string, header cqaHeader, mean grid.Row) (schema.Loop, error) {
	cells := figureReader{file: file}
	number := func(name string) schema.Float { return cells.read(name, header.cell(mean, name), mean.Line) }
	if header.cell(mean, "can be analyzed") == "false" {
		paths := pathCount(number("nb paths"))
		return schema.Loop{Analysis: schema.Analysis{Paths: paths}}, cells.fault
	}
	// The header ends in a separator, which the last row may lack.
	if mean.Open && len(mean.Cells) < header.width-1 {
		return schema.Loop{}, cutShort(file, mean)
	}
	cycles := number("cycles L1")
	speedupIf := func(condition string) schema.Float {
		cyclesAfter := number("cycles L1 if " + condition)
		if cycles.V <= 0 || cyclesAfter.V <= 0 {
			return schema.Float{}
		}
		return schema.Of(cycles.V / cyclesAfter.V)
	}
	needs := bounds{
		frontEnd:   number("cycles front end").V,
		ports:      number("cycles dispatch").V,
		divider:    number("cycles div sqrt max").V,
		dependency: number("RecMII").V,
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
		Analysis: schema.Analysis{
			Cycles:       cycles,
			LimitedBy:    needs.limit(),
			Flops:        number("nb total FP operations"),
			BytesLoaded:  number("bytes loaded"),
			BytesStored:  number("bytes stored"),
			Paths:        pathCount(number("nb paths")),
			Calls:        number("CALL count"),
			UnrollFactor: positiveCount(number("unroll factor")),
			UnrollRole:   unrollRole(header.cell(mean, "unroll loop type")),
		},
	}
	return loop, cells.fault
}

// figureReader reads CQA's numbers and remembers a fault, so that its caller checks once.
type figureReader struct {
	file  string
	fault error
}

// read returns the number in a cell. Where divisions take a varying time, a page gives the best and the
// worst case as a range. CQA's own files and its advice go by the worst, which comes last.
func (f *figureReader) read(name, cell string, line int) schema.Float {
	if _, worst, isRange := strings.Cut(cell, " - "); isRange {
		cell = worst
	}
	value, err := parseNumber(cell, decimalPoint, false)
	if err != nil && !isNumeric(cell) && !errors.Is(err, errNotFinite) {
		f.fault = grid.Errorf(f.file, line, "column %q: %q %v", name, cell, err)
	}
	return value
}

func positiveCount(value schema.Float) schema.Int {
	if value.V < 1 || !isWhole(value.V, 0) {
		return schema.Int{}
	}
	return schema.Of(int64(value.V))
}

// pathCount returns a number of paths. CQA stops counting at a million, and a page then shows how far it came.
func pathCount(value schema.Float) schema.Int {
	const countedUpTo = 1_000_000
	if value.V > countedUpTo {
		return schema.Int{}
	}
	return positiveCount(value)
}

func unrollRole(cell string) string {
	if isMissing(cell) {
		return ""
	}
	return strings.Clone(cell)
}

// bounds has the cycles that each part of the processor needs for one iteration.
type bounds struct{ frontEnd, ports, divider, dependency float64 }

func (b bounds) largest() float64 { return max(b.frontEnd, b.ports, b.divider, b.dependency) }

// sameCycles is how far apart two figures may be and still tie. Pages have two decimals.
const sameCycles = 0.0075

// limit names the parts that need the most. CQA's own list of bottlenecks will not do: it lacks
// dependencies, calls the divider a port, and is empty where a loop's paths disagree.
func (b bounds) limit() string {
	var names []string
	add := func(name string, cycles float64) {
		if cycles > 0 && math.Abs(b.largest()-cycles) < sameCycles {
			names = append(names, name)
		}
	}
	add("front end", b.frontEnd)
	add("ports", b.ports)
	add("divider", b.divider)
	add("dependency", b.dependency)
	return strings.Join(names, ", ")
}

// LoopKey identifies a loop in all the runs of a report.
type LoopKey struct {
	Module string
	ID     int64
}

var expertLoopID = regexp.MustCompile(`\bLoop (\d+)$`)

// ReadExpertTable adds to found the cycles and paths in expert_loops.csv, or in a table of expert_summary.html.
func ReadExpertTable(g *grid.Grid, found map[LoopKey]schema.Analysis) error {
	start := slices.IndexFunc(g.Rows, func(row grid.Row) bool { return slices.Contains(row.Cells, "CQA cycles") })
	if start < 0 {
		return nil
	}
	header := g.Rows[start]
	cells := figureReader{file: g.File}
	for _, row := range g.Rows[start+1:] {
		match := expertLoopID.FindStringSubmatch(cellUnder(header, row, "ID"))
		if match == nil {
			continue
		}
		if row.Open && len(row.Cells) < len(header.Cells) {
			return cutShort(g.File, row)
		}
		id, err := strconv.ParseInt(match[1], 10, 64)
		if err != nil {
			return grid.Errorf(g.File, row.Line, "%q is not the number of a loop", match[1])
		}
		number := func(name string) schema.Float { return cells.read(name, cellUnder(header, row, name), row.Line) }
		paths := pathCount(number("Number of paths"))
		// The table also says 1 where CQA could not count the paths.
		if paths.V == 1 {
			paths = schema.Int{}
		}
		found[LoopKey{cellUnder(header, row, "Module"), id}] = schema.Analysis{
			Cycles: number("CQA cycles"),
			Paths:  paths,
		}
	}
	return cells.fault
}
