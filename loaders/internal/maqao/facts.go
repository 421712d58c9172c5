package maqao

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/literal"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// staticFolder is where some versions put local_vars.txt.
const staticFolder = "static_data"

// The files of a run's facts, each with the newer name first.
var (
	metricsFiles   = []string{"global_metrics.csv", "global_metrics.lua"}
	configFiles    = []string{"config.json", "config.lua"}
	variablesFiles = []string{"local_vars.csv", "local_vars.txt"}
)

// facts reads a run's metrics, configuration, machine and environment. Before
// runs had folders of their own, these files were in shared, static_data or the root.
// It returns the coverage below which MAQAO leaves code out.
func (r *reader) facts(run *schema.Run, folders ...folder) (threshold float64, err error) {
	if file, ok := firstIn(folders, metricsFiles...); ok {
		if err := r.metrics(run, file); err != nil {
			return 0, err
		}
	}
	if file, ok := firstIn(folders, configFiles...); ok {
		config, err := r.settings(file)
		if err != nil {
			return 0, err
		}
		if nested := config.Get("config"); len(nested.Items) > 0 {
			config = nested
		}
		r.configure(run, config)
		threshold, _ = strconv.ParseFloat(config.Get("object_coverage_threshold").Text, 64) // It is 0 if unset.
	}
	if file, ok := firstIn(folders, variablesFiles...); ok {
		variables, err := r.settings(file)
		if err != nil {
			return 0, err
		}
		for _, v := range variables.Items {
			r.vocab.SetFact(run, v.Key, v.Text)
		}
	}
	run.Label = cmp.Or(run.Label, run.Config)
	return threshold, r.environment(run, folders)
}

// factsOfRun is facts for one of an experiment's runs. What lies outside the runs' own folders
// describes the first run, from which the others differ.
func (r *reader) factsOfRun(run *schema.Run, f runFiles, outer ...folder) (threshold float64, err error) {
	if f.number == 0 {
		return r.facts(run, append([]folder{f.facts}, outer...)...)
	}
	threshold, err = r.facts(run, f.facts)
	if _, isConfigured := f.facts.first(configFiles...); err != nil || !isConfigured {
		return threshold, err
	}
	// The run's configuration has set the variables in which it differs.
	return threshold, r.environment(run, outer)
}

// firstIn returns a file from the first of the folders that has any of the names.
func firstIn(folders []folder, names ...string) (files.Path, bool) {
	for _, f := range folders {
		if file, ok := f.first(names...); ok {
			return file, true
		}
	}
	return files.Path{}, false
}

func (r *reader) metrics(run *schema.Run, file files.Path) error {
	metrics, err := r.settings(file, "help") // Most of the file in Lua explains the metrics.
	if err != nil {
		return err
	}
	if nested := metrics.Get("_report", "metrics"); len(nested.Items) > 0 {
		metrics = nested
	}
	for _, m := range metrics.Items {
		if err := vocab.SetMetric(run, m.Key, m.Text); err != nil {
			return grid.Errorf(file.String(), 0, "%v", err)
		}
	}
	return nil
}

// configure stores a configuration. A key that starts with _ is an unset example.
func (r *reader) configure(run *schema.Run, config literal.Value) {
	for _, v := range config.Get("environment_variables").Items {
		vocab.SetEnv(run, cmp.Or(v.Get("name").Text, v.Key), cmp.Or(v.Get("value").Text, v.Text))
	}
	for _, v := range config.Items {
		if name, ok := strings.CutPrefix(v.Key, "envv_"); ok {
			vocab.SetEnv(run, name, v.Text)
		} else {
			r.vocab.SetFact(run, v.Key, v.Text)
		}
	}
}

// settings reads keys and values from CSV, JSON or Lua.
func (r *reader) settings(file files.Path, unused ...string) (literal.Value, error) {
	if !strings.HasSuffix(file.Name, ".csv") {
		return r.literal(file, unused...)
	}
	g, err := r.csv(file)
	if err != nil {
		return literal.Value{}, err
	}
	header := g.Rows[0]
	last := g.Rows[len(g.Rows)-1]
	key := slices.Index(header.Cells, "metric")
	value := slices.Index(header.Cells, "value")
	if len(g.Rows) == 1 || last.Open && len(last.Cells) < len(header.Cells) {
		return literal.Value{}, grid.Errorf(g.File, last.Line, "the file is cut short")
	}
	all := literal.Value{Items: make([]literal.Value, 0, len(g.Rows))}
	if key < 0 || value < 0 { // The keys are the header, over one row of values.
		for i, key := range header.Cells {
			all.Items = append(all.Items, literal.Value{Key: key, Text: last.Cell(i)})
		}
		return all, nil
	}
	for _, row := range g.Rows[1:] {
		all.Items = append(all.Items, literal.Value{Key: row.Cell(key), Text: row.Cell(value)})
	}
	return all, nil
}

// environment reads the first dump of the environment: there is one for each process.
func (r *reader) environment(run *schema.Run, folders []folder) error {
	for _, f := range folders {
		for _, e := range f.entries {
			if e.Name == "env.txt" || strings.HasPrefix(e.Name, "env_") && strings.HasSuffix(e.Name, ".txt") {
				text, err := r.text(f.Join(e.Name))
				vocab.ReadEnvDump(run, text)
				return err
			}
		}
	}
	return nil
}
