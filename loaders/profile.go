package loaders

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/vocab"
	"github.com/perfql/perfql/schema"
)

// threadOf reads a name of the form lprof_functions_<host>_<pid>_<tid>.csv, or lprof_loops_….
func threadOf(name string) (thread schema.Thread, ok bool) {
	rest, isCSV := strings.CutSuffix(name, ".csv")
	if rest, ok = strings.CutPrefix(rest, "lprof_functions_"); !ok {
		rest, ok = strings.CutPrefix(rest, "lprof_loops_")
	}
	for _, id := range []*schema.Int{&thread.Thread, &thread.Process} {
		at := strings.LastIndexByte(rest, '_')
		if !ok || !isCSV || at < 1 {
			return thread, false
		}
		n, err := strconv.ParseInt(rest[at+1:], 10, 64)
		*id, rest, ok = schema.Of(n), rest[:at], err == nil
	}
	thread.Host = rest
	return thread, ok
}

func (r *reading) loneProfile() error {
	f, err := r.listings.list(r.root)
	if err != nil {
		return err
	}
	r.Info.Format, r.Runs = "csv", []*schema.Run{{}}
	return r.profile(r.Runs[0], f, 0)
}

// profile reads lprof's files for one run.
func (r *reading) profile(run *schema.Run, f folder, threshold float64) error {
	if err := r.categoryNames(f); err != nil {
		return err
	}
	t, err := r.table(f.Join(functionsFile), vocab.Functions)
	if err != nil {
		return err
	}
	run.Functions = t.Runs[0].Functions
	if file, ok := f.first(loopsFile); ok {
		if t, err = r.table(file, vocab.Loops); err != nil {
			return err
		}
		run.Loops, run.AllLoops = t.Runs[0].Loops, true
	}
	ranks, err := r.ranks(f)
	if err != nil {
		return err
	}
	if file, ok := f.first("lprof_categorization.csv"); ok {
		if t, err = r.table(file, vocab.Facts); err != nil {
			return err
		}
		found := t.Runs[0]
		run.Categories, run.ThreadCategories, run.Profiled = found.Categories, found.ThreadCategories, run.Profiled.Or(found.Profiled)
		for i := range run.ThreadCategories {
			ranks.set(&run.ThreadCategories[i].Thread)
		}
	}
	if err := r.threads(run, f, ranks); err != nil {
		return err
	}
	return checkWhole(run, f, threshold)
}

func (r *reading) categoryNames(f folder) error {
	r.vocab.CategoryNames = nil
	file, ok := f.first("lprof_functions_cats_headers.csv")
	if !ok {
		return nil
	}
	g, err := r.csv(file)
	if err != nil {
		return err
	}
	for _, header := range g.Rows[0].Filled() {
		r.vocab.CategoryNames = append(r.vocab.CategoryNames, vocab.CategoryName(header))
	}
	return nil
}

// rankTable maps host_pid to the process's MPI rank.
type rankTable map[string]int64

func (t rankTable) set(thread *schema.Thread) {
	if len(t) > 0 {
		thread.Rank.V, thread.Rank.Valid = t[thread.Host+"_"+strconv.FormatInt(thread.Process.V, 10)]
	}
}

func (r *reading) ranks(f folder) (rankTable, error) {
	file, ok := f.first("lprof_ranks_labels.csv", "lprof_mpi_ranks.csv")
	if !ok {
		return nil, nil
	}
	g, err := r.csv(file)
	if err != nil {
		return nil, err
	}
	column := func(name string) int { return slices.Index(g.Rows[0].Cells, name) }
	key, label, isMPI := column("key"), column("label"), column("is_mpi")
	ranks := rankTable{}
	for _, row := range g.Rows[1:] {
		if rank, err := strconv.ParseInt(row.Cell(label), 10, 64); err == nil && row.Cell(isMPI) != "false" {
			ranks[row.Cell(key)] = rank
		}
	}
	return ranks, nil
}

func (r *reading) threads(run *schema.Run, f folder, ranks rankTable) error {
	// A row for each thread that ran a function or loop is known to come.
	expect := func(rows int, c *schema.Cost) int { return rows + int(min(c.ActiveThreads.V, int64(len(f.entries)))) }
	functions, loops := 0, 0
	for i := range run.Functions {
		functions = expect(functions, &run.Functions[i].Cost)
	}
	for i := range run.Loops {
		loops = expect(loops, &run.Loops[i].Cost)
	}
	const most = 1 << 20
	run.ThreadFunctions, run.ThreadLoops = make([]schema.ThreadFunction, 0, min(functions, most)), make([]schema.ThreadLoop, 0, min(loops, most))
	for _, e := range f.entries {
		thread, ok := threadOf(e.Name)
		if !ok {
			continue
		}
		ranks.set(&thread)
		file := f.Join(e.Name)
		text, err := r.text(file)
		if err != nil {
			return err
		}
		if err := r.vocab.ReadThread(run, thread, file.String(), text); err != nil {
			return err
		}
	}
	return nil
}
