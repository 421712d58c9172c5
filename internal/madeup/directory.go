package madeup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Files maps paths to contents.
type Files map[string]string

// Save puts the files below dir.
func (f Files) Save(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Under returns the files within a folder.
func (f Files) Under(folder string) Files {
	moved := Files{}
	for name, content := range f {
		moved[folder+"/"+name] = content
	}
	return moved
}

// directory is files that are being written line by line.
type directory map[string]*strings.Builder

func (d directory) line(file, header, format string, args ...any) {
	if d[file] == nil {
		d[file] = &strings.Builder{}
		d[file].WriteString(header)
	}
	fmt.Fprintf(d[file], format, args...)
}

const (
	costs           = "inc_time_p;inc_time_s;inc_time_s_min;inc_time_s_avg;inc_time_s_max;exc_time_p;exc_time_s;exc_time_s_min;exc_time_s_avg;exc_time_s_max;nb_threads;"
	functionsHeader = "function_id;module;function_name;source_info;" + costs + "cats;\n"
	loopsHeader     = "loop_id;module;function_name;function_id;source_info;level;" + costs + "\n"
)

var categories = []string{"Exe", "MPI", "OMP", "Math"}

// Directory returns the experiment as MAQAO 2026 lays it out, with a page of loops.
func (e Experiment) Directory() Files {
	d := directory{}
	for n, run := range e.Runs {
		facts := fmt.Sprint("shared/run_", n, "/")
		d.line(facts+"global_metrics.csv", "metric;help;value;\n", "__name;;%s;\napplication_time;;%v;\nprofiled_time;;%v;\nnb_threads;;%d;\nnumber_processes;;%d;\n",
			run.Label, run.Wall, run.profile().profiled, run.Processes*run.Threads, run.Processes)
		d.line(facts+"local_vars.csv", "metric;value;\n", "cpui_model_name;Imaginary 9000;\ntimestamp;%s;\n", run.Started)
		d.line(facts+"config.json", "", `{"config": {"executable": "/opt/%s", "base_run_name": %q, "number_processes": %d, "envv_OMP_NUM_THREADS": %d,}}`,
			e.App, cmp.Or(run.Config, run.Label), run.Processes, run.Threads)
		e.writeProfile(d, fmt.Sprint("shared/lprof_run_", n, "/"), run)
	}
	for id, f := range e.Runs[0].Functions {
		if f.File != "" {
			d.line("static_data/sources/compilation_options.csv", "module;src_file;opts;\n", "%s;/src/%s;%s;\n", e.module(f), f.File, e.Flags)
		}
		if len(f.Loops) > 0 {
			d.line(fmt.Sprintf("static_data/hierarchy/fct_%s_%d.json", e.module(f), id), "", `{"__fct": {"loops": {%s}}}`, hierarchy(f.Loops))
		}
	}
	files := Files{}
	for name, content := range d {
		files[name] = content.String()
	}
	if loops := e.LoopsTable(); len(loops) > 1 {
		files["RESULTS/"+e.App+"_one_html/index.html"] = "<html><body></body></html>"
		files["RESULTS/"+e.App+"_one_html/loops_index.html"] = loops.HTML()
	}
	return files
}

func hierarchy(loops []Loop) (text string) {
	for _, l := range loops {
		text += fmt.Sprintf(`"_%d": {%s},`, l.ID, hierarchy(l.Inner))
	}
	return text
}

func (e Experiment) writeProfile(d directory, folder string, run Run) {
	p := run.profile()
	ids := func(thread int) (int, int) { return 1000 + thread/run.Threads, 5000 + thread }
	// write adds a function or a loop to the run's file and to those of its threads.
	write := func(stem, header, start, end string, inclusive, exclusive times) {
		cost := func(t times) string {
			return fmt.Sprintf("%v;%v;%v;%v;%v;", p.coverage(t), p.time(t), t.least(), t.sum()/float64(max(t.active(), 1)), t.greatest())
		}
		d.line(stem+".csv", header, "%s%s%s%d;%s\n", start, cost(inclusive), cost(exclusive), inclusive.active(), end)
		for thread, time := range inclusive {
			if pid, tid := ids(thread); time > 0 {
				d.line(fmt.Sprintf("%s_node_%d_%d.csv", stem, pid, tid), header, "%s%v;%v;;;;%v;%v;;;;;%s\n",
					start, 100*time/p.active[thread], time, 100*exclusive.at(thread)/p.active[thread], exclusive.at(thread), end)
			}
		}
	}
	d.line(folder+"lprof_functions_cats_headers.csv", "", "%s (%%);\n", strings.Join(categories, " (%);"))
	d.line(folder+"lprof_loops.csv", loopsHeader, "")
	byCategory := map[string]times{}
	for id, f := range run.Functions {
		category, all := cmp.Or(f.Category, "Exe"), withLoops(f.Times, f.Loops)
		byCategory[category] = byCategory[category].plus(all)
		var shares []string
		for _, c := range categories {
			shares = append(shares, map[bool]string{true: "100", false: "0"}[c == category])
		}
		source := map[bool]string{true: f.File + ":1-999"}[f.File != ""]
		write(folder+"lprof_functions", functionsHeader, fmt.Sprintf("%d;%s;%s;%s;", id, e.module(f), f.Name, source), `"`+strings.Join(shares, ",")+`";`, all, f.Times)
		f.EachLoop(func(l Loop, parent *Loop) {
			write(folder+"lprof_loops", loopsHeader, fmt.Sprintf("%d;%s;%s;%d;%s:%d-%d;%s;", l.ID, e.module(f), f.Name, id, f.File, l.First, l.Last, l.level(parent)),
				"", withLoops(l.Times, l.Inner), l.Times)
		})
	}
	categorise := func(who string, time float64, of func(times) float64) {
		d.line(folder+"lprof_categorization.csv", "Metric;Node;Process;Thread;Time (s);#total;"+strings.Join(categories, ";")+";\n", "cycles;%s;%v;%.0f;", who, time, 1e9*of(p.active))
		for _, c := range categories {
			d.line(folder+"lprof_categorization.csv", "", "%.0f;", 1e9*of(byCategory[c]))
		}
		d.line(folder+"lprof_categorization.csv", "", "\n")
	}
	categorise("_ALL;_ALL;_ALL", p.profiled, times.sum)
	for thread, time := range p.active {
		pid, tid := ids(thread)
		if time > 0 {
			categorise(fmt.Sprintf("node;%d;%d", pid, tid), time, func(t times) float64 { return t.at(thread) })
		}
		if run.Processes > 1 && thread%run.Threads == 0 {
			d.line(folder+"lprof_ranks_labels.csv", "key;label;is_mpi;is_omp;\n", "node_%d;%d;true;false;\n", pid, thread/run.Threads)
		}
	}
}
