package maqao

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/schema"
)

// This file is frozen: see format1.go.

type replayedLoopKey struct {
	module string
	id     int64
}

func replayedKey(l *schema.Loop) replayedLoopKey { return replayedLoopKey{l.Module, l.LoopID.V} }

// supplement reads the pages and the static analysis of an experiment.
func (r *replay) supplement(runs []*replayedRun, pages folder) {
	first := runs[0]
	if first.Executable == "" || !first.Wall.Valid || !first.ObservedThreads.Valid {
		r.mergePage(runs, pages, "index.html", true)
	}
	for _, run := range runs {
		run.renameBinary(run.Loops)
	}
	options := grid.Text(r.read(r.root.Join("static_data/sources/compilation_options.csv")))
	header, _, _ := strings.Cut(strings.TrimSpace(options), "\n")
	hasOptions := strings.Contains(header, "opts")
	hierarchy := r.firstListed("static_data/hierarchy", "shared/hierarchy")
	lacksNesting := len(hierarchy.entries) == 0 && len(first.Loops) > 0
	if pages.has("fcts_and_loops.html") && (!hasOptions || !first.AllLoops || lacksNesting) {
		r.mergePage(runs, pages, "fcts_and_loops.html", first.AllLoops)
	} else {
		r.hierarchy(runs, hierarchy)
	}
	r.mergePage(runs, pages, "loops_index.html", true)
	r.staticAnalysis(runs, pages.has("loops_index.html"))
	if !first.hasRegions {
		r.otherPages(pages)
	}
}

func (r *replay) firstListed(name, olderName string) folder {
	if f := r.list(r.root.Join(name)); len(f.entries) > 0 {
		return f
	}
	return r.list(r.root.Join(olderName))
}

func (run *replayedRun) renameBinary(loops []schema.Loop) {
	for i := range loops {
		if loops[i].Module == "binary" && run.Executable != "" {
			loops[i].Module = path.Base(run.Executable)
		}
	}
}

// fileOf finds the first of the patterns that a folder has for a module and an id.
func (run *replayedRun) fileOf(f folder, module string, id int64, patterns ...string) (files.Path, bool) {
	modules := []string{module}
	if module == path.Base(run.Executable) {
		modules = append(modules, "binary")
	}
	var names []string
	for _, module := range modules {
		for _, pattern := range patterns {
			names = append(names, fmt.Sprintf(pattern, module, id))
		}
	}
	return f.first(names...)
}

// mergePage reads a page if it is there. With fillOnly, its only new loops are those around known ones.
func (r *replay) mergePage(runs []*replayedRun, pages folder, name string, fillOnly bool) {
	if !pages.has(name) {
		return
	}
	file := pages.Join(name)
	for _, table := range r.tablesIn(file, r.read(file)) {
		for i, shown := range table.Runs {
			var run *replayedRun
			for _, other := range runs {
				if strings.EqualFold(other.Label, shown.Label) {
					run = other
				}
			}
			if len(table.Runs) == len(runs) {
				run = runs[i]
			}
			if run != nil {
				run.merge(shown, fillOnly)
			}
		}
	}
}

func (run *replayedRun) merge(shown *schema.Run, fillOnly bool) {
	run.renameBinary(shown.Loops)
	run.Label = cmp.Or(run.Label, shown.Label)
	run.Executable = cmp.Or(run.Executable, shown.Executable)
	run.hasRegions = run.hasRegions || len(shown.Regions) > 0
	index := map[replayedLoopKey]int{}
	needed := map[replayedLoopKey]bool{}
	for i := range slices.Backward(run.Loops) {
		index[replayedKey(&run.Loops[i])] = i
		needed[replayedKey(&run.Loops[i])] = true
	}
	for i := range slices.Backward(shown.Loops) { // Children follow their parents.
		if l := &shown.Loops[i]; l.Parent.Valid && needed[replayedKey(l)] {
			needed[replayedLoopKey{l.Module, l.Parent.V}] = true
		}
	}
	for i := range shown.Loops {
		l := &shown.Loops[i]
		at, isKnown := index[replayedKey(l)]
		switch {
		case isKnown:
			known := &run.Loops[at]
			known.SpeedupFullyVectorized = known.SpeedupFullyVectorized.Or(l.SpeedupFullyVectorized)
			known.SpeedupNoScalarInt = known.SpeedupNoScalarInt.Or(l.SpeedupNoScalarInt)
		case !fillOnly || needed[replayedKey(l)]:
			run.Loops = append(run.Loops, *l)
		}
	}
}

