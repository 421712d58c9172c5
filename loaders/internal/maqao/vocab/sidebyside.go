package vocab

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

var analysedLoop = regexp.MustCompile(`([^\s(,]+) - (\d+)[,)]`)

// sideBySide reads a comparison's table for one source loop: a block of columns
// for each run, under rows that give the run and the source lines.
func (r *Reader) sideBySide(g *grid.Grid) ([]Table, error) {
	isID := func(cell string) bool { return parseHeader(cell).field == fLoopID }
	head := slices.IndexFunc(g.Rows, func(row grid.Row) bool { return isID(row.Cell(0)) })
	if head < 2 {
		return nil, nil
	}
	header := g.Rows[head]
	all := Table{Origin: schema.At(g.File, header.Line), Kind: Loops, SideBySide: true}
	for from := 0; from < len(header.Cells); {
		to := len(header.Cells)
		if next := slices.IndexFunc(header.Cells[from+1:], isID); next >= 0 {
			to = from + 1 + next
		}
		block := func(row grid.Row) grid.Row {
			return grid.Row{Line: row.Line, Cells: row.Cells[min(from, len(row.Cells)):min(to, len(row.Cells))]}
		}
		l, err := r.oneRowHeader(g.File, block(header))
		if l == nil || err != nil {
			return nil, err
		}
		var rows []grid.Row
		modules := map[string]string{} // by loop id, for the loops that the notes below name
		for _, row := range g.Rows[head+1:] {
			if row = block(row); isFigure(row.Cell(0)) {
				rows = append(rows, row)
			}
			for _, m := range analysedLoop.FindAllStringSubmatch(row.Cell(0), -1) {
				modules[m[2]] = m[1]
			}
		}
		t, err := r.readCode(g, l, rows)
		if err != nil {
			return nil, err
		}
		run := t.Runs[0]
		run.Label = strings.TrimPrefix(g.Rows[0].Cell(from), "Run ")
		for i := range run.Loops {
			loop := &run.Loops[i]
			loop.Source = ParseSource(strings.ReplaceAll(g.Rows[1].Cell(from+1), "\n", ","))
			loop.Module = modules[strconv.FormatInt(loop.LoopID.V, 10)]
		}
		all.Runs, all.Notices, from = append(all.Runs, run), append(all.Notices, t.Notices...), to
	}
	return []Table{all}, nil
}
