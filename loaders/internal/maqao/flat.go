package maqao

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// In 2019 MAQAO put the profile straight into shared/: two lists, and further files named after them.
// They hold what the later files do under other headers, so this file translates and the rest is shared.
const (
	flatFunctionsFile = "lprof_fct_npsu.csv"
	flatLoopsFile     = "lprof_npsu.csv"
)

// The files of threads and categories.
var (
	flatThreadFile = regexp.MustCompile(`^(?:lprof_fct_npsu\.csv_lprof_functions|lprof_npsu\.csv_lprof_loops)` +
		`_xp_.*?_H_(.+)_P_(\d+)_T_(\d+)\.csv$`)
	flatThreadCategoriesFile = regexp.MustCompile(
		`^lprof_npsu\.csv_lprof_cat_per_thread_from_process_(?P<process>\d+)_from_node_(?P<host>.+)_xp_`)
	flatCategoriesFile = regexp.MustCompile(`^lprof_(?:fct_)?npsu\.csv_lprof_cat_summary_`)
)

// flatHeaders gives the later name of each header.
var flatHeaders = map[string]string{
	"Function Name":     "function_name",
	"Loop ID":           "loop_id",
	"Source Info":       "source_info",
	"Time Average (%)":  "time_p",
	"Time Min(s) [TID]": "time_s_min",
	"Time Max(s) [TID]": "time_s_max",
	"Time Average(s)":   "time_s_avg",
	"Time %":            "time_p",
	"Time(s)":           "time_s",
	"Time (s)":          "time_s",
}

func isFlatExperiment(root files.Path) bool {
	entries, _ := root.Join(sharedFolder).List() // If it is unreadable, the search says so on its way down.
	return files.Has(entries, flatFunctionsFile)
}

func flatReads(name string, isFolder bool) bool {
	isNamedAfterList := hasAnyPrefix(path.Base(name), []string{flatFunctionsFile, flatLoopsFile})
	isProfile := isNamedAfterList && path.Dir(name) == sharedFolder
	return isProfile && !isFolder || experimentReads(name, isFolder)
}

// flatExperiment reads a directory of 2019, which has one run.
func (r *reader) flatExperiment() error {
	root, err := r.list(r.input.Root)
	if err != nil {
		return err
	}
	shared, err := r.list(root.Join(sharedFolder))
	if err != nil {
		return err
	}
	pages, err := r.findPages()
	if err != nil {
		return err
	}
	run := &schema.Run{}
	r.Info.Format = "experiment"
	r.Runs = []*schema.Run{run}
	if _, err := r.facts(run, shared, root); err != nil {
		return err
	}
	if err := r.flatProfile(run, shared); err != nil {
		return err
	}
	countActiveThreads(run)
	if run.AllLoops {
		// The tree gives an outer loop the sum of its children, which is neither its own figure nor its whole.
		isTree := func(entry files.Entry) bool { return entry.Name == treePage }
		pages.entries = slices.DeleteFunc(slices.Clone(pages.entries), isTree)
	}
	runs := []runFiles{{}}
	if err := r.supplement(runs, pages); err != nil {
		return err
	}
	return r.details(detailFolders{runs: runs, pages: pages})
}

