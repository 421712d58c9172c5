package loaders

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/schema"
)

const (
	functionsFile  = "lprof_functions.csv"
	loopsFile      = "lprof_loops.csv"
	categoriesFile = "lprof_categorization.csv"
	optionsFile    = "static_data/sources/compilation_options.csv"
)

// runFolder matches the folders in shared/ that hold a run's profile or its facts.
var runFolder = regexp.MustCompile(`^(?:(lprof)(?:_\w*?run_(\d+))?|run_(\d+))$`)

// folder is a folder with its listing. One that does not exist has no entries.
type folder struct {
	files.Path
	entries []files.Entry
}

// listings remembers the folders on the disk that have been listed, by their paths.
type listings map[string][]files.Entry

func (known listings) list(p files.Path) (folder, error) {
	if entries, ok := known[p.Name]; ok && p.FS == nil {
		return folder{p, entries}, nil
	}
	entries, err := p.List()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		err = nil
	}
	if err == nil && known != nil && p.FS == nil {
		known[p.Name] = entries
	}
	return folder{p, entries}, err
}

// first returns the first of names that the folder has.
func (f folder) first(names ...string) (files.Path, bool) {
	for _, name := range names {
		if files.Has(f.entries, name) {
			return f.Join(name), true
		}
	}
	return files.Path{}, false
}

// firstListed returns the first of the folders below p that has entries.
func (r *reading) firstListed(p files.Path, names ...string) (folder, error) {
	for _, name := range names {
		if f, err := r.listings.list(p.Join(name)); err != nil || len(f.entries) > 0 {
			return f, err
		}
	}
	return folder{}, nil
}

// runFiles is where one run's files are.
type runFiles struct {
	profile, facts folder
}

func (r *reading) listRuns(shared folder) ([]runFiles, error) {
	byNumber := map[int]*runFiles{}
	for _, e := range shared.entries {
		m := runFolder.FindStringSubmatch(e.Name)
		if m == nil {
			continue
		}
		f, err := r.listings.list(shared.Join(e.Name))
		if err != nil {
			return nil, err
		}
		n, _ := strconv.Atoi(m[2] + m[3]) // the oldest layout has one run, without a number
		byNumber[n] = cmp.Or(byNumber[n], &runFiles{})
		if m[1] == "" {
			byNumber[n].facts = f
		} else if files.Has(f.entries, functionsFile) || byNumber[n].profile.entries == nil {
			byNumber[n].profile = f
		}
	}
	var runs []runFiles
	for _, n := range slices.Sorted(maps.Keys(byNumber)) {
		runs = append(runs, *byNumber[n])
	}
	return runs, nil
}

// pagesOf returns the experiment's folder of pages, which may be empty.
func (r *reading) pagesOf(root files.Path) (folder, error) {
	results, err := r.listings.list(root.Join("RESULTS"))
	var best folder
	for _, e := range results.entries {
		f, err := r.listings.list(results.Join(e.Name))
		if err != nil {
			return f, err
		}
		if files.Has(f.entries, treePage) {
			return f, nil
		}
		if isPages(f.entries) {
			best = f
		}
	}
	return best, err
}

