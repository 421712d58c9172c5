package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
)

// mostUnknownCallers is how much of a run may lack callers if it is compared path by path. Beyond that, a path would
// seem to change only because the profiler has followed more or less of it.
const mostUnknownCallers = wholeRun / 10

// lostFrame is a frame that only the old run had.
type lostFrame struct {
	Name name
	// Caller is empty for a frame at the top.
	Caller, Amount string
	share          share
}

// flameOfChange returns the new run's graph, coloured by how each frame changed from the old run; nil if there is
// nothing to draw. The template "flame" shows it. The keys have the runs' stored labels. Joined functions are one frame.
func (b *builder) flameOfChange(old, next key, joined ...engine.Joined) *flame {
	profiles := b.flameProfiles(fmt.Sprintf("FROM (VALUES (%s, %s), (%s, %s)) AS sides(report, run)",
		sqltext.Quote(old[0]), sqltext.Quote(old[1]), sqltext.Quote(next[0]), sqltext.Quote(next[1])))
	for k, p := range profiles {
		b.readPaths(k, p)
		p.join(joined)
	}
	if profiles[old] == nil || profiles[next] == nil {
		return nil
	}
	return changeOf(profiles[old], profiles[next], mostFlameBytes)
}

// join makes the functions that a comparison counts as one match each other, under their common name.
func (p *profile) join(joined []engine.Joined) {
	byKey := map[string]engine.Joined{}
	for _, functions := range joined {
		for _, key := range functions.CodeKeys {
			byKey[key] = functions
		}
	}
	for i := range p.codes {
		if functions, isJoined := byKey[p.codes[i].match]; isJoined {
			p.codes[i].match = functions.CodeKeys[0]
			p.codes[i].name = functions.Label
		}
	}
}

// flameChange compares two profiles.
type flameChange struct {
	old, next *profile
	// codes has one entry for what matches in both, with the names of the new run.
	codes   []code
	matches map[string]codeID
	// Without byPath only functions are compared, and without byCost only shares.
	byPath, byCost bool
	// With perWorker the costs are means over the workers.
	perWorker bool
}

func changeOf(old, next *profile, room int) *flame {
	// Summed over threads, a run that is faster on more of them would seem to have grown.
	perWorker := old.seconds*old.workers > 0 && next.seconds*next.workers > 0
	if perWorker {
		for _, p := range []*profile{old, next} {
			p.cost = p.seconds / p.workers
			p.sample /= p.workers
		}
	}
	c := &flameChange{
		perWorker: perWorker, old: old, next: next, codes: fixedCodes(), matches: map[string]codeID{},
		byPath: old.knowsCallers() && next.knowsCallers(),
		byCost: old.measure == next.measure && old.measure != "" && old.cost > 0 && next.cost > 0,
	}
	stacks := c.stacksOf(next)
	oldStacks := c.stacksOf(old)
	if c.byPath && max(cutShort(stacks, oldStacks), cutShort(oldStacks, stacks)) > mostUnknownCallers {
		c.byPath = false
		stacks = c.stacksOf(next)
		oldStacks = c.stacksOf(old)
	}
	if len(stacks) == 0 || len(oldStacks) == 0 {
		return nil
	}
	f := &flame{Heading: "Flame graph of the new run, coloured by change", Notes: c.notes(), Legend: changeLegend}
	if c.byCost {
		f.Data = flameData{Unit: render.Visible(next.unit), Total: next.cost, OldTotal: old.cost}
	}
	root := grow(c.codes, stacks, oldStacks, room)
	f.addFrames(c.codes, root, func(n *node) []int64 { return []int64{n.oldShare.millionths(), c.direction(n)} })
	f.OnlyOld = c.lost(root)
	const mostLost = 8
	f.MoreOnlyOld = max(len(f.OnlyOld)-mostLost, 0)
	f.OnlyOld = f.OnlyOld[:len(f.OnlyOld)-f.MoreOnlyOld]
	return f
}

func (p *profile) knowsCallers() bool {
	return len(p.paths) > 0 && p.unknownCallers <= mostUnknownCallers
}

// cutShort returns the share of stacks that start where those of another run hardly do, but pass through. A profiler
// that follows only a few callers cuts a chain at another place once the chain gains or loses a frame.
func cutShort(stacks, others []stack) (sum share) {
	starts := map[codeID]share{}
	for _, s := range stacks {
		starts[s.steps[0]] += s.share
	}
	otherStarts := map[codeID]share{}
	isInner := map[codeID]bool{}
	for _, s := range others {
		otherStarts[s.steps[0]] += s.share
		for _, id := range s.steps[1:] {
			isInner[id] = true
		}
	}
	for id, started := range starts {
		if isInner[id] && otherStarts[id] < started/4 {
			sum += started
		}
	}
	return sum
}

