package maqao

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// This file is frozen: see format1.go.

// replayedRun has what version 1 knew of a run when it chose the next file.
type replayedRun struct {
	schema.Run
	profileFolder, factsFolder folder
	hasRegions                 bool
}

var (
	format1RunFolder  = regexp.MustCompile(`^(?:(lprof)(?:_\w*?run_(\d+))?|run_(\d+))$`)
	format1ThreadFile = regexp.MustCompile(`^lprof_(?:functions|loops)_.+_(-?\d+)_(-?\d+)\.csv$`)
)

func (r *replay) experiment() {
	root := r.list(r.root)
	shared := r.list(r.root.Join("shared"))
	pages := r.findPages()
	allRuns := r.listRuns(shared)
	runs := slices.DeleteFunc(slices.Clone(allRuns), func(run *replayedRun) bool {
		return !run.profileFolder.has("lprof_functions.csv")
	})
	if len(runs) == 0 {
		r.pages(pages)
		return
	}
	for _, run := range runs {
		r.facts(run, run.factsFolder, shared, root)
		r.profile(run, run.profileFolder)
		results, ok := run.factsFolder.first("prompt", "prompt_results")
		if !ok && len(runs) == 1 {
			results, ok = root.first("prompt_results")
		}
		if ok {
			r.regions(run, results, 3)
		}
	}
	if len(runs) != len(allRuns) || !pages.has("fcts_and_loops.html") && pages.has("functions.html") {
		pages = folder{}
	}
	r.supplement(runs, pages)
}