// experiment reads a directory that MAQAO wrote. The CSV files come first: they
// have every digit. Pages are large, and are opened only for what the rest lacks.
func (r *reading) experiment() error {
	root, err := r.listings.list(r.root)
	if err != nil {
		return err
	}
	shared, err := r.listings.list(r.root.Join("shared"))
	if err != nil {
		return err
	}
	all, err := r.listRuns(shared)
	if err != nil {
		return err
	}
	pages, err := r.pagesOf(r.root)
	if err != nil {
		return err
	}
	var runs []runFiles
	for _, f := range all {
		switch {
		case files.Has(f.profile.entries, functionsFile):
			runs = append(runs, f)
		case slices.ContainsFunc(f.profile.entries, func(e files.Entry) bool { _, ok := threadOf(e.Name); return ok }):
			return &Error{File: f.profile.Join(functionsFile).String(), Message: "the file is missing, though the threads' files are there"}
		default:
			r.Noticef(schema.At(cmp.Or(f.facts.String(), f.profile.String()), 0), "this run has no profile and is passed over")
		}
	}
	if len(runs) == 0 {
		if r.Notices = nil; len(pages.entries) == 0 {
			return &AbortedError{r.root.String()}
		}
		return r.pages(pages.Path)
	}

	r.Info.Format = "experiment"
	for _, f := range runs {
		run := &schema.Run{}
		r.Runs = append(r.Runs, run)
		threshold, err := r.facts(run, f.facts, shared, root)
		if err != nil {
			return err
		}
		if err := r.profile(run, f.profile, threshold); err != nil {
			return err
		}
		if err := r.experimentRegions(run, f.facts, root, len(runs) == 1); err != nil {
			return err
		}
	}
	// A stability report's pages are summaries, and none of its runs' own.
	if len(runs) != len(all) || !files.Has(pages.entries, treePage) && files.Has(pages.entries, "functions.html") {
		pages = folder{}
	}
	return r.complete(runs, pages)
}

// complete adds what is not in the runs' own folders.
func (r *reading) complete(runs []runFiles, pages folder) error {
	first := r.Runs[0]
	if index, ok := pages.first(indexPage); ok && (first.Executable == "" || !first.Wall.Valid || !first.ObservedThreads.Valid) {
		if err := r.page(index, true); err != nil {
			return err
		}
	}
	for _, run := range r.Runs {
		assemble.RenameBinary(run, run.Executable)
	}
	hasOptions, err := r.compilerOptions()
	if err != nil {
		return err
	}
	hierarchy, err := r.firstListed(r.root, "static_data/hierarchy", "shared/hierarchy")
	if err != nil {
		return err
	}
	tree, hasTree := pages.first(treePage)
	if hasTree && (!hasOptions || !first.AllLoops || len(hierarchy.entries) == 0 && len(first.Loops) > 0) {
		err = r.page(tree, first.AllLoops)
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

// runFileNames has the starts of the names of the files in a run's folders that may be read.
var runFileNames = []string{
	"lprof_functions", "lprof_loops", "lprof_categorization", "lprof_ranks", "lprof_mpi_ranks",
	"global_metrics.", "local_vars.", "config.", "expert_loops.", regionsFile, "env",
}

// relevant yields every file that reading the part may open, by folder.
func (p part) relevant(known listings) iter.Seq2[string, []string] {
	matters := func(name string) bool {
		return slices.ContainsFunc(runFileNames, func(start string) bool { return strings.HasPrefix(name, start) })
	}
	everything := func(string) bool { return true }
	isPage := func(name string) bool { return strings.HasSuffix(name, ".html") }
	return func(yield func(string, []string) bool) {
		going := true
		var walk func(dir files.Path, depth int, keep func(string) bool)
		walk = func(dir files.Path, depth int, keep func(string) bool) {
			f, _ := known.list(dir) // reading reports what cannot be listed
			names := make([]string, 0, len(f.entries))
			for _, e := range f.entries {
				if depth > 0 && (e.Type.IsDir() || e.Type&fs.ModeSymlink != 0) {
					walk(dir.Join(e.Name), depth-1, keep)
				}
				if !e.Type.IsDir() && keep(e.Name) {
					names = append(names, e.Name)
				}
			}
			going = going && (len(names) == 0 || yield(dir.Name, names))
		}
		switch p.kind {
		case experiment:
			walk(p.path, 0, matters)
			walk(p.path.Join("shared"), 5, matters)
			walk(p.path.Join(promptResults), 2, matters)
			walk(p.path.Join("RESULTS"), 1, isPage)
			walk(p.path.Join("static_data/sources"), 0, func(name string) bool { return strings.HasSuffix(optionsFile, name) })
			for _, name := range []string{"cqa", "static_data/cqa", "shared/hierarchy", "static_data/hierarchy"} {
				walk(p.path.Join(name), 0, everything)
			}
		case profile, prompt:
			walk(p.path, 2, matters)
		case pages:
			walk(p.path, 0, isPage)
		default:
			yield(path.Dir(p.path.Name), []string{path.Base(p.path.Name)})
		}
	}
}
