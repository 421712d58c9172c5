// Package compare tells what changed between two reports.
//
// It measures nothing itself: the times come from the SQL in queries/diff. Its work has four steps.
//
//  1. The runs of each report are gathered into configurations, whose runs are repeats (config.go).
//  2. Configurations that were run alike are paired (pair.go), and what still differs is listed (setup.go).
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

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/stats"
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
	for _, pair := range pairs {
		run := c.compareWalls(pair)
		c.Changes = append(c.Changes, run)
		if !pair.isWhole() {
			continue
		}
		for _, kind := range codeKinds {
			c.compareCode(kind, pair, run, items)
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

func (c *Comparison) compareWalls(pair configPair) Change {
	walls := match{name: pair.name(c.Pairs > 1)}
	if pair.old != nil {
		walls.old = pair.old.walls
	}
	if pair.next != nil {
		walls.next = pair.next.walls
	}
	change := judge(runKind, walls, noise{}, &c.test)
	change.Runs = change.Name
	if pair.isWhole() && (walls.old == nil || walls.next == nil) {
		change.Status = unknown
	}
	return change
}

// compareCode adds the changes of one kind. run is the change in the pair's wall time.
func (c *Comparison) compareCode(kind codeKind, pair configPair, run Change, items profile) {
	// Both sides must be measured in the same way.
	bySlowest := items.hasSlowest(pair.old, kind.name) && items.hasSlowest(pair.next, kind.name)
	old := items.side(pair.old, kind.name, bySlowest)
	next := items.side(pair.next, kind.name, bySlowest)
	switch {
	case len(old.items) == 0 && len(next.items) > 0:
		c.note(fmt.Sprintf("only the new report has %s rows, so they count as added", kind.name))
	case len(old.items) > 0 && len(next.items) == 0:
		c.note(fmt.Sprintf("only the old report has %s rows, so they count as removed", kind.name))
	case !bySlowest:
		c.note(kind.name + " rows compare time_s, which hides serial code: a side lacks the slowest thread's time")
	}
	expected := noise{wall: run.Old.Float64}
	if kind.sampled {
		expected.oldPeriod = pair.old.samplePeriod
		expected.newPeriod = pair.next.samplePeriod
	}
	for _, m := range kind.match(old, next) {
		change := judge(kind.name, m, expected, &c.test)
		change.Runs = run.Runs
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
