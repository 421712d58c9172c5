package pprof

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/schema"
)

type counterKey struct {
	function calltree.FunctionID
	event    int
}

// converter turns samples into the rows of a run.
type converter struct {
	*places

	counters  []schema.Counter
	counterAt map[counterKey]int
}

func convert(ctx context.Context, p *profile.Profile, withoutCalls bool) (*schema.Run, error) {
	main, err := p.SampleIndexByName("")
	if err != nil {
		return nil, err
	}
	events := make([]event, len(p.SampleType))
	for i, value := range p.SampleType {
		events[i] = eventOf(value)
	}
	tree := calltree.NewSized(len(p.Function), len(p.Location))
	tree.WithoutCalls = withoutCalls
	c := converter{places: newPlaces(p, tree), counterAt: map[counterKey]int{}}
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
		if withoutCalls {
			locations = locations[:1]
		}
		stack = stack[:0]
		for _, location := range slices.Backward(locations) {
			stack = append(stack, c.framesOf(location)...)
			if frames+len(stack) > MaxFrames {
				return nil, fmt.Errorf("the stacks have more than the limit of %d frames", MaxFrames)
			}
		}
		frames += len(stack)
		leaf := tree.FunctionOf(stack[len(stack)-1])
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
		run.Functions[i].Source = c.sources[tree.Function(run.Functions[i].Names)]
	}
	run.Counters = c.counters
	return run, nil
}

func (c *converter) count(key counterKey, e event, amount float64) {
	at, known := c.counterAt[key]
	if !known {
		at = len(c.counters)
		c.counterAt[key] = at
		names := c.tree.NamesOf(key.function)
		row := schema.Counter{Module: names.Module, Function: names.Function, Event: e.name, Unit: e.unit}
		c.counters = append(c.counters, row)
	}
	c.counters[at].Value = schema.Of(c.counters[at].Value.V + amount)
}
