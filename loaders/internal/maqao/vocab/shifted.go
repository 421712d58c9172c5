package vocab

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// realign repairs a row of a loops table in which MAQAO left cells out, so that
// later ones stand under the wrong headers. Cells that cannot be placed are
// quoted in a notice and stored in no column.
func (r *record) realign(row grid.Row) (grid.Row, error) {
	if !r.page {
		return row, nil
	}
	row = r.withoutStrays(row)
	if !r.has[fEfficiency] && !r.has[fPotential] {
		return row, nil
	}
	var filled, sampled []int
	var pairs [][2]string
	for run, at := range r.at {
		if pair := [2]string{row.Cell(at[fEfficiency]), row.Cell(at[fPotential])}; pair[0]+pair[1] != "" {
			filled, pairs = append(filled, run), append(pairs, pair)
		}
	}
	if len(filled) == 0 || len(filled) == len(r.at) {
		return row, nil
	}
	for run := range r.at {
		if err := r.load(row, run); err != nil {
			return row, err
		}
		if r.wasSampled() {
			sampled = append(sampled, run)
		}
	}
	packedLeft := filled[len(filled)-1] == len(filled)-1
	if slices.Equal(filled, sampled) || !packedLeft && !slices.ContainsFunc(filled, func(run int) bool { return !slices.Contains(sampled, run) }) {
		return row, nil
	}

	row.Cells = append(slices.Clone(row.Cells), make([]string, max(0, len(r.columns)-len(row.Cells)))...)
	set := func(run int, pair [2]string) {
		for i, f := range []field{fEfficiency, fPotential} {
			if at := r.at[run][f]; at >= 0 {
				row.Cells[at] = pair[i]
			}
		}
	}
	for _, run := range filled {
		set(run, [2]string{})
	}
	if !packedLeft || len(filled) != len(sampled) {
		r.notice(row, "the efficiency pairs %v cannot be matched with the runs that sampled the loop, and are not stored", pairs)
		return row, nil
	}
	var labels []string
	for i, run := range sampled {
		set(run, pairs[i])
		labels = append(labels, r.labels[run])
	}
	r.notice(row, "efficiency pairs were shifted left; they are given to the runs that sampled the loop: %s", strings.Join(labels, ", "))
	return row, nil
}

func (r *record) wasSampled() bool {
	for _, f := range []field{fThreads, fBalanced, fMaxPct, fCoverageExc, fCoverage, fMaxExc, fMax} {
		if v := r.values[f]; v.Valid && (v.V > 0 || f == fThreads || f == fBalanced) {
			return v.V > 0
		}
	}
	return false
}

// withoutStrays empties the end of a row that stops among the static columns:
// a loop without static analysis has no cells there, and those after slide in.
func (r *record) withoutStrays(row grid.Row) grid.Row {
	isStatic := func(c column) bool { return c.field.isStatic() }
	first, extent := slices.IndexFunc(r.columns, isStatic), extentOf(row)
	if first < 0 || extent <= first || len(row.Cells) >= len(r.columns) ||
		!slices.ContainsFunc(r.columns[len(row.Cells):], func(c column) bool { return c.field == fBalanced }) {
		return row
	}
	r.notice(row, "the row lacks cells, so its last ones (%s) cannot be placed and are not stored", strings.Join(row.Cells[first:], ", "))
	row.Cells = row.Cells[:first]
	return row
}

func (r *record) notice(row grid.Row, format string, args ...any) {
	r.table.Notices = append(r.table.Notices, Noticef(schema.At(r.file, row.Line), format, args...))
}
