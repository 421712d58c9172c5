package symbol

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// launchers are the programs whose job is to start another.
var launchers = []string{
	"mpirun", "mpiexec", "mpirun_rsh", "orterun", "prterun", "oshrun", "srun", "aprun", "jsrun", "ibrun",
	"numactl", "taskset", "hwloc-bind", "likwid-pin", "likwid-mpirun", "env", "nice", "time", "timeout", "sh", "bash",
}

// IsLauncher reports whether a program's job is to start another. It also knows names such as mpiexec.hydra.
func IsLauncher(executable string) bool {
	name := path.Base(executable)
	if strings.HasPrefix(name, "mpirun.") || strings.HasPrefix(name, "mpiexec.") {
		return true
	}
	return slices.Contains(launchers, name)
}

var (
	daemons = lazily(`^(orted|prted?|hydra_\w+|pmi_proxy|mpispawn|slurm\w+|palsd|sshd)$`)
	// tools are the shells, interpreters and commands that a job runs beside its program.
	tools = lazily(`^((da|z|k|t?c)sh|busybox|(python|perl|lua|tclsh)[\d.]*|maqao[\w.]*|perf|ssh|g?make|` +
		`[gm]?awk|sed|grep|cat|cp|mv|rm|mkdir|ls|tee|tar|gzip|xz|date|sleep|hostname|uname|nvidia-smi)$`)
	// lookalikes are the kernel's files, generated code, and libraries whose names are cut or added to.
	lookalikes = lazily(`^vmlinu[xz]|\.ko(\.\w+)?$|^(perf|jitted)-\d+|^/*anon$|^/?memfd:|\.so\b|^lib.*\.\.\.$`)
)

// A second executable is a program in its own right from either of these shares.
const (
	rivalShareOfRun   = 0.02
	rivalShareOfFirst = 0.1
)

// moduleKeys returns the key of each module of a run. A run's one program is exe, so that it matches under any name.
// Where there are several, each has its own name, since which of them costs most can change from run to run.
func moduleKeys(functions []Function) map[string]string {
	costs := map[string]float64{}
	total := 0.0
	for _, f := range functions {
		costs[f.Module] += f.Cost
		total += f.Cost
	}
	keys := map[string]string{}
	taken := map[string]bool{Executable: true}
	var executables []string
	for _, module := range slices.Sorted(maps.Keys(costs)) {
		keys[module] = ModuleKey(module)
		taken[keys[module]] = true
		if module != "" && keys[module] == Executable {
			executables = append(executables, module)
		}
	}
	program := soleProgram(executables, costs, total)
	for _, module := range executables {
		if module == program {
			continue
		}
		keys[module] = withoutColons(module)
		if taken[keys[module]] {
			keys[module] = "./" + keys[module]
		}
	}
	return keys
}

// soleProgram returns the executable beside which all others are helpers or strays, or "".
func soleProgram(executables []string, costs map[string]float64, total float64) string {
	isNoProgram := func(module string) bool {
		return IsLauncher(module) || daemons().MatchString(module) || lookalikes().MatchString(module)
	}
	if len(executables) == 1 && costs[executables[0]] > total/2 {
		return executables[0] // A program of the user's may have such a name.
	}
	executables = slices.DeleteFunc(slices.Clone(executables), isNoProgram)
	slices.SortStableFunc(executables, func(a, b string) int { return cmp.Compare(costs[b], costs[a]) })
	var programs []string
	for i, module := range executables {
		// An interpreter or a tool is the program where no other executable costs as much.
		if i == 0 || !tools().MatchString(module) {
			programs = append(programs, module)
		}
	}
	if len(programs) > 1 && tools().MatchString(programs[0]) && costs[programs[0]] < rivalShareOfFirst*total {
		programs = programs[1:] // A program that spends its time in libraries can cost less than a helper.
	}
	if len(programs) == 0 {
		return ""
	}
	if len(programs) > 1 && costs[programs[1]] >= min(rivalShareOfRun*total, rivalShareOfFirst*costs[programs[0]]) {
		return ""
	}
	return programs[0]
}