// hierarchy reads the file of each function with a loop in a nest, or a loop with lines in several files.
func (r *replay) hierarchy(runs []*replayedRun, f folder) {
	parents := map[replayedLoopKey]schema.Int{}
	done := map[string]bool{}
	for _, run := range runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			rangesInFile := strings.Count(","+l.SourceRanges, ","+l.File+":")
			inSeveralFiles := l.SourceRanges != "" && rangesInFile <= strings.Count(l.SourceRanges, ",")
			if _, isKnown := parents[replayedKey(l)]; isKnown || l.Level == schema.Single && !inSeveralFiles {
				continue
			}
			for _, file := range run.hierarchyFiles(f, l, done) {
				addReplayedParents(parents, l.Module, r.settings(file).Get("__fct", "loops"), schema.Int{})
			}
		}
		run.addUnsampledParents(parents)
	}
}

var format1HierarchyFile = regexp.MustCompile(`^(?:fct_(.+)|(.+)_fct)_\d+\.(?:json|lua)$`)

func (run *replayedRun) hierarchyFiles(f folder, l *schema.Loop, done map[string]bool) (found []files.Path) {
	if l.FunctionID.Valid {
		file, ok := run.fileOf(f, l.Module, l.FunctionID.V, "fct_%s_%d.json", "fct_%s_%d.lua", "%s_fct_%d.lua")
		if !ok || done[file.Name] {
			return nil
		}
		done[file.Name] = true
		return []files.Path{file}
	}
	if done[l.Module] {
		return nil
	}
	done[l.Module] = true
	for _, entry := range f.entries {
		m := format1HierarchyFile.FindStringSubmatch(entry.Name)
		if m != nil && (m[1]+m[2] == l.Module || m[1]+m[2] == "binary" && l.Module == path.Base(run.Executable)) {
			found = append(found, f.Join(entry.Name))
		}
	}
	return found
}

func addReplayedParents(parents map[replayedLoopKey]schema.Int, module string, loops literal.Value, parent schema.Int) {
	for _, item := range loops.Items {
		id, err := strconv.ParseInt(strings.TrimPrefix(item.Key, "_"), 10, 64)
		if err == nil {
			parents[replayedLoopKey{module, id}] = parent
			addReplayedParents(parents, module, item, schema.Of(id))
		}
	}
}

func (run *replayedRun) addUnsampledParents(parents map[replayedLoopKey]schema.Int) {
	listed := map[replayedLoopKey]bool{}
	for i := range run.Loops {
		listed[replayedKey(&run.Loops[i])] = true
	}
	for i := 0; i < len(run.Loops); i++ { // The added parents get their turn too.
		parent := schema.Loop{Names: run.Loops[i].Names, LoopID: parents[replayedKey(&run.Loops[i])]}
		if parent.LoopID.Valid && !listed[replayedKey(&parent)] {
			listed[replayedKey(&parent)] = true
			run.Loops = append(run.Loops, parent)
		}
	}
}

// staticAnalysis reads CQA's file of each loop that has no speed-up yet.
func (r *replay) staticAnalysis(runs []*replayedRun, hasLoopsPage bool) {
	cqa := r.firstListed("static_data/cqa", "cqa")
	done := map[string]bool{}
	for _, run := range runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			file, ok := run.fileOf(cqa, l.Module, l.LoopID.V, "%s_%d_cqa.csv")
			if ok && !done[file.Name] && !l.SpeedupFullyVectorized.Valid && !l.SpeedupNoScalarInt.Valid {
				done[file.Name] = true
				r.read(file)
			}
		}
		file, ok := run.factsFolder.first("expert_loops.csv")
		if ok && !hasLoopsPage && len(cqa.entries) == 0 && len(run.Loops) > 0 {
			r.readCSV(file)
		}
	}
}
