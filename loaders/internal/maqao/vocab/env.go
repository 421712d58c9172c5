package vocab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// steering lists the prefixes of the variables that steer a run. Launchers set
// many others (OMPI_*, PMIX_*, SLURM_*) that hold job keys and addresses.
const steering = `OMP_|KMP_|GOMP_|MKL_|OPENBLAS_|BLIS_|I_MPI_PIN|I_MPI_FABRICS|MPICH_RANK_|MALLOC_`

var (
	steersRun = regexp.MustCompile(`^(` + steering + `)\w*$`)
	dumpLine  = regexp.MustCompile(
		`(?m)^[ \t]*(?:export |declare -x )?((?:` + steering + `)\w*)[ \t]*[=:\t][ \t]*(.*)$`)
)

// MaxEnv limits the variables kept for a run.
const MaxEnv = 1000

// SetEnv stores a variable that the experiment's configuration sets, unless the
// run has it already. Secrets are masked later, once repeats have been told apart.
func SetEnv(run *schema.Run, name, value string) {
	_, isSet := run.Env.Get(name)
	if isSet || name == "" || len(run.Env) == MaxEnv {
		return
	}
	value = strings.TrimSpace(value)
	run.Env.Set(name, value)
	slices.SortFunc(run.Env, func(a, b schema.Entry[string]) int { return strings.Compare(a.Key, b.Key) })
	if name == "OMP_NUM_THREADS" {
		// A list such as "4,2" gives the threads at each level of nested parallelism.
		outermost, _, _ := strings.Cut(value, ",")
		run.Threads = workerCount(outermost).Or(run.Threads)
	}
}

// SetDumpedEnv stores a variable from a dump of the whole environment, if it steers a run.
func SetDumpedEnv(run *schema.Run, name, value string) {
	if steersRun.MatchString(name) {
		SetEnv(run, name, strings.Trim(value, `"'`))
	}
}

// ReadEnvDump stores the variables that steer a run from lines of NAME=value.
func ReadEnvDump(run *schema.Run, text string) {
	for _, match := range dumpLine.FindAllStringSubmatch(text, MaxEnv) {
		// The copies let go of the rest of the dump, which is large and holds secrets.
		SetDumpedEnv(run, strings.Clone(match[1]), strings.Clone(match[2]))
	}
}
