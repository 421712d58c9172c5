package maqao

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// nest is what hierarchy files say of the loops of one module, by loop id.
type nest map[int64]nestedLoop

type nestedLoop struct {
	parent schema.Int
	source schema.Source
	file   string
}

func (n nest) add(loops literal.Value, parent schema.Int, file string) {
	for _, item := range loops.Items {
		if id, err := strconv.ParseInt(strings.TrimPrefix(item.Key, "_"), 10, 64); err == nil {
			n[id] = nestedLoop{parent, vocab.ParseSource(item.Get("src").Text), file}
			n.add(item, schema.Of(id), file)
		}
	}
}

// hierarchy nests the loops. There is a file for each function, and it is read
// only for a loop that is in a nest or whose lines are in several files.
func (r *reader) hierarchy(f folder) error {
	modules := map[string]nest{}
	done := map[string]bool{}
	for _, run := range r.Runs {
		for i := range run.Loops {
			l := &run.Loops[i]
			if _, known := modules[l.Module][l.LoopID.V]; known || l.Level == schema.Single && !inSeveralFiles(l) {
				continue
			}
			for _, file := range hierarchyFiles(f, run, l, done) {
				data, err := r.literal(file)
				if err != nil {
					return err
				}
				if modules[l.Module] == nil {
					modules[l.Module] = nest{}
				}
				modules[l.Module].add(data.Get("__fct", "loops"), schema.Int{}, file.String())
			}
		}
		placeLoops(run, modules)
	}
	return nil
}

func inSeveralFiles(l *schema.Loop) bool {
	ranges := strings.Count(l.SourceRanges, ",") + 1
	rangesInFile := strings.Count(","+l.SourceRanges, ","+l.File+":")
	return l.SourceRanges != "" && rangesInFile < ranges
}

var hierarchyFile = regexp.MustCompile(`^(?:fct_(.+)|(.+)_fct)_\d+\.(?:json|lua)$`)

// hierarchyFiles returns the files not yet done that may hold a loop: its
// function's or, where the profile has no function ids, all of its module's.
func hierarchyFiles(f folder, run *schema.Run, l *schema.Loop, done map[string]bool) (found []files.Path) {
	if l.FunctionID.Valid {
		ending := "_" + strconv.FormatInt(l.FunctionID.V, 10)
		file, ok := fileOf(f, run, l.Module, func(module string) []string {
			stem := "fct_" + module + ending
			return []string{stem + ".json", stem + ".lua", module + "_fct" + ending + ".lua"}
		})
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
	for _, e := range f.entries {
		m := hierarchyFile.FindStringSubmatch(e.Name)
		if m != nil && (m[1]+m[2] == l.Module || m[1]+m[2] == "binary" && l.Module == path.Base(run.Executable)) {
			found = append(found, f.Join(e.Name))
		}
	}
	return found
}

// placeLoops sets the loops' parents, and adds those that were never sampled.
func placeLoops(run *schema.Run, modules map[string]nest) {
	type key struct {
		module string
		id     int64
	}
	listed := make(map[key]bool, len(run.Loops))
	for i := range run.Loops {
		listed[key{run.Loops[i].Module, run.Loops[i].LoopID.V}] = true
	}
	zero := schema.Of(0.0)
	for i := 0; i < len(run.Loops); i++ { // The added parents get their turn too.
		l := &run.Loops[i]
		n, ok := modules[l.Module][l.LoopID.V]
		if !ok {
			continue
		}
		l.Parent = n.parent
		assemble.AdoptSource(l, n.source)
		if k := (key{l.Module, n.parent.V}); n.parent.Valid && !listed[k] {
			listed[k] = true
			parent := schema.Loop{Names: l.Names, LoopID: n.parent, FunctionID: l.FunctionID, Level: schema.Outermost}
			parent.Source = modules[l.Module][n.parent.V].source
			if modules[l.Module][n.parent.V].parent.Valid {
				parent.Level = schema.InBetween
			}
			parent.Cost = schema.Cost{Coverage: zero, Time: zero, MaxThread: zero, ActiveThreads: schema.Of[int64](0)}
			parent.Origin = schema.At(n.file, 0)
			run.Loops = append(run.Loops, parent)
		}
	}
}
