package vocab

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// analysedLoop matches the module and id that a note below the loops gives, as in "(exec - 12)".
var analysedLoop = regexp.MustCompile(`([^\s(,]+) - (\d+)[,)]`)

func isLoopIDHeader(cell string) bool { return parseHeader(cell).field == fLoopID }

// readSideBySide reads a comparison's table for one source loop. It has a block of
// columns for each run, under a row of labels and a row of source lines.
func (r *Reader) readSideBySide(g *grid.Grid) ([]Table, error) {
	headerRow := slices.IndexFunc(g.Rows, func(row grid.Row) bool { return isLoopIDHeader(row.Cell(0)) })
	if headerRow < 2 {
		return nil, nil
	}
	header := g.Rows[headerRow]
	all := Table{Origin: schema.At(g.File, header.Line), Kind: Loops, SideBySide: true}
	for from := 0; from < len(header.Cells); {
		to := from + 1
		for to < len(header.Cells) && !isLoopIDHeader(header.Cells[to]) {
			to++
		}
		l, err := r.oneRowHeader(g.File, cellsBetween(header, from, to))
		if l == nil || err != nil {
			return nil, err
		}
		rows, modules := loopsAndModules(g.Rows[headerRow+1:], from, to)
		block, err := r.readCode(g, l, rows)
		if err != nil {
			return nil, err
		}
		run := block.Runs[0]
		run.Label = strings.TrimPrefix(g.Rows[0].Cell(from), runPrefix)
		source := ParseSource(strings.ReplaceAll(g.Rows[1].Cell(from+1), "\n", ","))
		for i := range run.Loops {
			loop := &run.Loops[i]
			loop.Source = source
			loop.Module = modules[strconv.FormatInt(loop.LoopID.V, 10)]
		}
		all.Runs = append(all.Runs, run)
		all.Notices = append(all.Notices, block.Notices...)
		from = to
	}
	return []Table{all}, nil
}

// loopsAndModules returns the rows of one block's loops, and by loop id the modules that the notes below them name.
func loopsAndModules(rows []grid.Row, from, to int) (loops []grid.Row, modules map[string]string) {
	modules = map[string]string{}
	for _, row := range rows {
		row = cellsBetween(row, from, to)
		if isFigure(row.Cell(0)) {
			loops = append(loops, row)
		}
		for _, match := range analysedLoop.FindAllStringSubmatch(row.Cell(0), -1) {
			modules[match[2]] = match[1]
		}
	}
	return loops, modules
}

func cellsBetween(row grid.Row, from, to int) grid.Row {
	width := len(row.Cells)
	return grid.Row{Line: row.Line, Cells: row.Cells[min(from, width):min(to, width)]}
}
