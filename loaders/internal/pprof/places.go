package pprof

import (
	"cmp"
	"path"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// unknownFunction is the name of all code in a module that the profile has only addresses for.
const unknownFunction = "Unknown function"

// places turns a profile's locations into frames of a tree, each when it is first needed.
type places struct {
	tree    *calltree.Tree
	frames  [][]calltree.FrameID // For each location, by its id.
	names   []schema.Names       // For each of the profile's functions, by its id. They have no module.
	sources []schema.Source      // For each of the tree's functions.
}

// newPlaces numbers the locations and functions anew, from 1, since a profile may give them any ids.
// That leaves 0 for a location or a function that is missing.
func newPlaces(p *profile.Profile, tree *calltree.Tree) *places {
	for i, location := range p.Location {
		location.ID = uint64(i + 1)
	}
	for i, function := range p.Function {
		function.ID = uint64(i + 1)
	}
	return &places{
		tree:    tree,
		frames:  make([][]calltree.FrameID, len(p.Location)+1),
		names:   make([]schema.Names, len(p.Function)+1),
		sources: make([]schema.Source, 0, len(p.Function)),
	}
}

// framesOf returns a location's function, and then those that are inlined into it there.
func (p *places) framesOf(location *profile.Location) []calltree.FrameID {
	if p.frames[location.ID] == nil {
		p.frames[location.ID] = p.newFrames(location)
	}
	return p.frames[location.ID]
}

func (p *places) newFrames(location *profile.Location) []calltree.FrameID {
	module := ""
	if location.Mapping != nil {
		module = baseName(location.Mapping.File)
	}
	lines := location.Line
	if len(lines) == 0 {
		lines = []profile.Line{{}}
	}
	frames := make([]calltree.FrameID, 0, len(lines))
	for _, line := range slices.Backward(lines) {
		frames = append(frames, p.frame(module, line))
	}
	return frames
}

func (p *places) frame(module string, line profile.Line) calltree.FrameID {
	function := cmp.Or(line.Function, &profile.Function{})
	if p.names[function.ID].Function == "" {
		p.names[function.ID] = calltree.Names("", cmp.Or(function.Name, function.SystemName, unknownFunction))
	}
	names := p.names[function.ID]
	names.Module = module
	source := schema.Source{File: baseName(function.Filename)}
	if function.StartLine > 0 {
		source.LineFirst = schema.Of(function.StartLine)
	}
	frame := p.tree.Frame(calltree.Frame{Names: names, File: source.File, Line: max(line.Line, 0)})
	p.noteSource(p.tree.FunctionOf(frame), source)
	return frame
}

// noteSource leaves no source to functions of one name that disagree, since they share a row.
func (p *places) noteSource(function calltree.FunctionID, source schema.Source) {
	if int(function) == len(p.sources) {
		p.sources = append(p.sources, source)
	} else if p.sources[function] != source {
		p.sources[function] = schema.Source{}
	}
}

func baseName(file string) string {
	_, name := path.Split(file)
	return name
}