// stacksOf returns a profile's stacks in the codes that both sides share. Loops are left out, since their numbers
// differ from build to build.
func (c *flameChange) stacksOf(p *profile) []stack {
	shared := make([]codeID, len(p.codes))
	for id := mergedCode + 1; int(id) < len(p.codes); id++ {
		match := p.codes[id].match
		if _, isKnown := c.matches[match]; !isKnown {
			c.matches[match] = codeID(len(c.codes))
			c.codes = append(c.codes, p.codes[id])
		}
		shared[id] = c.matches[match]
	}
	paths := p.functions
	if c.byPath {
		paths = p.paths
	}
	var stacks []stack
	for _, path := range paths {
		steps := p.ownSteps(path)
		for i, id := range steps {
			steps[i] = shared[id]
		}
		// An outlined body matches the function that it was taken from, and is one frame with it.
		steps = slices.Compact(steps)
		if c.byPath && !path.hasCallers {
			steps = slices.Insert(steps, 0, unknownCallersCode)
		}
		stacks = append(stacks, stack{steps, path.share})
	}
	return p.fitted(stacks)
}

// ownSteps returns the program's frames in a path, and then one for the library that it ends in, as the query
// call-tree does. The frames of a runtime differ from compiler to compiler, and would let no path match.
func (p *profile) ownSteps(path callPath) []codeID {
	var steps []codeID
	entry := len(path.functions) - 1
	for i, id := range path.functions {
		if p.codes[id].kind == "program" {
			steps = append(steps, id)
			entry = i + 1
		}
	}
	if entry < len(path.functions) {
		id := path.functions[entry]
		steps = append(steps, p.codes[id].shown(id, len(steps) > 0))
	}
	return steps
}

// amount returns a share of a profile in what is compared: the cost, or else percent.
func (c *flameChange) amount(p *profile, s share) float64 {
	if c.byCost {
		return p.cost * s.fraction()
	}
	return 100 * s.fraction()
}

// direction is 1 if a frame has grown, -1 if it has shrunk, and 0 if it is within noise. Noise is what diff takes it
// to be for single runs: 2% of the smaller amount, 0.1% of the run, or two standard errors of counting samples.
func (c *flameChange) direction(n *node) int64 {
	old := c.amount(c.old, n.oldShare)
	next := c.amount(c.next, n.share)
	variance := c.oneSample(c.old)*old + c.oneSample(c.next)*next
	noise := max(0.02*min(old, next), c.amount(c.old, wholeRun)/1000, 2*math.Sqrt(variance))
	if c.byPath && n.code != rootCode {
		// So much may have moved between a path and the part without callers.
		noise += math.Abs(c.amount(c.next, c.old.unknownCallers-c.next.unknownCallers))
	}
	// Code that one side lacks may be in what that side does not list.
	if n.oldShare == 0 {
		noise += c.amount(c.old, max(wholeRun-c.old.listed, 0))
	} else if n.share == 0 {
		noise += c.amount(c.next, max(wholeRun-c.next.listed, 0))
	}
	if math.Abs(next-old) <= noise || n.code == notListedCode || n.code == unknownCallersCode {
		return 0
	}
	return int64(cmp.Compare(next, old))
}

// oneSample returns the amount of one sample, or 0 if that is unknown.
func (c *flameChange) oneSample(p *profile) float64 {
	if p.cost == 0 {
		return 0
	}
	return c.amount(p, wholeRun) * p.sample / p.cost
}

// lost returns the frames beyond noise that only the old run had, the largest first.
func (c *flameChange) lost(root *node) []lostFrame {
	var lost []lostFrame
	root.each(func(caller *node) {
		for _, n := range caller.lost {
			if n.code <= mergedCode || c.direction(n) == 0 {
				continue
			}
			texts := c.codes[n.code].texts()
			frame := lostFrame{Name: newName(texts[0], texts[1]), Amount: n.oldShare.percent(), share: n.oldShare}
			if c.byCost {
				cost := roundedCost(c.amount(c.old, n.oldShare))
				frame.Amount = fmt.Sprintf("%s\u00a0%s (%s)", cost, render.Visible(c.old.unit), frame.Amount)
			}
			if caller != root {
				frame.Caller = c.codes[caller.code].texts()[0]
			}
			lost = append(lost, frame)
		}
	})
	slices.SortStableFunc(lost, func(a, b lostFrame) int { return cmp.Compare(b.share, a.share) })
	return lost
}

// roundedCost keeps three digits, and all before the point.
func roundedCost(cost float64) string {
	if cost >= 100 {
		return fmt.Sprintf("%.0f", cost)
	}
	return fmt.Sprintf("%.3g", cost)
}

func (c *flameChange) notes() []string {
	shape := "Functions are compared without their callers, since the call paths are missing or cut short."
	if c.byPath {
		shape = "Under each function is what it calls, and a library is one frame."
	}
	basis := "Shares are compared, since the runs have no totals of the same kind; " +
		"a share also grows when other code gets faster."
	switch {
	case !c.byCost:
	case c.perWorker:
		basis = "Seconds are means over the workers, so code that few of them run changes less here than on the clock."
	case c.next.unit == "s":
		basis = "Seconds over all threads are compared, so more threads that wait also count as more."
	default:
		basis = "The " + render.Visible(c.next.unit) + " are compared."
	}
	return []string{shape, c.next.widthNote(), basis, "Each side is one run, so noise is judged without repeats."}
}

var changeLegend = []part{
	{Kind: "more", Meaning: "▲ More than in the old run"},
	{Kind: "less", Meaning: "▼ Less"},
	{Kind: "same", Meaning: "Within noise"},
}
