package pprof

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

// unknownFunction is the name of all code in a module that the profile has only addresses for.
const unknownFunction = "Unknown function"

// place is a location of the profile: a function, and those that are inlined into it there.
type place struct {
	frames    []calltree.FrameID // The outermost comes first.
	innermost schema.Names
}

type printedName struct{ module, function string }

type counterKey struct {
	names schema.Names
	event int
}

// converter turns samples into the rows of a run.
type converter struct {
	tree    *calltree.Tree
	places  map[*profile.Location]place
	names   map[printedName]schema.Names
	sources map[schema.Names]schema.Source

	counters  []schema.Counter
	counterAt map[counterKey]int
}

func convert(ctx context.Context, p *profile.Profile) (*schema.Run, error) {
	main, err := p.SampleIndexByName("")
	if err != nil {
		return nil, err
	}
	events := make([]event, len(p.SampleType))
	for i, value := range p.SampleType {
		events[i] = eventOf(value)
	}
	c := converter{
		tree:      calltree.New(),
		places:    map[*profile.Location]place{},
		names:     map[printedName]schema.Names{},
		sources:   map[schema.Names]schema.Source{},
		counterAt: map[counterKey]int{},
	}
	noStack := []*profile.Location{{}}
	var stack []calltree.FrameID
	frames := 0
	for number, sample := range p.Sample {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if sample.Value[main] < 0 {
			return nil, fmt.Errorf("sample %d is negative, as in a difference of two profiles; load those two", number+1)
		}
		locations := sample.Location
		if len(locations) == 0 {
			locations = noStack
		}
		stack = stack[:0]
		for _, location := range slices.Backward(locations) {
			stack = append(stack, c.place(location).frames...)
			if frames+len(stack) > MaxFrames {
				return nil, fmt.Errorf("the stacks have more than the limit of %d frames", MaxFrames)
			}
		}
		frames += len(stack)
		leaf := c.place(locations[0]).innermost
		for i, value := range sample.Value {
			amount := float64(value) * events[i].scale
			if i == main {
				c.tree.Add(calltree.NoThread, stack, amount)
			} else if value != 0 {
				c.count(counterKey{leaf, i}, events[i], amount)
			}
		}
	}
	run := describe(p, events[main])
	c.tree.Fill(run)
	for i := range run.Functions {
		run.Functions[i].Source = c.sources[run.Functions[i].Names]
	}
	run.Counters = c.counters
	return run, nil
}

func (c *converter) count(key counterKey, e event, amount float64) {
	at, known := c.counterAt[key]
	if !known {
		at = len(c.counters)
		c.counterAt[key] = at
		row := schema.Counter{Module: key.names.Module, Function: key.names.Function, Event: e.name, Unit: e.unit}
		c.counters = append(c.counters, row)
	}
	c.counters[at].Value = schema.Of(c.counters[at].Value.V + amount)
}

func (c *converter) place(location *profile.Location) place {
	found, known := c.places[location]
	if known {
		return found
	}
	module := ""
	if location.Mapping != nil {
		module = baseName(location.Mapping.File)
	}
	lines := location.Line
	if len(lines) == 0 {
		lines = []profile.Line{{}}
	}
	for _, line := range slices.Backward(lines) {
		frame := c.frame(module, line)
		found.frames = append(found.frames, c.tree.Frame(frame))
		found.innermost = frame.Names
	}
	c.places[location] = found
	return found
}

func (c *converter) frame(module string, line profile.Line) calltree.Frame {
	function := cmp.Or(line.Function, &profile.Function{})
	printed := printedName{module, cmp.Or(function.Name, function.SystemName, unknownFunction)}
	names, known := c.names[printed]
	if !known {
		names = calltree.Names(module, printed.function)
		c.names[printed] = names
	}
	source := schema.Source{File: baseName(function.Filename)}
	if function.StartLine > 0 {
		source.LineFirst = schema.Of(function.StartLine)
	}
	// Functions of one name share a row, which has no source if they disagree.
	if earlier, seen := c.sources[names]; seen && earlier != source {
		c.sources[names] = schema.Source{}
	} else {
		c.sources[names] = source
	}
	return calltree.Frame{Names: names, File: source.File, Line: max(line.Line, 0)}
}

func baseName(file string) string {
	_, name := path.Split(file)
	return name
}