func (r *replay) listRuns(shared folder) (runs []*replayedRun) {
	byNumber := map[int]*replayedRun{}
	for _, entry := range shared.entries {
		m := format1RunFolder.FindStringSubmatch(entry.Name)
		if m == nil {
			continue
		}
		number, _ := strconv.Atoi(m[2] + m[3]) // The oldest layout has one run, without a number.
		byNumber[number] = cmp.Or(byNumber[number], &replayedRun{})
		f := r.list(shared.Join(entry.Name))
		if m[1] == "" {
			byNumber[number].factsFolder = f
		} else if f.has("lprof_functions.csv") {
			byNumber[number].profileFolder = f
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		runs = append(runs, byNumber[number])
	}
	return runs
}

func (r *replay) findPages() (best folder) {
	results := r.list(r.root.Join("RESULTS"))
	for _, entry := range results.entries {
		f := r.list(results.Join(entry.Name))
		if f.has("fcts_and_loops.html") {
			return f
		}
		_, hasTables := f.first("functions.html", "loops.html", "application.html")
		if f.has("loops_index.html") || f.has("index.html") && hasTables {
			best = f
		}
	}
	return best
}

func (r *replay) facts(run *replayedRun, folders ...folder) {
	settings := func(names ...string) literal.Value {
		for _, f := range folders {
			if file, ok := f.first(names...); ok {
				return r.settings(file)
			}
		}
		return literal.Value{}
	}
	metrics := settings("global_metrics.csv", "global_metrics.lua")
	for _, item := range itemsAt(metrics, "_report", "metrics") {
		r.ok(vocab.SetMetric(&run.Run, item.Key, item.Text))
	}
	for _, item := range itemsAt(settings("config.json", "config.lua"), "config") {
		r.vocab.SetFact(&run.Run, item.Key, item.Text)
	}
	for _, item := range settings("local_vars.csv", "local_vars.txt").Items {
		r.vocab.SetFact(&run.Run, item.Key, item.Text)
	}
	run.Label = cmp.Or(run.Label, run.Config)
	for _, f := range folders {
		for _, entry := range f.entries {
			isOfProcess := strings.HasPrefix(entry.Name, "env_") && strings.HasSuffix(entry.Name, ".txt")
			if entry.Name == "env.txt" || isOfProcess {
				r.read(f.Join(entry.Name))
				return
			}
		}
	}
}

// itemsAt returns the items under keys or, if there are none, the value's own.
func itemsAt(value literal.Value, keys ...string) []literal.Value {
	if nested := value.Get(keys...); len(nested.Items) > 0 {
		return nested.Items
	}
	return value.Items
}

// settings reads a file of JSON, Lua or CSV.
func (r *replay) settings(file files.Path) (value literal.Value) {
	text := grid.Text(r.read(file))
	var err error
	switch {
	case strings.HasSuffix(file.Name, ".json"):
		value, err = literal.JSON(file.String(), text, "src_regions")
	case !strings.HasSuffix(file.Name, ".csv"):
		value, err = literal.Lua(file.String(), text)
	default:
		value.Items = r.csvSettings(file, text)
	}
	r.ok(err)
	return value
}

func (r *replay) csvSettings(file files.Path, text string) (items []literal.Value) {
	g, err := grid.Delimited(file.String(), text, ';')
	if !r.ok(err) || len(g.Rows) == 0 {
		return nil
	}
	header := g.Rows[0].Cells
	key := slices.Index(header, "metric")
	value := slices.Index(header, "value")
	if key < 0 || value < 0 {
		for i, name := range header {
			items = append(items, literal.Value{Key: name, Text: g.Rows[len(g.Rows)-1].Cell(i)})
		}
		return items
	}
	for _, row := range g.Rows[1:] {
		items = append(items, literal.Value{Key: row.Cell(key), Text: row.Cell(value)})
	}
	return items
}

// onlyRun reads a CSV file that has one table of one run.
func (r *replay) onlyRun(file files.Path) *schema.Run {
	data := r.readCSV(file)
	g, err := grid.Delimited(file.String(), grid.Text(data), ';')
	if !r.ok(err) {
		return &schema.Run{}
	}
	tables, err := r.vocab.Read(g)
	if r.ok(err) && len(tables) == 0 {
		tables = r.tablesIn(file, data)
	}
	if len(tables) == 0 || len(tables[0].Runs) == 0 {
		return &schema.Run{}
	}
	return tables[0].Runs[0]
}

func (r *replay) profile(run *replayedRun, f folder) {
	r.readFirst(f, "lprof_functions_cats_headers.csv")
	r.readCSV(f.Join("lprof_functions.csv"))
	if file, ok := f.first("lprof_loops.csv"); ok {
		run.Loops = r.onlyRun(file).Loops
		run.AllLoops = true
	}
	r.readFirst(f, "lprof_ranks_labels.csv", "lprof_mpi_ranks.csv")
	categorised := map[[2]int64]bool{}
	if file, ok := f.first("lprof_categorization.csv"); ok {
		for _, c := range r.onlyRun(file).ThreadCategories {
			categorised[[2]int64{c.Process.V, c.Thread.Thread.V}] = c.Process.Valid && c.Thread.Thread.Valid
		}
	}
	var all, listed []files.Path
	for _, entry := range f.entries {
		m := format1ThreadFile.FindStringSubmatch(entry.Name)
		if m == nil {
			continue
		}
		process, _ := strconv.ParseInt(m[1], 10, 64) // The pattern has checked the digits.
		thread, _ := strconv.ParseInt(m[2], 10, 64)
		all = append(all, f.Join(entry.Name))
		if categorised[[2]int64{process, thread}] {
			listed = append(listed, f.Join(entry.Name))
		}
	}
	if len(listed) == 0 {
		listed = all
	}
	for _, file := range listed {
		r.read(file)
	}
}

func (r *replay) regions(run *replayedRun, results files.Path, depth int) {
	f := r.list(results)
	if file, ok := f.first("par_regions.csv"); ok {
		for _, table := range r.tablesIn(file, r.read(file)) {
			for _, process := range table.Runs {
				run.Wall = run.Wall.Or(process.Wall)
				run.hasRegions = run.hasRegions || len(process.Regions) > 0
			}
		}
		return
	}
	for _, entry := range f.entries {
		if entry.Type.IsDir() && depth > 0 {
			r.regions(run, results.Join(entry.Name), depth-1)
		}
	}
}
