package derive

import (
	"cmp"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// UnnamedProgram is the module of an executable whose name the report does not give.
const UnnamedProgram = "binary"

// appOf returns the executable's name, or else that of the costliest module that is no runtime library.
func appOf(run *schema.Run) string {
	if symbol.IsLauncher(run.Executable) {
		return programName(cmp.Or(launchedProgram(run), run.Executable))
	}
	if run.Executable != "" {
		return programName(run.Executable)
	}
	app := ""
	highest := -1.0
	for module, cost := range costByModule(run) {
		name := AppOfModule(module)
		if name == "" || module == UnnamedProgram {
			continue
		}
		if cost > highest || cost == highest && name < app {
			app = name
			highest = cost
		}
	}
	return app
}

// costByModule sums the functions, or the loops or regions of a run that has none.
func costByModule(run *schema.Run) map[string]float64 {
	costs := map[string]float64{}
	switch {
	case len(run.Functions) > 0:
		for i := range run.Functions {
			f := &run.Functions[i]
			costs[f.Module] += cmp.Or(f.Coverage.V, f.Time.V)
		}
	case len(run.Loops) > 0:
		for i := range run.Loops {
			l := &run.Loops[i]
			costs[l.Module] += cmp.Or(l.Coverage.V, l.Time.V)
		}
	default:
		for i := range run.Regions {
			costs[run.Regions[i].Module] += run.Regions[i].Time.V
		}
	}
	return costs
}

// RenameModule gives a module another name in all the tables of a run.
func RenameModule(run *schema.Run, from, to string) {
	if from == to {
		return
	}
	rename := func(module *string) {
		if *module == from {
			*module = to
		}
	}
	for i := range run.Functions {
		rename(&run.Functions[i].Module)
	}
	for i := range run.Loops {
		rename(&run.Loops[i].Module)
	}
	for i := range run.ThreadFunctions {
		rename(&run.ThreadFunctions[i].Module)
	}
	for i := range run.ThreadLoops {
		rename(&run.ThreadLoops[i].Module)
	}
	for i := range run.CallFrames {
		rename(&run.CallFrames[i].Module)
	}
	for i := range run.CallEdges {
		rename(&run.CallEdges[i].CallerModule)
		rename(&run.CallEdges[i].CalleeModule)
	}
	for i := range run.Counters {
		rename(&run.Counters[i].Module)
	}
	for i := range run.Advice {
		rename(&run.Advice[i].Module)
	}
}
