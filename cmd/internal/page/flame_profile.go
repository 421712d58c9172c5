package page

import (
	"database/sql"
	"slices"
)

// profile is what a run tells of where its time went.
type profile struct {
	// These are as in queries/page/flame-runs.sql.
	cost, sample, seconds, workers float64
	unit, measure                  string

	codes  []code
	known  map[[3]string]codeID
	frames map[int64]codeID
	// functions has a path of one frame for each function that took time.
	paths, functions []callPath
	loops            []*loop
	loopsByID        map[loopKey]*loop
	regions          []stack
	unknownCallers   share

	// The rest is what making the stacks has found.
	source                    stackSource
	listed                    share
	strayLoops, unplacedLoops int
}

// stackSource tells which table the stacks are from.
type stackSource int

const (
	fromPaths stackSource = iota
	fromFunctions
	fromLoops
	fromRegions
)

// callPath is a row of call_paths.
type callPath struct {
	functions  []codeID
	loop       sql.NullInt64
	hasCallers bool
	share      share
}

func (c callPath) leaf() codeID { return c.functions[len(c.functions)-1] }

// loop is a row of loops. Its share leaves out the loops in it.
type loop struct {
	code, function codeID
	parent         sql.NullInt64
	share          share
}

type loopKey struct {
	function codeID
	id       int64
}

// stack is the frames from below the root to the one that took a share itself.
type stack struct {
	steps []codeID
	share share
}

func newProfile() *profile {
	return &profile{
		codes: fixedCodes(), known: map[[3]string]codeID{}, frames: map[int64]codeID{}, loopsByID: map[loopKey]*loop{},
	}
}

// stacks returns the stacks of the best table that the run has. They add up to the run at most. It uses up the paths.
func (p *profile) stacks() []stack {
	switch {
	case len(p.paths) > 0:
		p.source = fromPaths
		return p.fitted(p.withLoops(p.paths))
	case len(p.functions) > 0:
		p.source = fromFunctions
		return p.fitted(p.withLoops(p.functions))
	}
	var stacks []stack
	for _, l := range p.loops {
		steps := p.nest(l)
		if l.function != noCode {
			steps = slices.Insert(steps, 0, l.function)
		}
		if l.share > 0 {
			stacks = append(stacks, stack{steps, l.share})
		}
	}
	if len(stacks) > 0 {
		p.source = fromLoops
		return p.fitted(stacks)
	}
	p.source = fromRegions
	// The cost is that of all threads, of which a region's share tells nothing.
	p.cost = 0
	p.codes[notListedCode].location = "This share is in none of the regions that the report lists."
	return p.fitted(p.regions)
}

// fitted shrinks stacks whose rounded shares add up to more than the run, or adds one for what they leave of it.
func (p *profile) fitted(stacks []stack) []stack {
	p.listed = sumOf(stacks)
	for i := range stacks {
		stacks[i].share = stacks[i].share.scaled(p.listed, wholeRun)
	}
	const rounding = wholeRun / 20_000
	if rest := wholeRun - p.listed; len(stacks) > 0 && rest >= rounding {
		stacks = append(stacks, stack{[]codeID{notListedCode}, rest})
	}
	return stacks
}

func sumOf(stacks []stack) (sum share) {
	for _, s := range stacks {
		sum += s.share
	}
	return sum
}

// stepsOf returns a path's frames in the path's own memory. Those whose names cannot be trusted become their library.
func (p *profile) stepsOf(path callPath) []codeID {
	steps := path.functions[:0]
	isCalled := false
	for _, id := range path.functions {
		c := &p.codes[id]
		step := c.shown(id, isCalled)
		if step == id || len(steps) == 0 || steps[len(steps)-1] != step {
			steps = append(steps, step)
		}
		isCalled = c.kind == "program"
	}
	if p.source == fromPaths && !path.hasCallers {
		return slices.Insert(steps, 0, unknownCallersCode)
	}
	return steps
}

// shown returns the code's own id if its name can be trusted, and else that of its library.
func (c *code) shown(id codeID, isCalled bool) codeID {
	if c.library == noCode || isCalled && c.isTrueIfCalled {
		return id
	}
	return c.library
}
