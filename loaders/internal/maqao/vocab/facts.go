package vocab

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/perfql/perfql/schema"
)

// metricKeys maps what pages and text reports call a global metric, in lower
// case and without its unit, to MAQAO's key for it in global_metrics.
var metricKeys = map[string]string{
	"total time":                       "application_time",
	"profiled time":                    "profiled_time",
	"max (thread active time)":         "profiled_time",
	"average active time":              "average_active_time",
	"activity ratio":                   "activity_ratio",
	"average number of active threads": "average_active_threads_count",
	"affinity stability":               "affinity_stability",
	"time in loops":                    "loops_time",
	"time in analyzed loops":           "loops_time",
	"time in innermost loops":          "innerloops_time",
	"time in analyzed innermost loops": "innerloops_time",
	"time in user code":                "user_time",
	"compilation options":              "compilation_options",
	"compilation options score":        "compilation_options",
	"flow complexity":                  "flow_complexity",
	"perfect flow complexity":          "flow_complexity",
	"array access efficiency":          "array_access_efficiency",
	"gflops":                           "GFlops",
	"nb_processes":                     "number_processes",

	"no scalar integer: potential speedup":    "speedup_if_clean",
	"no scalar integer: nb loops to get 80%":  "nb_loops_80_if_clean",
	"fp vectorised: potential speedup":        "speedup_if_fp_vect",
	"fp vectorised: nb loops to get 80%":      "nb_loops_80_if_fp_vect",
	"fully vectorised: potential speedup":     "speedup_if_fully_vectorised",
	"fully vectorised: nb loops to get 80%":   "nb_loops_80_if_fully_vect",
	"only fp arithmetic: potential speedup":   "speedup_if_FP_only",
	"only fp arithmetic: nb loops to get 80%": "nb_loops_80_if_FP_only",
	"fp arithmetic only: potential speedup":   "speedup_if_FP_only",
	"fp arithmetic only: nb loops to get 80%": "nb_loops_80_if_FP_only",
}

var (
	metricSpelling = strings.NewReplacer("spent ", "", "vectorized", "vectorised")
	notWord        = regexp.MustCompile(`[^a-z0-9]+`)
)

// metricKey returns the key of a metric that a page calls label.
func metricKey(label string) string {
	name := strings.ToLower(unitSuffix.ReplaceAllString(strings.Join(strings.Fields(label), " "), ""))
	name = metricSpelling.Replace(strings.TrimPrefix(name, "if "))
	switch {
	case metricKeys[name] != "":
		return metricKeys[name]
	case strings.HasPrefix(name, "perfect openmp") && strings.HasSuffix(name, "load distribution"):
		return "speedup_if_perfect_MPI_OMP_PTHREAD_LOAD_DISTRIBUTION"
	case strings.HasPrefix(name, "perfect openmp") && strings.Contains(name, "mpi"):
		return "speedup_if_perfect_MPI_OMP_PTHREAD"
	}
	return strings.Trim(notWord.ReplaceAllString(name, "_"), "_")
}

// SetMetric stores a global metric under MAQAO's key, and the fact that it
// states if it states one. An unknown value is left out.
func SetMetric(run *schema.Run, key, value string) error {
	if value = strings.TrimSpace(value); isMissing(value) || key == "" {
		return nil
	}
	if key == "__name" {
		run.Label = value
		return nil
	}
	m := schema.Metric{Metric: cmp.Or(metricKeys[key], key)}
	if m.Value.V, m.Value.Valid = plainNumber(strings.TrimSuffix(strings.TrimSuffix(value, " s"), " %")); !m.Value.Valid {
		m.Value, m.Text = schema.Float{}, value
	}
	switch m.Metric {
	case "application_time", "profiled_time":
		if !m.Value.Valid || m.Value.V < 0 {
			return fmt.Errorf("%s: %q is not a time", m.Metric, value)
		}
		if m.Metric == "profiled_time" {
			run.Profiled = m.Value
		} else {
			run.Wall = m.Value
		}
	case "number_processes":
		run.ObservedProcesses = positive(value)
	case "nb_threads":
		run.ObservedThreads = positive(value)
	case "compilation_flags": // the files list modules with + and the pages without
		m.Text = strings.Join(slices.DeleteFunc(strings.Fields(value), func(word string) bool { return word == "+" }), " ")
	case "experiment_type":
		m.Text = strings.TrimRight(value, "; ")
		run.Parallelism = m.Text
	}
	run.Metrics = append(run.Metrics, m)
	return nil
}

// MaxWorkers limits a count of processes or threads; a larger one is unknown.
const MaxWorkers = 1 << 30

func positive(text string) schema.Int {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && n > 0 && n <= MaxWorkers {
		return schema.Of(int64(n))
	}
	return schema.Int{}
}

// SetFact stores what a page, a configuration or local_vars says of a run under
// key. A fact that the run already has, or that perfql does not keep, is ignored.
func (r *Reader) SetFact(run *schema.Run, key, value string) {
	if value = strings.TrimSpace(value); isMissing(value) {
		return
	}
	text := func(field *string) { *field = cmp.Or(*field, value) }
	count := func(field *schema.Int) { *field = field.Or(positive(value)) }
	switch strings.ToLower(strings.ReplaceAll(key, "_", " ")) {
	case "application", "executable", "binary":
		text(&run.Executable)
	case "experiment name":
		text(&run.Experiment)
	case "comments":
		text(&run.Comments)
	case "run command":
		text(&run.Command)
	case "mpi command":
		text(&run.MPICommand)
	case "dataset":
		text(&run.Dataset)
	case "base run name":
		text(&run.Config)
	case "machine", "hostname":
		text(&run.Host)
	case "architecture":
		text(&run.Arch)
	case "micro architecture", "uarchitecture":
		text(&run.Microarch)
	case "model name", "cpui model name":
		text(&run.CPU)
	case "maqao version":
		text(&r.Version)
	case "number processes":
		count(&run.Processes)
	case "number nodes":
		count(&run.Nodes)
	case "omp num threads", "number threads per process":
		count(&run.Threads)
	case "timestamp", "one lprof timestamp":
		if t, err := time.Parse(time.DateTime, value); err == nil && run.StartedAt.IsZero() {
			run.StartedAt = t
		}
	case "application time":
		if v, err := parseNumber(value, decimalPoint, false); err == nil {
			run.Wall = run.Wall.Or(v)
		}
	}
}

// setSummary stores a line of the experiment's summary, which repeats some metrics.
func (r *Reader) setSummary(run *schema.Run, label, value string) error {
	r.SetFact(run, label, value)
	return SetMetric(run, map[string]string{
		"Experiment Type":              "experiment_type",
		"Compilation Options":          "compilation_flags",
		"Number of processes observed": "number_processes",
		"Number of threads observed":   "nb_threads",
	}[label], value)
}
