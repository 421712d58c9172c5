package maqao

import (
	"cmp"
	"path"
	"slices"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// The tables that have the cycles and paths of all analysed loops, and no other figure of an iteration.
const (
	expertLoopsFile = "expert_loops.csv"
	expertPage      = "expert_summary.html"
)

// expertTables gives cycles and paths to the loops whose own files are missing.
func (r *reader) expertTables(in detailFolders) error {
	lacking := r.loopsLackingCycles()
	if len(lacking) == 0 {
		return nil
	}
	tables, err := r.expertGrids(in)
	if err != nil {
		return err
	}
	found := map[vocab.LoopKey]schema.Analysis{}
	for _, g := range tables {
		if err := vocab.ReadExpertTable(g, found); err != nil {
			return err
		}
	}
	for _, l := range lacking {
		key := keyOfLoop(l)
		if _, ok := found[key]; !ok && l.Module == path.Base(r.Runs[0].Executable) {
			key.Module = derive.UnnamedProgram
		}
		l.Cycles = found[key].Cycles
		l.Paths = cmp.Or(l.Paths, found[key].Paths)
	}
	return nil
}

func (r *reader) loopsLackingCycles() []*schema.Loop {
	var lacking []*schema.Loop
	for _, run := range r.Runs {
		for i := range run.Loops {
			if l := &run.Loops[i]; l.LoopID.Valid && !l.Cycles.Valid {
				lacking = append(lacking, l)
			}
		}
	}
	// A loop that CQA passed over is in no table either.
	if !slices.ContainsFunc(lacking, wasAnalysed) {
		return nil
	}
	return lacking
}

// wasAnalysed reports whether any of a loop's figures comes from CQA.
func wasAnalysed(l *schema.Loop) bool {
	return l.Cycles.Valid || l.Vectorization.Valid || l.SpeedupFullyVectorized.Valid
}

// expertGrids returns the runs' own tables, or else those on the page.
func (r *reader) expertGrids(in detailFolders) ([]*grid.Grid, error) {
	var tables []*grid.Grid
	for _, run := range in.runs {
		if file, ok := run.facts.first(expertLoopsFile); ok {
			g, err := r.anyCSV(file)
			if err != nil {
				return nil, err
			}
			tables = append(tables, g)
		}
	}
	file, hasPage := in.pages.first(expertPage)
	if len(tables) > 0 || !hasPage {
		return tables, nil
	}
	data, err := r.input.ReadFile(r.ctx, file)
	if err != nil {
		return nil, err
	}
	return gridsOf(r.ctx, file.String(), data)
}

// noteMissingAnalysis warns if some of the analysed loops have their files and others do not, since those then
// look faultless. Reports are often passed on without any such file, and then no loop has the figures or advice.
func (r *reader) noteMissingAnalysis(analyses map[vocab.LoopKey]*analysedLoop) {
	var someHaveFigures, someHaveAdvice bool
	for _, a := range analyses {
		someHaveFigures = someHaveFigures || a.figures.Cycles.Valid
		someHaveAdvice = someHaveAdvice || a.hasAdvice
	}
	missing := map[vocab.LoopKey]bool{}
	for _, run := range r.Runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			a := analyses[keyOfLoop(l)]
			if a == nil || !isSampled(l) || !wasAnalysed(l) {
				continue
			}
			if someHaveAdvice && !a.hasAdvice || someHaveFigures && !a.figures.Cycles.Valid {
				missing[keyOfLoop(l)] = true
			}
		}
	}
	if len(missing) == 0 {
		return
	}
	notice := vocab.Noticef(schema.At(r.input.Root.String(), 0),
		"files of static analysis are missing for %d of the analysed loops, which lack advice or figures", len(missing))
	notice.Warning = true
	r.Notices = append(r.Notices, notice)
}
