// Package compare tells what changed between two reports, and how any number of builds differ.
//
// It measures nothing itself: the times come from the SQL in queries/diff. Its work has four steps.
//
//  1. The runs of each report are gathered into configurations, whose runs are repeats (config.go).
//  2. A diff pairs the configurations that were run alike (pair.go), and a matrix takes them all (matrix.go).
//     What differs in their set-up is listed (setup.go), and they are measured by a figure that means the same on
//     every side (basis.go, measure.go).
//  3. Each category, module, function, loop and region is matched with the same code on the other sides (match.go).
//     Between builds, ids, addresses, the executable's name, library versions, clone suffixes and line numbers all
//     move. Functions go by their code_key (functions.go), and loops by their lines (places.go, lines.go, moved.go).
//     A function that a build has inlined counts together with its caller (inlining.go).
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
	"github.com/perfql/perfql/schema"
)

// Comparison is what changed between two reports. The type of that name in package engine documents it.
type Comparison struct {
	Old, New string
	Setup    []string
	Notes    []string
	Changes  []Change
	Compared []Pair
	// Pairs counts the pairs of configurations, those with only one side too.
	Pairs    int
	Evidence Evidence

	test stats.RankTest
}

// Pair is two configurations that were compared.
type Pair struct {
	Runs           string
	OldRun, NewRun string
	Setup          []string
	Joined         []Joined
}

// Reports compares two reports that are in the database.
func Reports(ctx context.Context, db *script.Session, old, next Operand) (*Comparison, error) {
	operands := []Operand{old, next}
	configs, err := readConfigs(ctx, db, operands)
	if err != nil {
		return nil, err
	}
	pairs, err := pairConfigs(configs[0], configs[1])
	if err != nil {
		return nil, err
	}
	c := &Comparison{Old: old.Report, New: next.Report, Pairs: len(pairs)}
	c.Notes = notesOnWalls(slices.Concat(configs...))
	code := newSource(db, operands)
	for _, pair := range pairs {
		if err := c.comparePair(ctx, code, pair); err != nil {
			return nil, err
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

func notesOnWalls(configs []*config) []string {
	if slices.ContainsFunc(configs, func(c *config) bool { return c.wallEstimated }) {
		return []string{"a wall time is an estimate from a table's rows"}
	}
	return nil
}

func (c *Comparison) comparePair(ctx context.Context, code *source, pair configPair) error {
	name := pair.name(c.Pairs > 1)
	if !pair.isWhole() {
		c.addUnpaired(pair, name)
		return nil
	}
	setup := setupDifferences(pair.old, pair.next)
	for _, line := range setup {
		c.Setup = appendOnce(c.Setup, line)
	}
	configs := []*config{pair.old, pair.next}
	c.addChanges(wholeRuns(configs, name), name)
	if run := &c.Changes[len(c.Changes)-1]; run.isOneSided() {
		run.Status = unknown
	}
	tables, err := code.measure(ctx, configs)
	if err != nil {
		return err
	}
	for _, t := range tables {
		c.addChanges(t, name)
	}
	c.Compared = append(c.Compared, Pair{
		Runs: name, OldRun: pair.old.medianRun, NewRun: pair.next.medianRun, Setup: setup, Joined: joinedIn(tables),
	})
	return c.examine(ctx, code, pair, tables, name)
}

// addUnpaired adds the run of a configuration that only one report has.
func (c *Comparison) addUnpaired(pair configPair, name string) {
	run := Change{Kind: runKind, Name: name, Label: name, Runs: name, Unit: schema.Seconds}
	if pair.old != nil {
		run.Status = removed
		run.Old = median(pair.old.walls)
	} else {
		run.Status = added
		run.New = median(pair.next.walls)
	}
	c.Changes = append(c.Changes, run)
}

// addChanges judges the matches of a table with two sides. runs names the pair.
func (c *Comparison) addChanges(t *table, runs string) {
	lacking := t.lacking()
	if t.note != "" && len(t.matches) > 0 && len(lacking) == 0 {
		c.note(t.note)
	}
	if slices.Contains(lacking, 0) {
		c.note(fmt.Sprintf("only the new report has %s rows, so they count as added", t.kind))
	}
	if slices.Contains(lacking, 1) {
		c.note(fmt.Sprintf("only the old report has %s rows, so they count as removed", t.kind))
	}
	expected := noise{old: t.scales[0], next: t.scales[1]}
	for _, m := range t.matches {
		change := judge(t.kind, m.times[0], m.times[1], expected, &c.test).in(t.unit)
		change.Name = m.name
		change.Label = cmp.Or(m.labelOfChange, m.label)
		change.Within = m.within
		change.Role = m.role
		change.Inlined = m.inlined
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
func kindPosition(kind string) int { return slices.Index(codeKinds, kind) }
