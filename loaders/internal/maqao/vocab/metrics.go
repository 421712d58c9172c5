package vocab

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	name, _ := cutUnit(singleSpaced(label))
	name = strings.TrimPrefix(strings.ToLower(name), "if ")
	name = metricSpelling.Replace(name)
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
	value = strings.TrimSpace(value)
	if key == "" || isMissing(value) {
		return nil
	}
	if key == "__name" {
		run.Label = value
		return nil
	}
	metric := schema.Metric{Metric: cmp.Or(metricKeys[key], key)}
	withoutUnit := strings.TrimSuffix(strings.TrimSuffix(value, " s"), " %")
	number, isNumber := plainNumber(withoutUnit)
	if isNumber {
		metric.Value = schema.Of(number)
	} else {
		metric.Text = value
	}
	isTime := metric.Metric == "application_time" || metric.Metric == "profiled_time"
	if isTime && (!isNumber || number < 0) {
		return fmt.Errorf("%s: %q is not a time", metric.Metric, value)
	}
	switch metric.Metric {
	case "application_time":
		run.Wall = metric.Value
	case "profiled_time":
		run.Profiled = metric.Value
	case "number_processes":
		run.ObservedProcesses = workerCount(value)
	case "nb_threads":
		run.ObservedThreads = workerCount(value)
	case "compilation_flags":
		// The files put a + between modules and the pages do not.
		words := slices.DeleteFunc(strings.Fields(value), func(word string) bool { return word == "+" })
		metric.Text = strings.Join(words, " ")
	case "experiment_type":
		metric.Text = strings.TrimRight(value, "; ")
		run.Parallelism = metric.Text
	}
	run.Metrics = append(run.Metrics, metric)
	return nil
}
