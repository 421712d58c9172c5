package vocab

import (
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// MaxRows limits the rows of one table, counted once for each of its runs.
const MaxRows = 4_000_000

// readCode reads the rows of a table of functions, loops or regions. It overwrites rows.
func (r *Reader) readCode(g *grid.Grid, l *layout, rows []grid.Row) (Table, error) {
	table := Table{
		Origin:    schema.At(g.File, l.line),
		Kind:      l.kind,
		VagueTime: l.has[fVagueTime] && !l.has[fTime],
	}
	if len(rows)*len(l.labels) > MaxRows {
		return table, grid.Errorf(g.File, l.line, "the table has more than the limit of %d rows times runs", MaxRows)
	}
	for _, label := range l.labels {
		// A page lists only the hotter loops, and lprof's file lists them all.
		table.Runs = append(table.Runs, &schema.Run{Label: label, AllLoops: l.kind == Loops && !l.fromPage})
	}
	rec := &record{Reader: r, layout: l, file: g.File, notation: notationOf(g, l, rows), table: &table}
	data := rows[:0]
	for _, row := range rows {
		err := rec.check(row)
		if err != nil {
			return table, err
		}
		if rec.isTotal(row) {
			rec.rowNotice(row, "a row that names no code, such as a total, is passed over")
			continue
		}
		data = append(data, row)
	}
	var err error
	switch l.kind {
	case Functions:
		err = rec.readTree(data)
	case Loops:
		err = rec.readLoops(data)
	default:
		err = rec.readRegions(data)
	}
	return table, err
}

// isTotal reports whether a row is a sum that someone added, and so names no code.
// Such a row may have sums under the ids and levels too.
func (r *record) isTotal(row grid.Row) bool {
	textColumns := 0
	var saysTotal, hasNumbers bool
	for f := fName; f <= fAddress; f++ {
		if r.columnOf[0][f] == noColumn {
			continue
		}
		textColumns++
		cell := row.Cell(r.columnOf[0][f])
		switch {
		case isMissing(cell):
		case f != fName && isNumeric(cell):
			hasNumbers = true
		case isWordForTotal(cell):
			saysTotal = true
		default:
			return false
		}
	}
	// A function may be called sum. Only empty cells beside that name prove a total.
	if row.Cell(r.columnOf[0][fName]) == "sum" && (textColumns == 1 || hasNumbers) {
		return false
	}
	return saysTotal || !hasNumbers
}

func isWordForTotal(cell string) bool {
	if len(cell) > len("grand total:") {
		return false
	}
	switch strings.TrimSuffix(strings.ToLower(cell), ":") {
	case "total", "totals", "grand total", "sum":
		return true
	}
	return false
}

// eachRun calls read for each run that has a figure in the row.
func (r *record) eachRun(row grid.Row, read func(*schema.Run) error) error {
	for i, run := range r.table.Runs {
		err := r.load(row, i)
		if err != nil {
			return err
		}
		// A comparison has NA for code that only the other runs have.
		if len(r.table.Runs) > 1 && (r.isBlank() || r.isOthersFunction()) {
			continue
		}
		err = read(run)
		if err != nil {
			return err
		}
	}
	return nil
}

// isOthersFunction reports whether a row has zeros, in place of NA, for a function that no thread of
// the run was in. A cold function of the run's own also has 0%, but has a thread.
func (r *record) isOthersFunction() bool {
	if r.kind != Functions || !r.has[fThreads] {
		return false
	}
	// In a tree, the row may hold others that were sampled.
	if _, mark := stripMark(r.peek(fName)); mark != noMark {
		return false
	}
	for _, f := range r.fields {
		if f.isMeasured() && r.values[f].V != 0 {
			return false
		}
	}
	return r.values[fThreads].V == 0
}

// function takes a function's figures. printed is its name as the row has it.
func (r *record) function(names schema.Names, printed string) schema.Function {
	f := schema.Function{
		Names:           names,
		Symbol:          r.text(fSymbol),
		FunctionID:      r.functionID(),
		CompilerOptions: r.text(fOptions),
		Reported:        r.reported(),
		OutsideLoopsPct: r.number(fCoverageExc),
		OutsideLoops:    r.number(fTimeExc),
	}
	// The symbol is kept only where it differs from the readable name.
	if printed != names.Function {
		f.Symbol = printed
	} else if f.Symbol == printed {
		f.Symbol = ""
	}
	f.Source, f.SourceRanges = parseSource(r.text(fSource), true)
	// A function's exclusive times over threads can be sums, so they stay in extra.
	f.Cost = r.cost(func(of figure) schema.Float { return r.number(of.inclusive, of.plain) })
	f.Category, f.Categories = r.categories()
	f.Provenance = r.provenance()
	return f
}

// cost takes the figures that functions and loops share. take chooses among the forms of each.
func (r *record) cost(take func(figure) schema.Float) schema.Cost {
	cost := schema.Cost{
		Coverage:          take(coverageFigure),
		Time:              take(timeFigure),
		MaxThread:         take(maxThreadFigure),
		MinThread:         take(minThreadFigure),
		AvgThread:         take(avgThreadFigure),
		CoverageDeviation: take(coverageDeviationFigure),
		TimeDeviation:     take(timeDeviationFigure),
		MaxThreadPct:      r.number(fMaxPct),
		ActiveThreads:     r.count(fThreads),
		GFlops:            r.number(fGFlops),
	}
	if r.table.VagueTime {
		cost.Time = r.number(fVagueTime)
	}
	return cost
}

func (r *record) reported() schema.Reported {
	return schema.Reported{Efficiency: r.number(fEfficiency), Potential: r.number(fPotential)}
}

// functionID takes lprof's id, which is -1 for many functions.
func (r *record) functionID() schema.Int {
	id := r.count(fFunctionID)
	if id.V < 0 {
		return schema.Int{}
	}
	return id
}
