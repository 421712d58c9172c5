package derive

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/perfql/perfql/schema"
)

// labelRuns gives each run a label of its own. Of a label that is a path, the last name is enough
// unless another run has it too.
func labelRuns(runs []*schema.Run) {
	lastNames := map[string]int{}
	for _, run := range runs {
		lastNames[path.Base(run.Label)]++
	}
	taken := map[string]bool{}
	for i, run := range runs {
		label := cmp.Or(run.Label, fmt.Sprint("run_", i))
		if strings.HasPrefix(label, "/") && lastNames[path.Base(label)] == 1 {
			label = path.Base(label)
		}
		run.Label = label
		for n := i + 1; taken[run.Label]; n++ {
			run.Label = fmt.Sprint(label, "#", n)
		}
		taken[run.Label] = true
	}
}

// groupRepeats sets Config to the label of the first run that a run repeats. Runs are repeats if the
// report gives them one Config, and they have the same set-up, build, workers and environment.
func groupRepeats(runs []*schema.Run) {
	type repeatKey struct {
		config, setup, executable, launcher, env string
		processes, threads                       schema.Int
	}
	first := map[repeatKey]string{}
	for _, run := range runs {
		if run.Config == "" {
			run.Config = run.Label
			continue
		}
		key := repeatKey{
			config:     run.Config,
			setup:      SetupKey(run.App, run.Command, run.Dataset, run.CPU),
			executable: run.Executable,
			launcher:   run.MPICommand,
			env:        fmt.Sprint(run.Env),
			processes:  run.Processes,
			threads:    run.Threads,
		}
		first[key] = cmp.Or(first[key], run.Label)
		run.Config = first[key]
	}
}
