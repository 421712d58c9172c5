package maqao

import (
	"cmp"
	"path"
	"regexp"
	"strconv"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// loopPagesFolder is beside the pages, and has a page for each analysed loop.
const loopPagesFolder = "loops"

var loopPageName = regexp.MustCompile(`^` + loopPagesFolder + `/[^/]+_\d+\.html$`)

func analysisPageReads(name string, isFolder bool) bool {
	if isFolder {
		return name == loopPagesFolder
	}
	return loopPageName.MatchString(name)
}

// analysedLoop is what CQA says of a loop. All runs share it.
type analysedLoop struct {
	figures schema.Loop
	advice  []schema.Advice

	hasTable  bool // The figures are from CQA's own file.
	hasAdvice bool // The advice was there to read, though it may have found no problem.
}

// analysisFolders is where the files of single loops are.
type analysisFolders struct{ cqa, loopPages folder }

// loopAnalysis adds each loop's static analysis and advice.
func (r *reader) loopAnalysis(in detailFolders) error {
	folders, err := r.listAnalysis(in)
	if err != nil {
		return err
	}
	sampled := sampledLoops(r.Runs)
	analyses := map[vocab.LoopKey]*analysedLoop{}
	for _, run := range r.Runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			if !l.LoopID.Valid {
				continue
			}
			key := keyOfLoop(l)
			if analyses[key] == nil {
				analyses[key], err = r.readAnalysis(folders, run, key, sampled[key])
				if err != nil {
					return err
				}
			}
			analyses[key].addTo(run, l)
		}
	}
	if len(folders.cqa.entries) == 0 {
		if err := r.expertTables(in); err != nil {
			return err
		}
	}
	r.noteMissingAnalysis(analyses)
	return nil
}

func (r *reader) listAnalysis(in detailFolders) (analysisFolders, error) {
	var folders analysisFolders
	var err error
	if in.runs != nil {
		folders.cqa, err = r.firstListed(cqaFolders...)
	}
	if err == nil && in.pages.has(loopPagesFolder) {
		folders.loopPages, err = r.list(in.pages.Join(loopPagesFolder))
	}
	return folders, err
}

func keyOfLoop(l *schema.Loop) vocab.LoopKey { return vocab.LoopKey{Module: l.Module, ID: l.LoopID.V} }

// isSampled reports whether the run spent time in the loop itself. A page rounds a few samples to a coverage of 0.
func isSampled(l *schema.Loop) bool {
	return !l.Coverage.Valid || l.Coverage.V > 0 || l.ActiveThreads.V > 0
}

func sampledLoops(runs []*schema.Run) map[vocab.LoopKey]bool {
	sampled := map[vocab.LoopKey]bool{}
	for _, run := range runs {
		for i := range run.Loops {
			if isSampled(&run.Loops[i]) {
				sampled[keyOfLoop(&run.Loops[i])] = true
			}
		}
	}
	return sampled
}

// readAnalysis reads a loop's files in the directory, and its page only for what they lack.
func (r *reader) readAnalysis(
	in analysisFolders, run *schema.Run, key vocab.LoopKey, wantsAdvice bool,
) (*analysedLoop, error) {
	find := func(f folder, suffix string) (files.Path, bool) {
		return fileOf(f, run, key.Module, func(module string) []string {
			return []string{module + "_" + strconv.FormatInt(key.ID, 10) + suffix}
		})
	}
	a := &analysedLoop{}
	if file, ok := find(in.cqa, "_cqa.csv"); ok {
		if err := r.cqaTable(file, a); err != nil {
			return nil, err
		}
	}
	if !wantsAdvice {
		return a, nil
	}
	for _, suffix := range []string{"_text.json", "_text.lua"} {
		if file, ok := find(in.cqa, suffix); ok && !a.hasAdvice {
			if err := r.cqaAdvice(file, a); err != nil {
				return nil, err
			}
		}
	}
	file, hasPage := find(in.loopPages, ".html")
	if !hasPage || a.hasTable && a.hasAdvice {
		return a, nil
	}
	return a, r.loopPage(file, a)
}

func (r *reader) cqaTable(file files.Path, a *analysedLoop) error {
	data, err := r.input.ReadFile(r.ctx, file)
	if err != nil {
		return err
	}
	a.figures, a.hasTable, err = r.cqa.Read(file.String(), data)
	return err
}

func (r *reader) cqaAdvice(file files.Path, a *analysedLoop) error {
	text, err := r.text(file)
	if err != nil {
		return err
	}
	// The tables count calls only from 2.16.
	advice, err := vocab.ReadCQAAdvice(file.String(), text, !a.figures.Calls.Valid)
	a.hasAdvice = true
	a.advice = advice.Rows
	a.figures.Calls = cmp.Or(a.figures.Calls, advice.Calls)
	return err
}

func (r *reader) loopPage(file files.Path, a *analysedLoop) error {
	text, err := r.text(file)
	if err != nil {
		return err
	}
	figures, advice, err := vocab.ReadLoopPage(file.String(), text)
	if !a.hasTable {
		a.figures = figures
	}
	a.figures.Calls = cmp.Or(a.figures.Calls, figures.Calls)
	if !a.hasAdvice {
		a.hasAdvice = true
		a.advice = advice
	}
	return err
}

// addTo fills a loop of a run, and gives the run the loop's advice if it spent time there.
func (a *analysedLoop) addTo(run *schema.Run, l *schema.Loop) {
	if a.hasTable {
		// These outrank the page of loops, which in 2.10 takes a wrong mean over the paths.
		l.SpeedupNoScalarInt = cmp.Or(a.figures.SpeedupNoScalarInt, l.SpeedupNoScalarInt)
		l.SpeedupFPVectorized = cmp.Or(a.figures.SpeedupFPVectorized, l.SpeedupFPVectorized)
		l.SpeedupFullyVectorized = cmp.Or(a.figures.SpeedupFullyVectorized, l.SpeedupFullyVectorized)
	}
	if a.hasTable || a.hasAdvice {
		assemble.Fill(l, &a.figures)
	}
	if !isSampled(l) {
		return
	}
	module := l.Module
	if module == derive.UnnamedProgram && run.Executable != "" {
		module = path.Base(run.Executable) // The loop itself gets that name when the report is completed.
	}
	for _, advice := range a.advice {
		advice.Module = module
		advice.Function = l.Function
		advice.LoopID = l.LoopID
		run.Advice = append(run.Advice, advice)
	}
}
