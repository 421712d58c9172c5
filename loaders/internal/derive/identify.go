package derive

import (
	"cmp"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

// identify gives a run's functions their keys, and all its rows the short names that only the whole run can tell.
// The profilers that list all functions are also those that print them as they were linked.
func identify(run *schema.Run, isWhole bool) {
	spelling := symbol.SourceNames
	var openers map[schema.Names]string
	if isWhole {
		spelling = symbol.LinkerNames
		openers = openersOfBodies(run)
	}
	functions := make([]symbol.Function, len(run.Functions))
	for i := range run.Functions {
		f := &run.Functions[i]
		functions[i] = symbol.Function{
			Module: f.Module, Name: f.Function, Symbol: f.Symbol, Opener: openers[f.Names],
			File: f.File, First: f.LineFirst.V, Last: f.LineLast.V, Cost: cmp.Or(f.Coverage.V, f.Time.V),
		}
	}
	names := make(shortNames, 2*len(functions))
	for i, identity := range symbol.Identify(functions, spelling) {
		f := &run.Functions[i]
		f.CodeKey = identity.Key
		f.ShortName = cmp.Or(identity.Short, f.ShortName)
		names.add(f.Names, f.File)
	}
	names.spread(run)
}

// shortNames has the short name of each function by its module and name, with its file and without.
type shortNames map[place]string

type place struct{ module, function, file string }

func (s shortNames) add(names schema.Names, file string) {
	for _, at := range []place{{names.Module, names.Function, file}, {names.Module, names.Function, ""}} {
		if known, ok := s[at]; ok && known != names.ShortName {
			s[at] = symbol.Short(names.Function) // Bodies of one name belong to different functions.
		} else {
			s[at] = names.ShortName
		}
	}
}

// rename gives a row the short name of its function, and reports whether that is another.
func (s shortNames) rename(names *schema.Names, file string) bool {
	at := place{names.Module, names.Function, file}
	short, known := s[at]
	if !known {
		short, known = s[place{names.Module, names.Function, ""}]
	}
	if !known { // The run does not list the function.
		alone := []symbol.Function{{Module: names.Module, Name: names.Function, File: file}}
		short = cmp.Or(symbol.Identify(alone, symbol.SourceNames)[0].Short, names.ShortName)
		s[at] = short
	}
	isNew := short != names.ShortName
	names.ShortName = short
	return isNew
}

func (s shortNames) spread(run *schema.Run) {
	for i := range run.Loops {
		s.rename(&run.Loops[i].Names, run.Loops[i].File)
	}
	for i := range run.Regions {
		s.rename(&run.Regions[i].Names, run.Regions[i].File)
	}
	for i := range run.ThreadFunctions {
		s.rename(&run.ThreadFunctions[i].Names, "")
	}
	for i := range run.ThreadLoops {
		s.rename(&run.ThreadLoops[i].Names, "")
	}
	renamed := map[int64]string{}
	for i := range run.CallFrames {
		frame := &run.CallFrames[i]
		isNew := s.rename(&frame.Names, frame.File)
		if isNew {
			renamed[frame.Frame.V] = frame.ShortName
		}
	}
	if len(renamed) == 0 {
		return
	}
	for _, path := range run.CallPaths {
		for depth, frame := range path.Frames {
			path.Stack[depth] = cmp.Or(renamed[frame], path.Stack[depth])
		}
	}
}
