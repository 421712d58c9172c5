package loaders

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// threadFile is the functions or the loops of one thread.
type threadFile struct {
	name   string
	thread schema.Thread
}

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

// threadFiles returns the files of the run's threads. An experiment that was run
// again in the same directory keeps those of the earlier processes too; only
// the categorisation, which is written anew, tells them apart.
func threadFiles(run *schema.Run, f folder) ([]threadFile, error) {
	listed, processes := map[schema.Thread]bool{}, map[schema.Thread]bool{}
	for _, c := range run.ThreadCategories {
		listed[schema.Thread{Process: c.Process, Thread: c.Thread.Thread}] = true
		processes[schema.Thread{Host: c.Host, Process: c.Process}] = true
	}
	var own, others []threadFile
	for _, e := range f.entries {
		if thread, ok := threadOf(e.Name); listed[schema.Thread{Process: thread.Process, Thread: thread.Thread}] && ok {
			own = append(own, threadFile{e.Name, thread})
		} else if ok {
			others = append(others, threadFile{e.Name, thread})
		}
	}
	if len(own) == 0 || len(others) == 0 {
		return append(own, others...), nil
	}
	if run.ObservedProcesses.Or(run.Processes).V > int64(len(processes)) ||
		slices.ContainsFunc(run.Functions, func(g schema.Function) bool { return g.ActiveThreads.V > int64(len(listed)) }) {
		return nil, grid.Errorf(f.Join(categoriesFile).String(), 0, "the file is cut short: it lacks thread %d", others[0].thread.Thread.V)
	}
	for _, t := range others {
		run.Notices = append(run.Notices, vocab.Noticef(schema.At(f.Join(t.name).String(), 0),
			"this thread is not in the run's categorisation, so its file is taken to be left from an earlier execution and is passed over"))
	}
	return own, nil
}

func (r *reading) threads(run *schema.Run, f folder, ranks rankTable, threshold float64) error {
	list, err := threadFiles(run, f)
	if err != nil {
		return err
	}
	// A row for each thread that ran a function or loop is known to come.
	expect := func(rows int, c *schema.Cost) int { return rows + int(min(c.ActiveThreads.V, int64(len(list)))) }
	functions, loops := 0, 0
	for i := range run.Functions {
		functions = expect(functions, &run.Functions[i].Cost)
	}
	for i := range run.Loops {
		loops = expect(loops, &run.Loops[i].Cost)
	}
	const most = 1 << 20
	run.ThreadFunctions, run.ThreadLoops = make([]schema.ThreadFunction, 0, min(functions, most)), make([]schema.ThreadLoop, 0, min(loops, most))
	everywhere := codeOfAllThreads(run, threshold)
	for _, t := range list {
		ranks.set(&t.thread)
		file := f.Join(t.name)
		text, err := r.text(file)
		if err != nil {
			return err
		}
		functions, loops = len(run.ThreadFunctions), len(run.ThreadLoops)
		if err := r.vocab.ReadThread(run, t.thread, file.String(), text); err != nil {
			return err
		}
		if lacking := everywhere.lacking(strings.HasPrefix(t.name, "lprof_loops"), run.ThreadFunctions[functions:], run.ThreadLoops[loops:]); lacking != "" {
			return grid.Errorf(file.String(), 0, "the file is cut short: it lacks code in %s that every thread ran", lacking)
		}
	}
	return nil
}
