package vocab

import (
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// realign repairs a row of a loops table in which MAQAO left cells out, so that
// later ones stand under the wrong headers. Cells that cannot be placed are
// quoted in a notice and stored in no column.
func (r *record) realign(row grid.Row) (grid.Row, error) {
	if !r.fromPage {
		return row, nil
	}
	row = r.dropUnplacedCells(row)
	if !r.has[fEfficiency] && !r.has[fPotential] {
		return row, nil
	}
	return r.realignEfficiencies(row)
}

// An efficiencyPair is the cells of a run's efficiency and potential speed-up.
type efficiencyPair [2]string

// realignEfficiencies gives each pair to its run. MAQAO prints no pair for a run
// that never sampled the loop, and the remaining pairs shift left.
func (r *record) realignEfficiencies(row grid.Row) (grid.Row, error) {
	var pairs []efficiencyPair
	var filled []int // the runs under which the pairs stand
	for run, columnOf := range r.columnOf {
		pair := efficiencyPair{row.Cell(columnOf[fEfficiency]), row.Cell(columnOf[fPotential])}
		if pair != (efficiencyPair{}) {
			pairs = append(pairs, pair)
			filled = append(filled, run)
		}
	}
	if len(filled) == 0 || len(filled) == len(r.labels) {
		return row, nil
	}
	sampled, err := r.sampledRuns(row)
	if err != nil {
		return row, err
	}
	packedLeft := filled[len(filled)-1] == len(filled)-1
	misplaced := slices.ContainsFunc(filled, func(run int) bool { return !slices.Contains(sampled, run) })
	if slices.Equal(filled, sampled) || !packedLeft && !misplaced {
		return row, nil
	}

	cells := make([]string, max(len(row.Cells), len(r.columns)))
	copy(cells, row.Cells)
	row.Cells = cells
	for _, run := range filled {
		r.setPair(row, run, efficiencyPair{})
	}
	if !packedLeft || len(filled) != len(sampled) {
		r.rowWarning(row,
			"the efficiency pairs %v cannot be matched with the runs that sampled the loop, and are not stored", pairs)
		return row, nil
	}
	var labels []string
	for i, run := range sampled {
		r.setPair(row, run, pairs[i])
		labels = append(labels, r.labels[run])
	}
	r.rowNotice(row, "efficiency pairs were shifted left; they are given to the runs that sampled the loop: %s",
		strings.Join(labels, ", "))
	return row, nil
}

func (r *record) setPair(row grid.Row, run int, pair efficiencyPair) {
	for i, f := range []field{fEfficiency, fPotential} {
		place := r.columnOf[run][f]
		if place != noColumn {
			row.Cells[place] = pair[i]
		}
	}
}

// sampledRuns returns the runs that sampled the row's loop.
func (r *record) sampledRuns(row grid.Row) (runs []int, err error) {
	for run := range r.labels {
		err := r.load(row, run)
		if err != nil {
			return nil, err
		}
		if r.wasSampled() {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

func (r *record) wasSampled() bool {
	// These are 0 only without samples, whereas a time may be rounded to 0.
	for _, f := range []field{fThreads, fBalanced} {
		if r.values[f].Valid {
			return r.values[f].V > 0
		}
	}
	for _, f := range []field{fMaxPct, fCoverageExc, fCoverage, fMaxExc, fMax} {
		if r.values[f].V > 0 {
			return true
		}
	}
	return false
}

// dropUnplacedCells empties the end of a row that stops among the static columns.
// A loop without static analysis has no cells there, and those after them slide in.
func (r *record) dropUnplacedCells(row grid.Row) grid.Row {
	firstStatic := slices.IndexFunc(r.columns, func(c column) bool { return c.field.isStatic() })
	if firstStatic < 0 || extentOf(row) <= firstStatic || len(row.Cells) >= len(r.columns) {
		return row
	}
	// Every loop has this measurement, so a row that ends before its column has slid.
	lacking := r.columns[len(row.Cells):]
	if !slices.ContainsFunc(lacking, func(c column) bool { return c.field == fBalanced }) {
		return row
	}
	r.rowNotice(row, "the row lacks cells, so its last ones (%s) cannot be placed and are not stored",
		strings.Join(row.Cells[firstStatic:], ", "))
	row.Cells = row.Cells[:firstStatic]
	return row
}
