package maqao

import (
	"cmp"
	"maps"
	"slices"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/schema"
)

// runFiles is where one run's files are.
type runFiles struct {
	number         int // MAQAO's, from 0
	profile, facts folder
}

// experiment reads a directory that MAQAO wrote. The CSV files come first: they
// have every digit. Pages are large, and are opened only for what the rest lacks.
func (r *reader) experiment() error {
	root, err := r.list(r.input.Root)
	if err != nil {
		return err
	}
	shared, err := r.list(root.Join(sharedFolder))
	if err != nil {
		return err
	}
	allRuns, err := r.listRuns(shared)
	if err != nil {
		return err
	}
	pages, err := r.findPages()
	if err != nil {
		return err
	}
	runs, err := r.withProfile(allRuns)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		if len(pages.entries) == 0 {
			return &format.AbortedError{Path: root.String()}
		}
		r.Notices = nil // The runs are not passed over after all: the pages have them.
		if err := r.pages(pages.Path); err != nil {
			return err
		}
		return r.scaling(root, folder{})
	}
	static, err := r.list(root.Join(staticFolder))
	if err != nil {
		return err
	}

	r.Info.Format = "experiment"
	for _, f := range runs {
		run := &schema.Run{}
		r.Runs = append(r.Runs, run)
		threshold, err := r.factsOfRun(run, f, shared, root, static)
		if err != nil {
			return err
		}
		if err := r.profile(run, f.profile, threshold); err != nil {
			return err
		}
		if err := r.experimentRegions(run, f.facts, root, len(runs) == 1 && f.number == 0); err != nil {
			return err
		}
	}
	if err := r.scaling(root, pages); err != nil {
		return err
	}
	pages, err = r.pagesOfRuns(pages, shared, runs, allRuns)
	if err != nil {
		return err
	}
	if err := r.supplement(runs, pages); err != nil {
		return err
	}
	r.warnOfMissingFacts(runs, shared)
	return r.details(detailFolders{runs, pages})
}

func (r *reader) listRuns(shared folder) ([]runFiles, error) {
	byNumber := map[int]runFiles{}
	for _, entry := range shared.entries {
		number, isProfile, ok := parseRunFolder(entry.Name)
		if !ok {
			continue
		}
		f, err := r.list(shared.Join(entry.Name))
		if err != nil {
			return nil, err
		}
		run := byNumber[number]
		run.number = number
		switch {
		case !isProfile:
			run.facts = f
		case f.has(functionsFile) || run.profile.Name == "":
			run.profile = f
		}
		byNumber[number] = run
	}
	var runs []runFiles
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		runs = append(runs, byNumber[number])
	}
	return runs, nil
}

// withProfile returns the runs that have a profile, and leaves a notice for each of the others.
func (r *reader) withProfile(runs []runFiles) ([]runFiles, error) {
	isThreadFile := func(entry files.Entry) bool {
		_, ok := threadOf(entry.Name)
		return ok
	}
	var profiled []runFiles
	for _, f := range runs {
		switch {
		case f.profile.has(functionsFile):
			profiled = append(profiled, f)
		case slices.ContainsFunc(f.profile.entries, isThreadFile):
			return nil, grid.Errorf(f.profile.Join(functionsFile).String(), 0,
				"the file is missing, though the threads' files are there")
		default:
			r.warnOfReport(cmp.Or(f.facts.String(), f.profile.String()), "this run has no profile and is passed over")
		}
	}
	return profiled, nil
}

// findPages returns the experiment's folder of pages, which may be empty.
func (r *reader) findPages() (folder, error) {
	results, err := r.list(r.input.Root.Join(resultsFolder))
	if err != nil {
		return folder{}, err
	}
	var best folder
	for _, entry := range results.entries {
		f, err := r.list(results.Join(entry.Name))
		if err != nil || f.has(treePage) {
			return f, err
		}
		if hasPageNames(f.entries) {
			best = f
		}
	}
	return best, nil
}

// supplement adds what is not in the runs' own folders.
func (r *reader) supplement(runs []runFiles, pages folder) error {
	first := r.Runs[0]
	lacksFacts := slices.ContainsFunc(r.Runs, func(run *schema.Run) bool {
		return run.Executable == "" || !run.Wall.Valid || !run.ObservedThreads.Valid
	})
	if lacksFacts && pages.has(indexPage) {
		if err := r.page(pages.Join(indexPage), true); err != nil {
			return err
		}
	}
	if err := r.headingVersion(pages); err != nil {
		return err
	}
	for _, run := range r.Runs {
		assemble.RenameBinary(run, run.Executable)
	}
	hasOptions, err := r.compilerOptions()
	if err != nil {
		return err
	}
	hierarchy, err := r.firstListed(hierarchyFolders...)
	if err != nil {
		return err
	}
	lacksNesting := len(hierarchy.entries) == 0 && len(first.Loops) > 0
	if pages.has(treePage) && (!hasOptions || !first.AllLoops || lacksNesting) {
		err = r.page(pages.Join(treePage), first.AllLoops)
	} else {
		err = r.hierarchy(hierarchy)
	}
	if err != nil {
		return err
	}
	if err := r.staticAnalysis(runs, pages); err != nil {
		return err
	}
	if len(first.Regions) > 0 {
		return nil
	}
	return r.regionPages(pages.Path, pages.entries)
}
