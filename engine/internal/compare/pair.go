package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/internal/secret"
)

// configPair is two configurations to compare. One is nil if the other has no partner.
type configPair struct{ old, next *config }

func (p configPair) isWhole() bool { return p.old != nil && p.next != nil }

// name names the pair by its reports or, where those do not tell its sides or several pairs apart, by its runs.
func (p configPair) name(several bool) string {
	byRun := several || p.isWhole() && p.old.report == p.next.report
	nameOf := func(c *config) string {
		if byRun {
			return c.label()
		}
		return c.report
	}
	if !p.isWhole() {
		return nameOf(cmp.Or(p.old, p.next))
	}
	return oldToNew(nameOf(p.old), nameOf(p.next))
}

// oldToNew returns "old -> new", or the one text if they are equal.
func oldToNew(old, next string) string {
	if old == next {
		return old
	}
	return old + " -> " + next
}

// partners has both directions of each pair that is found so far.
type partners map[*config]*config

func (p partners) join(old, next *config) {
	p[old] = next
	p[next] = old
}

// pairConfigs pairs the configurations of two reports by how they were run, the closest first.
// Partners have as many workers, unless there is only one on each side.
func pairConfigs(old, next []*config) ([]configPair, error) {
	if len(old) == 1 && len(next) == 1 {
		return []configPair{{old[0], next[0]}}, nil
	}
	found := partners{}
	found.joinEqual(old, next, func(c *config) string {
		return fmt.Sprintf("%q %q %q %q", c.setupKey, c.facts, c.env, c.name)
	})
	found.joinEqual(old, next, func(c *config) string { return fmt.Sprintf("%s %q", c.layoutAndSetup(), c.env) })
	found.joinEqual(old, next, (*config).layoutAndSetup)
	found.joinClosest(old, next)
	if len(found) == 0 {
		return nil, fmt.Errorf(
			"no run of %s has as many workers as one of %s; choose two with REPORT:RUN, such as %s:%s",
			old[0].report, next[0].report, old[0].report, secret.Label(old[0].runs[0]))
	}
	var pairs []configPair
	for _, c := range old {
		pairs = append(pairs, configPair{c, found[c]})
	}
	for _, c := range next {
		if found[c] == nil {
			pairs = append(pairs, configPair{nil, c})
		}
	}
	return pairs, nil
}

// layoutAndSetup is equal for configurations with the same set-up on as many workers and processes.
func (c *config) layoutAndSetup() string {
	return c.setupKey + " " + c.facts["workers"] + " " + c.facts["processes"]
}

// joinEqual pairs the configurations without a partner that have the same key, in their order.
func (p partners) joinEqual(old, next []*config, keyOf func(*config) string) {
	waiting := map[string][]*config{}
	for _, c := range next {
		if p[c] == nil {
			key := keyOf(c)
			waiting[key] = append(waiting[key], c)
		}
	}
	for _, c := range old {
		if p[c] != nil {
			continue
		}
		key := keyOf(c)
		if len(waiting[key]) > 0 {
			p.join(c, waiting[key][0])
			waiting[key] = waiting[key][1:]
		}
	}
}

// joinClosest pairs what is left, as after a move to another processor or a new name for the executable.
// Of those with as many workers, the ones that differ least come first.
func (p partners) joinClosest(old, next []*config) {
	type candidate struct {
		configPair
		distance [4]int
	}
	var candidates []candidate
	for _, a := range old {
		for _, b := range next {
			if p[a] == nil && p[b] == nil && a.facts["workers"] == b.facts["workers"] {
				candidates = append(candidates, candidate{configPair{a, b}, distance(a, b)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return slices.Compare(a.distance[:], b.distance[:]) })
	for _, c := range candidates {
		if p[c.old] == nil && p[c.next] == nil {
			p.join(c.old, c.next)
		}
	}
}

// distance counts what differs, the weightiest first: the processes, the facts, the environment and the name.
// The host is left out, since a scheduler hands out whichever is free.
func distance(a, b *config) (counts [4]int) {
	if a.facts["processes"] != b.facts["processes"] {
		counts[0]++
	}
	for _, name := range factNames {
		if name != "host" && a.facts[name] != b.facts[name] {
			counts[1]++
		}
	}
	for _, name := range variableNames(a, b) {
		if a.env[name] != b.env[name] {
			counts[2]++
		}
	}
	if a.name != b.name {
		counts[3]++
	}
	return counts
}
