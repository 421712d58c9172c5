package maqao

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// loneProfile reads a folder of lprof's files that was taken out of its experiment.
func (r *reader) loneProfile() error {
	f, err := r.list(r.input.Root)
	if err != nil {
		return err
	}
	r.Info.Format = "csv"
	r.Runs = []*schema.Run{{}}
	if err := r.profile(r.Runs[0], f, 0); err != nil {
		return err
	}
	return r.callChains(detailFolders{runs: []runFiles{{profile: f}}})
}

// profile reads lprof's files for one run.
func (r *reader) profile(run *schema.Run, f folder, threshold float64) error {
	if err := r.categoryNames(f); err != nil {
		return err
	}
	t, err := r.table(f.Join(functionsFile), vocab.Functions)
	if err != nil {
		return err
	}
	run.Functions = t.Runs[0].Functions
	if file, ok := f.first(loopsFile); ok {
		t, err := r.table(file, vocab.Loops)
		if err != nil {
			return err
		}
		run.Loops = t.Runs[0].Loops
		run.AllLoops = true
	}
	ranks, err := r.ranks(f)
	if err != nil {
		return err
	}
	if file, ok := f.first(categoriesFile); ok {
		t, err := r.table(file, vocab.Facts)
		if err != nil {
			return err
		}
		found := t.Runs[0]
		run.Categories = found.Categories
		run.ThreadCategories = found.ThreadCategories
		run.ThreadSpans = found.ThreadSpans
		run.Event = found.Event
		run.Profiled = run.Profiled.Or(found.Profiled)
		for i := range run.ThreadCategories {
			ranks.set(&run.ThreadCategories[i].Thread)
		}
	}
	if err := r.threads(run, f, ranks, threshold); err != nil {
		return err
	}
	warnOfTruncatedLists(run, f, threshold)
	warnOfMissingLists(run, f)
	return nil
}

// categoryNames reads the names of the values in the functions' column cats.
func (r *reader) categoryNames(f folder) error {
	r.vocab.CategoryNames = nil
	file, ok := f.first("lprof_functions_cats_headers.csv")
	if !ok {
		return nil
	}
	g, err := r.csv(file)
	if err != nil {
		return err
	}
	row := g.Rows[0]
	if last := row.Cell(len(row.Cells) - 1); row.Open && last != "" && !strings.HasSuffix(last, ")") {
		return grid.Errorf(g.File, 1, "the file is cut short")
	}
	for _, header := range row.Filled() {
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

func (r *reader) ranks(f folder) (rankTable, error) {
	file, ok := f.first("lprof_ranks_labels.csv", "lprof_mpi_ranks.csv")
	if !ok {
		return nil, nil
	}
	g, err := r.csv(file)
	if err != nil {
		return nil, err
	}
	column := func(name string) int { return slices.Index(g.Rows[0].Cells, name) }
	key := column("key")
	label := column("label")
	isMPI := column("is_mpi")
	ranks := rankTable{}
	for _, row := range g.Rows[1:] {
		if rank, err := strconv.ParseInt(row.Cell(label), 10, 64); err == nil && row.Cell(isMPI) != "false" {
			ranks[row.Cell(key)] = rank
		}
	}
	return ranks, nil
}
