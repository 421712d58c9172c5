package maqao

import (
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

const (
	threadFunctionsPrefix = "lprof_functions_"
	threadLoopsPrefix     = "lprof_loops_"
)

// threadFile is the functions or the loops of one thread.
type threadFile struct {
	name   string
	thread schema.Thread
}

// threadOf reads a name of the form lprof_functions_<host>_<pid>_<tid>.csv, or lprof_loops_….
func threadOf(name string) (schema.Thread, bool) {
	rest, ok := strings.CutPrefix(name, threadFunctionsPrefix)
	if !ok {
		rest, ok = strings.CutPrefix(name, threadLoopsPrefix)
	}
	rest, isCSV := strings.CutSuffix(rest, ".csv")
	rest, thread := cutLastNumber(rest)
	host, process := cutLastNumber(rest)
	if !ok || !isCSV || !thread.Valid || !process.Valid {
		return schema.Thread{}, false
	}
	return schema.Thread{Host: host, Process: process, Thread: thread}, true
}

// cutLastNumber splits "name_12" into "name" and 12. The number is NULL if the text has another form.
func cutLastNumber(text string) (string, schema.Int) {
	at := strings.LastIndexByte(text, '_')
	n, err := strconv.ParseInt(text[at+1:], 10, 64)
	if at < 1 || err != nil {
		return text, schema.Int{}
	}
	return text[:at], schema.Of(n)
}

// threadFiles returns the files of the run's threads. An experiment that was run
// again in the same directory keeps those of the earlier processes too; only
// the categorisation, which is written anew, tells them apart.
func threadFiles(run *schema.Run, f folder) []threadFile {
	type ids struct{ process, thread schema.Int }
	threads := map[ids]bool{}
	processes := map[schema.Thread]bool{}
	for _, c := range run.ThreadCategories {
		threads[ids{c.Process, c.Thread.Thread}] = true
		processes[schema.Thread{Host: c.Host, Process: c.Process}] = true
	}
	var listed, unlisted []threadFile
	for _, entry := range f.entries {
		thread, ok := threadOf(entry.Name)
		switch {
		case !ok:
		case threads[ids{thread.Process, thread.Thread}]:
			listed = append(listed, threadFile{entry.Name, thread})
		default:
			unlisted = append(unlisted, threadFile{entry.Name, thread})
		}
	}
	if len(listed) == 0 || len(unlisted) == 0 {
		return append(listed, unlisted...)
	}
	lacksProcesses := run.ObservedProcesses.Or(run.Processes).V > int64(len(processes))
	lacksThreads := slices.ContainsFunc(run.Functions, func(function schema.Function) bool {
		return function.ActiveThreads.V > int64(len(threads))
	})
	if lacksProcesses || lacksThreads {
		warn(run, f.Join(categoriesFile),
			"the file may be cut short: it lacks thread %d; the categories of its threads are passed over",
			unlisted[0].thread.Thread.V)
		run.ThreadCategories = nil // The sum of some threads would pass for that of all.
		return append(listed, unlisted...)
	}
	for _, t := range unlisted {
		run.Notices = append(run.Notices, vocab.Noticef(schema.At(f.Join(t.name).String(), 0),
			"this thread is not in the run's categorisation, "+
				"so its file is taken to be left from an earlier execution and is passed over"))
	}
	return listed
}

// threads reads the functions and loops of each thread.
func (r *reader) threads(run *schema.Run, f folder, ranks rankTable, threshold float64) error {
	list := threadFiles(run, f)
	warnOfMissingThreads(run, f, list)
	reserveThreadRows(run, int64(len(list)))
	common := codeOfAllThreads(run, threshold)
	for _, t := range list {
		ranks.set(&t.thread)
		file := f.Join(t.name)
		text, err := r.text(file)
		if err != nil {
			return err
		}
		functionsBefore := len(run.ThreadFunctions)
		loopsBefore := len(run.ThreadLoops)
		if err := r.vocab.ReadThread(run, t.thread, file.String(), text); err != nil {
			return err
		}
		var missing string
		if strings.HasPrefix(t.name, threadLoopsPrefix) {
			missing = common.missingLoop(run.ThreadLoops[loopsBefore:])
		} else {
			missing = common.missingFunction(run.ThreadFunctions[functionsBefore:])
		}
		if missing != "" {
			warn(run, file, "the file may be cut short: it lacks code in %s that every thread ran", missing)
		}
	}
	return nil
}

// reserveThreadRows makes room for a row for each thread that ran a function or a loop. The files'
// counts are not trusted beyond the number of files and a limit.
func reserveThreadRows(run *schema.Run, fileCount int64) {
	const limit = 1 << 20
	var functions, loops int64
	for i := range run.Functions {
		functions += min(run.Functions[i].ActiveThreads.V, fileCount)
	}
	for i := range run.Loops {
		loops += min(run.Loops[i].ActiveThreads.V, fileCount)
	}
	run.ThreadFunctions = make([]schema.ThreadFunction, 0, min(functions, limit))
	run.ThreadLoops = make([]schema.ThreadLoop, 0, min(loops, limit))
}
