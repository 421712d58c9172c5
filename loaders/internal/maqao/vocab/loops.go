package vocab

import (
	"errors"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

var loopLevels = []string{schema.Single, schema.Outermost, schema.InBetween, schema.Innermost}

// readLoops reads a flat table, which has a loop in each row.
func (r *record) readLoops(rows []grid.Row) error {
	// Outer loops that were never sampled are added later, and the spare room saves a copy then.
	spare := min(len(rows)/2, 32)
	for _, run := range r.table.Runs {
		run.Loops = make([]schema.Loop, 0, len(rows)+spare)
	}
	addLoop := func(run *schema.Run) error {
		identity, err := r.loopIdentity()
		if err != nil {
			return err
		}
		run.Loops = append(run.Loops, r.loop(identity, false))
		return nil
	}
	for _, row := range rows {
		aligned, err := r.realign(row)
		if err != nil {
			return err
		}
		err = r.eachRun(aligned, addLoop)
		if err != nil {
			return err
		}
	}
	return nil
}

// loopIdentity takes what names the loop in a row of a flat table.
func (r *record) loopIdentity() (l schema.Loop, err error) {
	l.LoopID, err = r.loopID()
	if err != nil {
		return l, err
	}
	module := r.text(fModule)
	source := r.text(fSource)
	// A page writes "module - file:lines", which ends in the dash if the lines are unknown.
	before, after, hasModule := strings.Cut(source+" ", " - ")
	if hasModule {
		module = before
		source = strings.TrimSpace(after)
	}
	if module == "" && source == "" {
		module, source = r.splitPlace()
	}
	l.Names = r.namesOf(module, r.text(r.preferred(fSourceFunction, fName)))
	l.Source, l.SourceRanges = parseSource(source, false)
	l.Level, err = r.loopLevel()
	return l, err
}

// splitPlace reads a loop's place from a page of 2019, which has "module:file" in one column and the lines
// in another. Those headers are too common to tell a table by, so they are no terms of the vocabulary.
func (r *record) splitPlace() (module, source string) {
	cell := func(header string) string {
		return r.row.Cell(slices.IndexFunc(r.columns, func(c column) bool { return c.header == header }))
	}
	module, file, hasModule := strings.Cut(cell("Source File"), ":")
	if !hasModule {
		return "", ""
	}
	return module, file + ":" + cell("Source Lines")
}

// preferred returns first if the table has it, and otherwise second.
func (l *layout) preferred(first, second field) field {
	if l.has[first] {
		return first
	}
	return second
}

// loopID takes an id, which may be written as in a tree: "►Loop 87+".
func (r *record) loopID() (schema.Int, error) {
	f := r.preferred(fLoopID, fExpertID)
	text, _ := stripMark(r.text(f))
	id, _, isLoopName := cutLoopName(text)
	if isLoopName {
		text = id
	}
	return r.integer(f, text)
}

func (r *record) loopLevel() (string, error) {
	text := r.text(fLevel)
	for _, level := range loopLevels {
		if strings.EqualFold(level, text) {
			return level, nil
		}
	}
	if isFigure(text) {
		return "", r.cellError(fLevel, errors.New("is not a loop's level; are the row's cells shifted?"))
	}
	return text, nil
}

// loop completes l with the row's figures. Where plainCountsNested is set, a
// figure that is called neither inclusive nor exclusive counts nested loops.
func (r *record) loop(l schema.Loop, plainCountsNested bool) schema.Loop {
	// Beside an explicit form, the plain one is the other form.
	plainIsInclusive := func(of figure) bool {
		return of.plainMayNest && !r.has[of.inclusive] && (plainCountsNested || r.has[of.exclusive])
	}
	inclusive := func(of figure) schema.Float {
		if plainIsInclusive(of) {
			return r.number(of.plain)
		}
		return r.number(of.inclusive)
	}
	exclusive := func(of figure) schema.Float {
		if plainIsInclusive(of) {
			return r.number(of.exclusive)
		}
		return r.number(of.exclusive, of.plain)
	}
	l.Cost = r.cost(exclusive)
	if r.table.VagueTime && plainCountsNested && !l.IsLeaf() {
		l.Time = schema.Float{} // It counts the nested loops too, and the loop's own follows from its coverage.
	}
	l.InclusivePct = inclusive(coverageFigure)
	l.Inclusive = inclusive(timeFigure)
	// The tree adds up the slowest threads of nested loops, which may be different ones.
	if r.kind != Functions || l.IsLeaf() {
		l.InclusiveMaxThread = inclusive(maxThreadFigure)
	}

	l.Vectorization = r.number(fVectorization)
	l.VectorLength = r.number(fVectorLength)
	l.ArrayAccess = r.number(fArrayAccess)
	l.SpeedupNoScalarInt = r.speedup(fNoScalarInt)
	l.SpeedupFPVectorized = r.speedup(fFPVectorized)
	l.SpeedupFullyVectorized = r.speedup(fFullyVectorized)
	l.SpeedupBalanced = r.speedup(fBalanced)
	l.Stride0 = r.number(fStride0)
	l.Stride1 = r.number(fStride1)
	l.StrideN = r.number(fStrideN)
	l.StrideUnknown = r.number(fStrideUnknown)
	l.StrideIndirect = r.number(fStrideIndirect)

	l.Reported = r.reported()
	l.FunctionID = r.functionID()
	l.Provenance = r.provenance()
	return l
}
