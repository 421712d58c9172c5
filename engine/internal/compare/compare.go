// Package compare tells what changed between two reports.
//
// It measures nothing itself: the times come from the SQL in queries/diff. Its work has four steps.
//
//  1. The runs of each report are gathered into configurations, whose runs are repeats (config.go).
//  2. Configurations that were run alike are paired (pair.go), and what still differs is listed (setup.go).
//     A pair is compared by a figure that means the same on both sides (basis.go).
//  3. Within a pair, each category, module, function, loop and region is matched with the same code on the other
//     side (match.go, lines.go). Between builds, ids, addresses, the executable's name, library versions, clone
//     suffixes and line numbers all move. Package symbol says which names mean the same code.
//  4. Each match is judged against the noise (judge.go), and the runs against a limit (gate.go).
package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/stats"
	"github.com/perfql/perfql/schema"
)

// Comparison is what changed between two reports. The type of that name in package engine documents it.
type Comparison struct {
	Old, New string
	Setup    []string
	Notes    []string
	Changes  []Change
	// Pairs counts the pairs of configurations, those with only one side too.
	Pairs int

	test stats.RankTest
}

// runKind is the kind of a change in the wall time.
const runKind = "run"

// codeKind is a kind of row in queries/diff/items.sql.
type codeKind struct {
	name  string
	match func(old, next side) []match
	// sampled is false if the times are measured by a clock, so that counting samples adds no error.
	sampled bool
}

// codeKinds are in the order in which their changes are listed.
var codeKinds = []codeKind{
	{"category", matchCategories, true},
	{"module", matchModules, true},
	{"function", matchFunctions, true},
	{"loop", matchLoops, true},
	{"region", matchRegions, false},
}

// Reports compares two reports that are in the database.
func Reports(ctx context.Context, db *script.Session, old, next Operand) (*Comparison, error) {
	oldConfigs, err := readConfigs(ctx, db, old)
	if err != nil {
		return nil, err
	}
	newConfigs, err := readConfigs(ctx, db, next)
	if err != nil {
		return nil, err
	}
	pairs, err := pairConfigs(oldConfigs, newConfigs)
	if err != nil {
		return nil, err
	}
	items, err := readProfile(ctx, db, old.Report, next.Report)
	if err != nil {
		return nil, err
	}

	c := &Comparison{Old: old.Report, New: next.Report, Pairs: len(pairs)}
	for _, pair := range pairs {
		c.compareSetup(pair)
	}
	// Most comparisons are of times, and need not wait for the costs.
	costsOnce := sync.OnceValues(func() (costs, error) { return readCosts(ctx, db, old.Report, next.Report) })
	for _, pair := range pairs {
		run := c.compareRuns(pair)
		c.Changes = append(c.Changes, run)
		if !pair.isWhole() {
			continue
		}
		b, reason := pair.basis()
		for _, kind := range codeKinds {
			if b == byClock || !kind.sampled {
				c.compareCode(kind, items.sides(kind, pair), run.Runs)
				continue
			}
			all, err := costsOnce()
			if err != nil {
				return nil, err
			}
			c.note(reason)
			c.compareCode(kind, all.sides(kind, pair, b), run.Runs)
		}
	}
	slices.SortStableFunc(c.Changes, byKindAndSize)
	return c, ctx.Err()
}

func (c *Comparison) note(text string) { c.Notes = appendOnce(c.Notes, text) }

func appendOnce(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}

func (c *Comparison) compareSetup(pair configPair) {
	for _, one := range []*config{pair.old, pair.next} {
		if one != nil && one.wallEstimated {
			c.note("a wall time is an estimate from a table's rows")
		}
	}
	if !pair.isWhole() {
		return
	}
	for _, line := range setupDifferences(pair.old, pair.next) {
		c.Setup = appendOnce(c.Setup, line)
	}
}

// compareRuns compares the wall times or, where a side has none, the total costs if those are alike.
func (c *Comparison) compareRuns(pair configPair) Change {
	name := pair.name(c.Pairs > 1)
	totals := match{name: name}
	unit := schema.Seconds
	if pair.old != nil {
		totals.old = pair.old.walls
	}
	if pair.next != nil {
		totals.next = pair.next.walls
	}
	isUnknown := pair.isWhole() && (totals.old == nil || totals.next == nil)
	if isUnknown {
		if b, _ := pair.basis(); b == byCost {
			c.note("the run is compared by its total over all threads, since a side has no wall time")
			totals = match{name: name + " (total)", old: pair.old.costs, next: pair.next.costs}
			unit = pair.unit(b)
			isUnknown = false
		}
	}
	change := judge(runKind, totals, noise{}, &c.test).in(unit)
	change.Runs = name
	if isUnknown {
		change.Status = unknown
	}
	return change
}

// sides is the code of one kind in a pair, measured in the same way.
type sides struct {
	old, next side
	unit      string
	expected  noise
	// hidesSerial is true for times by the share of the samples.
	hidesSerial bool
}

func (p profile) sides(kind codeKind, pair configPair) sides {
	bySlowest := p.hasSlowest(pair.old, kind.name) && p.hasSlowest(pair.next, kind.name)
	s := sides{
		old:         p.side(pair.old, kind.name, bySlowest),
		next:        p.side(pair.next, kind.name, bySlowest),
		unit:        schema.Seconds,
		expected:    noise{wall: median(pair.old.walls).Float64},
		hidesSerial: !bySlowest,
	}
	if kind.sampled {
		s.expected.oldPeriod = pair.old.samplePeriod
		s.expected.newPeriod = pair.next.samplePeriod
	}
	return s
}

func (all costs) sides(kind codeKind, pair configPair, b basis) sides {
	return sides{
		old:      all.side(pair.old, kind.name, b),
		next:     all.side(pair.next, kind.name, b),
		unit:     pair.unit(b),
		expected: noise{wall: pair.old.total(b), oldPeriod: pair.old.sampleSize(b), newPeriod: pair.next.sampleSize(b)},
	}
}

// compareCode adds the changes of one kind. runs names the pair.
func (c *Comparison) compareCode(kind codeKind, s sides, runs string) {
	switch {
	case len(s.old.items) == 0 && len(s.next.items) > 0:
		c.note(fmt.Sprintf("only the new report has %s rows, so they count as added", kind.name))
	case len(s.old.items) > 0 && len(s.next.items) == 0:
		c.note(fmt.Sprintf("only the old report has %s rows, so they count as removed", kind.name))
	case s.hidesSerial:
		c.note(kind.name + " rows compare time_s, which hides serial code: a side lacks the slowest thread's time")
	}
	for _, m := range kind.match(s.old, s.next) {
		change := judge(kind.name, m, s.expected, &c.test).in(s.unit)
		change.Runs = runs
		c.Changes = append(c.Changes, change)
	}
}

// byKindAndSize puts the runs first and leaves them in their order.
func byKindAndSize(a, b Change) int {
	if a.Kind != b.Kind {
		return cmp.Compare(kindPosition(a.Kind), kindPosition(b.Kind))
	}
	if a.Kind == runKind {
		return 0
	}
	return cmp.Or(cmp.Compare(math.Abs(b.Delta()), math.Abs(a.Delta())), cmp.Compare(a.Name, b.Name))
}

// kindPosition is -1 for runKind.
func kindPosition(name string) int {
	return slices.IndexFunc(codeKinds, func(kind codeKind) bool { return kind.name == name })
}
