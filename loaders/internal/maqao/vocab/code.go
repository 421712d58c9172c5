package vocab

import (
	"errors"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// MaxRows limits the rows of one table, counted once for each of its runs.
const MaxRows = 4_000_000

// readCode reads the rows of a table of functions, loops or regions.
func (r *Reader) readCode(g *grid.Grid, l *layout, rows []grid.Row) (Table, error) {
	t := Table{Origin: schema.At(g.File, l.line), Kind: l.kind, VagueTime: l.has[fOldTime] && !l.has[fTime]}
	if len(rows)*len(l.labels) > MaxRows {
		return t, grid.Errorf(g.File, l.line, "the table has more than the limit of %d rows times runs", MaxRows)
	}
	for _, label := range l.labels {
		t.Runs = append(t.Runs, &schema.Run{Label: label, AllLoops: l.kind == Loops && !l.page})
	}
	rec := &record{Reader: r, layout: l, file: g.File, notation: notationOf(g, l, rows), table: &t}
	data := rows[:0]
	for _, row := range rows {
		if err := rec.check(row); err != nil {
			return t, err
		}
		if rec.isTotal(row) {
			t.Notices = append(t.Notices, Noticef(schema.At(g.File, row.Line), "a row that names no code, such as a total, is passed over"))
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
	return t, err
}

// isTotal reports whether a row is a sum that someone added: it names no code.
// Such a row may have sums under the ids and levels too.
func (r *record) isTotal(row grid.Row) bool {
	texts, called, figures := 0, false, false
	for f := fName; f <= fAddress; f++ {
		i := r.at[0][f]
		if i >= 0 {
			texts++
		}
		switch cell := row.Cell(i); {
		case isMissing(cell):
		case f != fName && isNumeric(cell):
			figures = true
		case len(cell) > len("grand total:"), !slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.TrimSuffix(strings.ToLower(cell), ":")):
			return false
		default:
			called = true
		}
	}
	if row.Cell(r.at[0][fName]) == "sum" && (texts == 1 || figures) { // a function may be called that
		return false
	}
	return called || !figures
}

// eachRun calls read for each run that has a figure in the row.
func (r *record) eachRun(row grid.Row, read func(*schema.Run) error) error {
	for i, run := range r.table.Runs {
		if err := r.load(row, i); err != nil {
			return err
		}
		// A comparison has NA for code that only the other runs have.
		if len(r.table.Runs) > 1 && r.isBlank() {
			continue
		}
		if err := read(run); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) function(names schema.Names, printed string) schema.Function {
	f := schema.Function{Names: names, FunctionID: r.functionID(), CompilerOptions: r.text(fOptions), Reported: r.reported()}
	if f.Symbol = r.text(fSymbol); printed != names.Function {
		f.Symbol = printed
	} else if f.Symbol == printed {
		f.Symbol = ""
	}
	f.Source, f.SourceRanges = parseSource(r.text(fSource), true)
	// A function's exclusive times over threads can be sums, and stay in extra.
	f.Cost = r.cost(func(plain field) schema.Float { return r.number(plain+1, plain) })
	f.OutsideLoopsPct, f.OutsideLoops = r.number(fCoverageExc), r.number(fTimeExc)
	f.Category, f.Categories = r.categoriesOf()
	f.Provenance = r.provenance()
	return f
}

// cost takes the figures that functions and loops share; pick chooses between
// the plain, inclusive and exclusive form of each.
func (r *record) cost(pick func(plain field) schema.Float) schema.Cost {
	c := schema.Cost{
		Coverage: pick(fCoverage), Time: pick(fTime),
		MaxThread: pick(fMax), MinThread: pick(fMin), AvgThread: pick(fAvg),
		CoverageDeviation: pick(fCoverageDeviation), TimeDeviation: pick(fTimeDeviation),
		MaxThreadPct: r.number(fMaxPct), ActiveThreads: r.count(fThreads), GFlops: r.number(fGFlops),
	}
	if r.table.VagueTime {
		c.Time = r.number(fOldTime)
	}
	return c
}

func (r *record) reported() schema.Reported {
	return schema.Reported{Efficiency: r.number(fEfficiency), Potential: r.number(fPotential)}
}

func (r *record) functionID() schema.Int {
	if id := r.count(fFunctionID); id.V >= 0 {
		return id
	}
	return schema.Int{}
}

// loop completes l with the row's figures. Where plainCountsNested is set, a
// figure that is called neither inclusive nor exclusive counts nested loops.
func (r *record) loop(l schema.Loop, plainCountsNested bool) schema.Loop {
	nested := func(plain field) bool {
		return plain <= fMax && !r.has[plain+1] && (plainCountsNested || r.has[plain+2])
	}
	inclusive := func(plain field) schema.Float {
		if nested(plain) {
			return r.number(plain)
		}
		return r.number(plain + 1)
	}
	l.Cost = r.cost(func(plain field) schema.Float {
		if nested(plain) {
			return r.number(plain + 2)
		}
		return r.number(plain+2, plain)
	})
	l.InclusivePct, l.Inclusive = inclusive(fCoverage), inclusive(fTime)
	// The tree adds up the slowest threads of nested loops, which may be different ones.
	if r.kind != Functions || l.IsLeaf() {
		l.InclusiveMaxThread = inclusive(fMax)
	}
	l.Vectorization, l.VectorLength, l.ArrayAccess = r.number(fVectorization), r.number(fVectorLength), r.number(fArrayAccess)
	l.SpeedupNoScalarInt, l.SpeedupFPVectorized = r.speedup(fNoScalarInt), r.speedup(fFPVectorized)
	l.SpeedupFullyVectorized, l.SpeedupBalanced = r.speedup(fFullyVectorized), r.speedup(fBalanced)
	l.Stride0, l.Stride1, l.StrideN = r.number(fStride0), r.number(fStride1), r.number(fStrideN)
	l.StrideUnknown, l.StrideIndirect = r.number(fStrideUnknown), r.number(fStrideIndirect)
	l.Reported, l.FunctionID = r.reported(), r.functionID()
	l.Provenance = r.provenance()
	return l
}

// loopIdentity takes what names the loop in a row of a flat table.
func (r *record) loopIdentity() (l schema.Loop, err error) {
	id := fLoopID
	if !r.has[id] {
		id = fID
	}
	text, _ := stripMark(r.text(id))
	if number, _, ok := cutLoopName(text); ok {
		text = number
	}
	if l.LoopID, err = r.integer(id, text); err != nil {
		return l, err
	}
	module, source := r.text(fModule), r.text(fSource)
	if before, after, ok := strings.Cut(source+" ", " - "); ok {
		module, source = before, strings.TrimSpace(after)
	}
	function := r.text(fSourceFunction)
	if !r.has[fSourceFunction] {
		function = r.text(fName)
	}
	l.Names = r.namesOf(module, function)
	l.Source, l.SourceRanges = parseSource(source, false)
	if l.Level = r.text(fLevel); l.Level != "" {
		i := slices.IndexFunc(levels, func(s string) bool { return strings.EqualFold(s, l.Level) })
		if i >= 0 {
			l.Level = levels[i]
		} else if isNumeric(l.Level) {
			return l, r.errorAt(r.at[r.run][fLevel], errors.New("is not a loop's level; are the row's cells shifted?"))
		}
	}
	return l, nil
}

var levels = []string{schema.Single, schema.Outermost, schema.InBetween, schema.Innermost}

func (r *record) readLoops(rows []grid.Row) error {
	for _, run := range r.table.Runs {
		run.Loops = make([]schema.Loop, 0, len(rows)+min(len(rows)/2, 32)) // with room for unsampled parents
	}
	for _, row := range rows {
		row, err := r.realign(row)
		if err != nil {
			return err
		}
		err = r.eachRun(row, func(run *schema.Run) error {
			l, err := r.loopIdentity()
			run.Loops = append(run.Loops, r.loop(l, false))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
