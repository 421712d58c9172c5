package vocab

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/perfql/perfql/schema"
)

// MaxWorkers limits a count of processes or threads; a larger one is unknown.
const MaxWorkers = 1 << 30

// workerCount reads a number of nodes, processes or threads. It is unknown unless it is positive.
func workerCount(text string) schema.Int {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n <= 0 || n > MaxWorkers {
		return schema.Int{}
	}
	return schema.Of(int64(n))
}

// SetFact stores what a page, a configuration or local_vars says of a run under
// key. A fact that the run already has, or that perfql does not keep, is ignored.
func (r *Reader) SetFact(run *schema.Run, key, value string) {
	value = strings.TrimSpace(value)
	if isMissing(value) {
		return
	}
	setText := func(fact *string) { *fact = cmp.Or(*fact, value) }
	setCount := func(fact *schema.Int) { *fact = fact.Or(workerCount(value)) }
	// The files write with underscores what the pages write with spaces.
	switch strings.ToLower(strings.ReplaceAll(key, "_", " ")) {
	case "application", "executable", "binary":
		setText(&run.Executable)
	case "experiment name":
		setText(&run.Experiment)
	case "comments":
		setText(&run.Comments)
	case "run command":
		setText(&run.Command)
	case "mpi command":
		setText(&run.MPICommand)
	case "dataset":
		setText(&run.Dataset)
	case "base run name":
		setText(&run.Config)
	case "machine", "hostname":
		setText(&run.Host)
	case "architecture":
		setText(&run.Arch)
	case "micro architecture", "uarchitecture":
		setText(&run.Microarch)
	case "model name", "cpui model name":
		setText(&run.CPU)
	case "maqao version":
		setText(&r.Version)
	case "number processes":
		setCount(&run.Processes)
	case "number nodes":
		setCount(&run.Nodes)
	case "omp num threads", "number threads per process":
		setCount(&run.Threads)
	case "timestamp", "one lprof timestamp":
		started, err := time.Parse(time.DateTime, value)
		if err == nil && run.StartedAt.IsZero() {
			run.StartedAt = started
		}
	case "application time":
		wall, err := parseNumber(value, decimalPoint, false)
		if err == nil {
			run.Wall = run.Wall.Or(wall)
		}
	}
}

// summaryMetrics maps the lines of the experiment's summary that repeat a global metric to its key.
var summaryMetrics = map[string]string{
	"Experiment Type":              "experiment_type",
	"Compilation Options":          "compilation_flags",
	"Number of processes observed": "number_processes",
	"Number of threads observed":   "nb_threads",
}

// setSummary stores a line of the experiment's summary.
func (r *Reader) setSummary(run *schema.Run, label, value string) error {
	r.SetFact(run, label, value)
	return SetMetric(run, summaryMetrics[label], value)
}
