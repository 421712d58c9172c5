package page

import (
	"database/sql"
	"slices"
)

// profile is what a run tells of where its time went.
type profile struct {
	// These are as in queries/page/flame-runs.sql.
	cost, sample  float64
	unit, measure string

	codes  []code
	known  map[[3]string]codeID
	frames map[int64]codeID
	// functions has a path of one frame for each function that took time.
	paths, functions []callPath
	loops            []*loop
	loopsByID        map[loopKey]*loop
	regions          []stack

	// The rest is what making the stacks has found.
	source                    stackSource
	listed, unknownCallers    share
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

// withLoops returns the stacks of some paths, which end in loops as far as the report tells.
func (p *profile) withLoops(paths []callPath) []stack {
	stacks := make([]stack, 0, len(paths))
	placed := map[*loop]share{}
	// hosts has each function's stacks that name no loop.
	hosts := map[codeID][]int{}
	for _, path := range paths {
		function := path.leaf()
		steps := p.stepsOf(path)
		if l := p.loopsByID[loopKey{function, path.loop.Int64}]; l != nil && path.loop.Valid {
			placed[l] += path.share
			if steps[len(steps)-1] == function {
				steps = append(steps, p.nest(l)...)
			}
		} else {
			hosts[function] = append(hosts[function], len(stacks))
		}
		stacks = append(stacks, stack{steps, path.share})
	}
	return p.placeLoops(stacks, hosts, placed)
}

// placeLoops adds the time of loops that no path has placed. That is possible where the rest of the function has the
// same callers all through.
func (p *profile) placeLoops(stacks []stack, hosts map[codeID][]int, placed map[*loop]share) []stack {
	const rounding = wholeRun / 10_000
	unplaced := map[codeID][]stack{}
	for _, l := range p.loops {
		rest := l.share - placed[l]
		switch {
		case rest <= 0, placed[l] > 0 && rest <= rounding, p.codes[l.function].library != noCode:
		case l.function == noCode, placed[l] == 0 && hosts[l.function] == nil:
			p.strayLoops++
		default:
			unplaced[l.function] = append(unplaced[l.function], stack{p.nest(l), rest})
		}
	}
	for function, loops := range unplaced {
		host := joined(stacks, hosts[function])
		if host < 0 {
			p.unplacedLoops += len(loops)
			continue
		}
		sum := sumOf(loops)
		room := stacks[host].share
		for _, l := range loops {
			inner := stack{slices.Concat(stacks[host].steps, l.steps), min(l.share.scaled(sum, room), stacks[host].share)}
			stacks[host].share -= inner.share
			stacks = append(stacks, inner)
		}
	}
	return stacks
}

// joined moves the shares of some stacks into the first, and returns its position. It is -1 unless all are alike.
func joined(stacks []stack, positions []int) int {
	differs := func(at int) bool { return !slices.Equal(stacks[at].steps, stacks[positions[0]].steps) }
	if len(positions) == 0 || slices.ContainsFunc(positions, differs) {
		return -1
	}
	for _, at := range positions[1:] {
		stacks[positions[0]].share += stacks[at].share
		stacks[at].share = 0
	}
	return positions[0]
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
		p.unknownCallers += path.share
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

// nest returns a loop after those around it.
func (p *profile) nest(l *loop) []codeID {
	var steps []codeID
	for l != nil && !slices.Contains(steps, l.code) {
		steps = append(steps, l.code)
		if !l.parent.Valid {
			break
		}
		l = p.loopsByID[loopKey{l.function, l.parent.Int64}]
	}
	slices.Reverse(steps)
	return steps
}
