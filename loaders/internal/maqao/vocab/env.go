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
	dumped    = regexp.MustCompile(`(?m)^[ \t]*(?:export |declare -x )?((?:` + steering + `)\w*)[ \t]*[=:\t][ \t]*(.*)$`)
)

// MaxEnv limits the variables kept for a run.
const MaxEnv = 1000

// SetEnv stores a variable that the experiment's configuration sets, unless the
// run has it already. Secrets are masked later, once repeats have been told apart.
func SetEnv(run *schema.Run, name, value string) {
	if _, ok := run.Env.Get(name); ok || name == "" || len(run.Env) == MaxEnv {
		return
	}
	value = strings.TrimSpace(value)
	run.Env.Set(name, value)
	slices.SortFunc(run.Env, func(a, b schema.Entry[string]) int { return strings.Compare(a.Key, b.Key) })
	if name == "OMP_NUM_THREADS" {
		outermost, _, _ := strings.Cut(value, ",")
		run.Threads = positive(outermost).Or(run.Threads)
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
	for _, m := range dumped.FindAllStringSubmatch(text, MaxEnv) {
		SetDumpedEnv(run, strings.Clone(m[1]), strings.Clone(m[2]))
	}
}
