package madeup

import (
	"fmt"
	"strings"
)

const (
	costColumns = "inc_time_p;inc_time_s;inc_time_s_min;inc_time_s_avg;inc_time_s_max;" +
		"exc_time_p;exc_time_s;exc_time_s_min;exc_time_s_avg;exc_time_s_max;nb_threads;"
	functionsHeader = "function_id;module;function_name;source_info;" + costColumns + "cats;\n"
	loopsHeader     = "loop_id;module;function_name;function_id;source_info;level;" + costColumns + "\n"
)

var categories = []string{"Exe", "MPI", "OMP", "Math"}

// profileWriter writes the files of lprof, MAQAO's sampler, for one run.
type profileWriter struct {
	files   directory
	folder  string
	run     Run
	profile profile
}

// codeRow is a function or a loop in lprof's files.
type codeRow struct {
	stem, header         string // Its files' names start with stem.
	before, after        string // The cells on either side of its costs.
	inclusive, exclusive times
}

func (e Experiment) writeProfile(d directory, folder string, run Run) {
	w := profileWriter{files: d, folder: folder, run: run, profile: run.profile()}
	w.file("lprof_functions_cats_headers.csv", strings.Join(categories, " (%);")+" (%);\n")
	w.file("lprof_loops.csv", loopsHeader) // It is there even without loops.
	for id, f := range run.Functions {
		w.writeFunction(id, e.module(f), f)
	}
	w.writeCategories()
	w.writeRanks()
}

func (w profileWriter) file(name, header string) *strings.Builder {
	return w.files.file(w.folder+name, header)
}

// ids returns the process id and the thread id of a thread.
func (w profileWriter) ids(thread int) (pid, tid int) {
	return 1000 + thread/w.run.Threads, 5000 + thread
}

func (w profileWriter) writeFunction(id int, module string, f Function) {
	source := ""
	if f.File != "" {
		source = f.File + ":1-999"
	}
	w.writeCode(codeRow{
		stem:      "lprof_functions",
		header:    functionsHeader,
		before:    fmt.Sprintf("%d;%s;%s;%s;", id, module, f.Name, source),
		after:     `"` + categoryShares(f) + `";`,
		inclusive: f.inclusive(),
		exclusive: f.Times,
	})
	f.EachLoop(func(l Loop, parent *Loop) {
		lines := fmt.Sprintf("%s:%d-%d", f.File, l.First, l.Last)
		w.writeCode(codeRow{
			stem:      "lprof_loops",
			header:    loopsHeader,
			before:    fmt.Sprintf("%d;%s;%s;%d;%s;%s;", l.ID, module, f.Name, id, lines, l.level(parent)),
			inclusive: withLoops(l.Times, l.Inner),
			exclusive: l.Times,
		})
	})
}

// categoryShares returns the function's percentage in each of the categories.
func categoryShares(f Function) string {
	shares := make([]string, len(categories))
	for i, category := range categories {
		shares[i] = "0"
		if category == f.category() {
			shares[i] = "100"
		}
	}
	return strings.Join(shares, ",")
}

// writeCode adds a row to the run's file, and to those of the threads that ran the code.
func (w profileWriter) writeCode(row codeRow) {
	fmt.Fprintf(w.file(row.stem+".csv", row.header), "%s%s%s%d;%s\n",
		row.before, w.costs(row.inclusive), w.costs(row.exclusive), row.inclusive.active(), row.after)
	for thread, time := range row.inclusive {
		if time <= 0 {
			continue
		}
		pid, tid := w.ids(thread)
		file := w.file(fmt.Sprintf("%s_node_%d_%d.csv", row.stem, pid, tid), row.header)
		fmt.Fprintf(file, "%s%s%s;%s\n",
			row.before, w.threadCosts(row.inclusive, thread), w.threadCosts(row.exclusive, thread), row.after)
	}
}

func (w profileWriter) costs(t times) string {
	return fmt.Sprintf("%v;%v;%v;%v;%v;", w.profile.coverage(t), w.profile.time(t), t.least(), t.mean(), t.greatest())
}

// threadCosts leaves the minimum, mean and maximum empty, as lprof does for one thread.
func (w profileWriter) threadCosts(t times, thread int) string {
	time := t.at(thread)
	return fmt.Sprintf("%v;%v;;;;", 100*time/w.profile.active[thread], time)
}

// writeCategories writes the categorisation, which counts one event for each nanosecond.
func (w profileWriter) writeCategories() {
	byCategory := map[string]times{}
	for _, f := range w.run.Functions {
		byCategory[f.category()] = byCategory[f.category()].plus(f.inclusive())
	}
	header := "Metric;Node;Process;Thread;Time (s);#total;" + strings.Join(categories, ";") + ";\n"
	file := w.file("lprof_categorization.csv", header)
	writeRow := func(who string, time float64, seconds func(times) float64) {
		fmt.Fprintf(file, "cycles;%s;%v;%.0f;", who, time, 1e9*seconds(w.profile.active))
		for _, category := range categories {
			fmt.Fprintf(file, "%.0f;", 1e9*seconds(byCategory[category]))
		}
		file.WriteString("\n")
	}
	writeRow("_ALL;_ALL;_ALL", w.profile.profiled, times.sum)
	for thread, time := range w.profile.active {
		if time > 0 {
			pid, tid := w.ids(thread)
			writeRow(fmt.Sprintf("node;%d;%d", pid, tid), time, func(t times) float64 { return t.at(thread) })
		}
	}
}

func (w profileWriter) writeRanks() {
	if w.run.Processes < 2 {
		return
	}
	file := w.file("lprof_ranks_labels.csv", "key;label;is_mpi;is_omp;\n")
	for rank := range w.run.Processes {
		pid, _ := w.ids(rank * w.run.Threads)
		fmt.Fprintf(file, "node_%d;%d;true;false;\n", pid, rank)
	}
}
