package stacks

import (
	"io"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/internal/symbol"
)

// pprofBuilder enters each module, function and place into a profile once.
type pprofBuilder struct {
	profile   profile.Profile
	mappings  map[string]*profile.Mapping
	functions map[frame]*profile.Function
	locations map[*frame]*profile.Location
}

func writePprof(w io.Writer, paths []path, measured weights) error {
	b := &pprofBuilder{
		mappings:  map[string]*profile.Mapping{},
		functions: map[frame]*profile.Function{},
		locations: map[*frame]*profile.Location{},
	}
	b.profile.SampleType = []*profile.ValueType{{Type: measured.kind, Unit: measured.unit}}
	for i, p := range paths {
		if measured.values[i] == 0 {
			continue
		}
		sample := &profile.Sample{Value: []int64{measured.values[i]}}
		sample.Location = make([]*profile.Location, 0, len(p.frames))
		for _, f := range slices.Backward(p.frames) { // pprof starts at the leaf.
			sample.Location = append(sample.Location, b.location(f))
		}
		b.profile.Sample = append(b.profile.Sample, sample)
	}
	b.putProgramFirst()
	return b.profile.Write(w)
}

// putProgramFirst orders the modules for pprof, which takes the first for the program.
func (b *pprofBuilder) putProgramFirst() {
	mappings := b.profile.Mapping
	i := slices.IndexFunc(mappings, func(m *profile.Mapping) bool {
		_, isLibrary := symbol.Library(m.File)
		return !isLibrary && !symbol.IsPseudo(m.File)
	})
	if i > 0 {
		mappings[0], mappings[i] = mappings[i], mappings[0]
	}
}

func (b *pprofBuilder) location(f *frame) *profile.Location {
	location := b.locations[f]
	if location == nil {
		location = &profile.Location{
			ID:      uint64(len(b.locations) + 1),
			Mapping: b.mapping(f.module),
			Line:    []profile.Line{{Function: b.function(*f), Line: f.line}},
		}
		b.locations[f] = location
		b.profile.Location = append(b.profile.Location, location)
	}
	return location
}

// function leaves the system name empty, since pprof shortens a name that equals it.
func (b *pprofBuilder) function(f frame) *profile.Function {
	f.line = 0
	if b.functions[f] == nil {
		b.functions[f] = &profile.Function{ID: uint64(len(b.functions) + 1), Name: f.name(), Filename: f.file}
		b.profile.Function = append(b.profile.Function, b.functions[f])
	}
	return b.functions[f]
}

// mapping says that the module has its symbols, so that pprof does not try to find others.
func (b *pprofBuilder) mapping(module string) *profile.Mapping {
	if b.mappings[module] == nil {
		b.mappings[module] = &profile.Mapping{
			ID:             uint64(len(b.mappings) + 1),
			File:           module,
			HasFunctions:   true,
			HasFilenames:   true,
			HasLineNumbers: true,
		}
		b.profile.Mapping = append(b.profile.Mapping, b.mappings[module])
	}
	return b.mappings[module]
}