func (r *reader) flatProfile(run *schema.Run, shared folder) error {
	functions, err := r.flatList(shared.Join(flatFunctionsFile), vocab.Functions)
	if err != nil {
		return err
	}
	run.Functions = functions.Functions
	if shared.has(flatLoopsFile) {
		loops, err := r.flatList(shared.Join(flatLoopsFile), vocab.Loops)
		if err != nil {
			return err
		}
		run.Loops = loops.Loops
		run.AllLoops = true
	} else {
		run.Notices = append(run.Notices, vocab.Warningf(schema.At(shared.Join(flatLoopsFile).String(), 0),
			"the file is missing, so the run may lack loops"))
	}
	for _, entry := range shared.entries {
		file := shared.Join(entry.Name)
		switch {
		case flatThreadFile.MatchString(entry.Name):
			err = r.flatThread(run, file)
		case flatThreadCategoriesFile.MatchString(entry.Name):
			err = r.flatThreadCategories(run, file)
		case flatCategoriesFile.MatchString(entry.Name):
			err = r.flatRunCategories(run, file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// countActiveThreads counts the threads that ran each function and loop, which the lists do not state.
func countActiveThreads(run *schema.Run) {
	type code struct {
		schema.Names
		loop schema.Int
	}
	threads := map[code]schema.Int{}
	count := func(c code) { threads[c] = schema.Of(threads[c].V + 1) }
	for _, f := range run.ThreadFunctions {
		count(code{Names: f.Names})
	}
	for _, l := range run.ThreadLoops {
		count(code{l.Names, l.LoopID})
	}
	for i, f := range run.Functions {
		run.Functions[i].ActiveThreads = threads[code{Names: f.Names}]
	}
	for i, l := range run.Loops {
		run.Loops[i].ActiveThreads = threads[code{l.Names, l.LoopID}]
	}
}

// flatText returns a list of functions or loops under the later headers.
func (r *reader) flatText(file files.Path) (string, error) {
	text, err := r.text(file)
	header, _, _ := strings.Cut(text, "\n")
	cells := strings.Split(header, ";")
	for i, cell := range cells {
		cells[i] = cmp.Or(flatHeaders[cell], cell)
	}
	return strings.Join(cells, ";") + text[len(header):], err
}

// flatList reads the functions or the loops of the whole run.
func (r *reader) flatList(file files.Path, kind vocab.Kind) (*schema.Run, error) {
	text, err := r.flatText(file)
	if err != nil {
		return nil, err
	}
	g, err := grid.Delimited(file.String(), text, ';')
	if err != nil {
		return nil, err
	}
	// The least and the greatest time name their thread, as in "24.52 [1350]".
	for _, row := range g.Rows {
		for i, cell := range row.Cells {
			if header := g.Rows[0].Cell(i); header == "time_s_min" || header == "time_s_max" {
				row.Cells[i], _, _ = strings.Cut(cell, " [")
			}
		}
	}
	return r.flatTable(g, kind)
}

// flatTable reads a grid that must hold one table of the given kind, for one run.
func (r *reader) flatTable(g *grid.Grid, kind vocab.Kind) (*schema.Run, error) {
	if len(g.Rows) == 0 {
		return nil, grid.Errorf(g.File, 0, "the file is empty")
	}
	tables, err := r.vocab.Read(g)
	if err != nil {
		return nil, err
	}
	table, err := r.onlyTable(g, tables, kind)
	if err != nil {
		return nil, err
	}
	return table.Runs[0], nil
}

func (r *reader) flatThread(run *schema.Run, file files.Path) error {
	text, err := r.flatText(file)
	if err != nil {
		return err
	}
	match := flatThreadFile.FindStringSubmatch(path.Base(file.Name))
	id := func(digits string) schema.Int {
		n, err := strconv.ParseInt(digits, 10, 64)
		return schema.Int{V: n, Valid: err == nil}
	}
	thread := schema.Thread{Host: match[1], Process: id(match[2]), Thread: id(match[3])}
	return r.vocab.ReadThread(run, thread, file.String(), text)
}

func (r *reader) flatRunCategories(run *schema.Run, file files.Path) error {
	found, err := r.flatCategories(file, "_ALL", "_ALL")
	if err != nil {
		return err
	}
	run.Categories = found.Categories
	run.Profiled = run.Profiled.Or(found.Profiled)
	return nil
}

func (r *reader) flatThreadCategories(run *schema.Run, file files.Path) error {
	match := flatThreadCategoriesFile.FindStringSubmatch(path.Base(file.Name))
	process := match[1]
	host := match[2]
	found, err := r.flatCategories(file, host, process)
	if err != nil {
		return err
	}
	run.ThreadCategories = append(run.ThreadCategories, found.ThreadCategories...)
	return nil
}

// flatCategories reads a file whose first column has a thread or a word for all of them. The later
// file has the host and the process in two columns before it.
func (r *reader) flatCategories(file files.Path, host, process string) (*schema.Run, error) {
	g, err := r.csv(file)
	if err != nil {
		return nil, err
	}
	for i := range g.Rows {
		g.Rows[i].Cells = slices.Insert(g.Rows[i].Cells, 0, host, process)
	}
	copy(g.Rows[0].Cells, []string{"Node", "Process", "Thread"})
	return r.flatTable(g, vocab.Facts)
}
