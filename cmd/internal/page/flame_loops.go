package page

import "slices"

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

// placeLoops adds the time of loops that no path has placed. That is possible where nearly all the rest of the function
// has the same callers.
func (p *profile) placeLoops(stacks []stack, hosts map[codeID][]int, placed map[*loop]share) []stack {
	const rounding = wholeRun / 10_000
	unplaced := map[codeID][]stack{}
	for _, l := range p.loops {
		rest := l.share - placed[l]
		switch {
		case rest <= 0, placed[l] > 0 && rest <= rounding, p.codes[l.function].library != noCode:
			// Nothing is left of the loop, or its function has no frame of its own.
		case l.function == noCode, placed[l] == 0 && hosts[l.function] == nil:
			p.strayLoops++
		default:
			unplaced[l.function] = append(unplaced[l.function], stack{p.nest(l), rest})
		}
	}
	for function, loops := range unplaced {
		host, elsewhere := mainHost(stacks, hosts[function])
		if host == nil || elsewhere > 0 {
			p.unplacedLoops += len(loops)
		}
		if host != nil {
			stacks = append(stacks, host.giveTo(loops, elsewhere)...)
		}
	}
	return stacks
}

// mainHost returns the stack that has nearly all the share of some stacks, or nil, and the share of the others.
// Stacks that differ only in the lines of their calls are joined.
func mainHost(stacks []stack, positions []int) (host *stack, elsewhere share) {
	for _, at := range positions {
		s := &stacks[at]
		if host == nil || s.share > host.share || s.share == host.share && slices.Compare(s.steps, host.steps) < 0 {
			host = s
		}
	}
	for _, at := range positions {
		switch s := &stacks[at]; {
		case s == host:
		case slices.Equal(s.steps, host.steps):
			host.share += s.share
			s.share = 0
		default:
			elsewhere += s.share
		}
	}
	const mostElsewhere = 20 // One part in so many.
	if host == nil || elsewhere > host.share/mostElsewhere {
		return nil, elsewhere
	}
	return host, elsewhere
}

// giveTo moves share from a function's stack to new ones for its loops. A loop gets only what it has here for certain,
// even if it has all that the function took under other callers.
func (s *stack) giveTo(loops []stack, elsewhere share) []stack {
	for i := range loops {
		loops[i].share = max(loops[i].share-elsewhere, 0)
	}
	sum := sumOf(loops)
	room := s.share
	for i, l := range loops {
		loops[i] = stack{slices.Concat(s.steps, l.steps), min(l.share.scaled(sum, room), s.share)}
		s.share -= loops[i].share
	}
	return loops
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
