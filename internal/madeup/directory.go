package madeup

import (
	"cmp"
	"fmt"
	"strings"
)

// directory is files that are being written piece by piece.
type directory map[string]*strings.Builder

// file returns a file to add to. A new one starts with header.
func (d directory) file(name, header string) *strings.Builder {
	if d[name] == nil {
		d[name] = &strings.Builder{}
		d[name].WriteString(header)
	}
	return d[name]
}

// Directory returns the experiment as MAQAO 2026 lays it out, with a page of loops.
func (e Experiment) Directory() Files {
	d := directory{}
	for n, run := range e.Runs {
		e.writeFacts(d, fmt.Sprint("shared/run_", n, "/"), run)
		e.writeProfile(d, fmt.Sprint("shared/lprof_run_", n, "/"), run)
	}
	e.writeStaticData(d)
	files := Files{}
	for name, content := range d {
		files[name] = content.String()
	}
	if loops := e.LoopsTable(); len(loops) > 1 {
		pages := "RESULTS/" + e.App + "_one_html/"
		files[pages+"index.html"] = "<html><body></body></html>"
		files[pages+"loops_index.html"] = loops.HTML()
	}
	return files
}

func (e Experiment) writeFacts(d directory, folder string, run Run) {
	metrics := d.file(folder+"global_metrics.csv", "metric;help;value;\n")
	fmt.Fprintf(metrics, "__name;;%s;\n", run.Label)
	fmt.Fprintf(metrics, "application_time;;%v;\n", run.Wall)
	fmt.Fprintf(metrics, "profiled_time;;%v;\n", run.profile().profiled)
	fmt.Fprintf(metrics, "nb_threads;;%d;\n", run.Processes*run.Threads)
	fmt.Fprintf(metrics, "number_processes;;%d;\n", run.Processes)

	variables := d.file(folder+"local_vars.csv", "metric;value;\n")
	variables.WriteString("cpui_model_name;Imaginary 9000;\n")
	fmt.Fprintf(variables, "timestamp;%s;\n", run.Started)

	// MAQAO's JSON has trailing commas.
	config := d.file(folder+"config.json", `{"config": {`)
	fmt.Fprintf(config, `"executable": "/opt/%s", `, e.App)
	fmt.Fprintf(config, `"base_run_name": %q, `, cmp.Or(run.Config, run.Label))
	fmt.Fprintf(config, `"number_processes": %d, `, run.Processes)
	fmt.Fprintf(config, `"envv_OMP_NUM_THREADS": %d,}}`, run.Threads)
}

// writeStaticData writes what all runs share: the compiler's options and the nesting of loops.
func (e Experiment) writeStaticData(d directory) {
	for id, f := range e.Runs[0].Functions {
		if f.File != "" {
			options := d.file("static_data/sources/compilation_options.csv", "module;src_file;opts;\n")
			fmt.Fprintf(options, "%s;/src/%s;%s;\n", e.module(f), f.File, e.Flags)
		}
		if len(f.Loops) > 0 {
			name := fmt.Sprintf("static_data/hierarchy/fct_%s_%d.json", e.module(f), id)
			fmt.Fprintf(d.file(name, ""), `{"__fct": {"loops": {%s}}}`, hierarchy(f.Loops))
		}
	}
}

func hierarchy(loops []Loop) string {
	var text strings.Builder
	for _, l := range loops {
		fmt.Fprintf(&text, `"_%d": {%s},`, l.ID, hierarchy(l.Inner))
	}
	return text.String()
}
