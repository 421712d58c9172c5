package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/perfql/perfql/internal/symbol"
)

// grownCode returns the functions that take more on the new side. An added one has grown from nothing,
// and meets the same tests for noise as any other.
//
// A module that is mostly without symbols on a side stands in for its functions, since those would seem to be
// added whenever an address moves or the symbols come back.
func (c *Comparison) grownCode(functions, modules *table, old, next program) []Change {
	expected := noise{old: functions.scales[0], next: functions.scales[1]}
	var grown []Change
	add := func(kind, label, role string, times [][]float64) {
		before := times[0]
		if before == nil {
			before = make([]float64, functions.sides[0].repeats)
		}
		if median(times[1]).Float64 <= median(before).Float64 {
			return
		}
		change := judge(kind, before, times[1], expected, &c.test)
		change.Label = label
		change.Role = role
		change.Old.Valid = times[0] != nil
		grown = append(grown, change)
	}

	stripped := slices.Concat(old.stripped, next.stripped)
	slices.Sort(stripped)
	stripped = slices.Compact(stripped)
	moduleKey := remember(symbol.ModuleKey)
	isHidden := func(function *row) bool {
		return slices.ContainsFunc(function.groups, func(g *group) bool { return slices.Contains(stripped, moduleKey(g.module)) })
	}
	for _, m := range functions.matches {
		if !slices.ContainsFunc(m.functions, isHidden) {
			add(functionKind, m.label, m.role, m.times)
		}
	}
	for _, key := range stripped {
		name, times := timesOfModule(key, modules)
		add(moduleKind, name+" as a whole", "", times)
	}
	return grown
}

// timesOfModule returns the latest name of the module with a key, and its times as a match has them.
func timesOfModule(key string, modules *table) (name string, times [][]float64) {
	times = make([][]float64, len(modules.sides))
	for position, s := range modules.sides {
		for _, g := range gather(position, s, func(it *item) string { return symbol.ModuleKey(it.module) }) {
			if symbol.ModuleKey(g.module) == key {
				name = moduleName(g)
				times[position] = g.times
			}
		}
	}
	return name, times
}

// judgeCode returns a finding on each function above the limit, or else one that says that there is none.
func judgeCode(evidence pairEvidence, runs string, severalPairs bool, limit float64) ([]finding, error) {
	if evidence.unit == percentUnit {
		return nil, fmt.Errorf("the gate cannot limit the code of %s: the runs do not measure the same in a known "+
			"unit, and a function's share also grows when other code shrinks", runs)
	}
	if !(evidence.total > 0) {
		return nil, fmt.Errorf("the gate cannot limit the code of %s: the old run has no total in %s", runs, evidence.unit)
	}
	var findings []finding
	var most float64
	for _, function := range evidence.grown {
		share := 100 * function.Delta() / evidence.total
		most = max(most, share)
		if share <= limit+roundingError {
			continue
		}
		f := judgeFunction(function, evidence.unit, share, limit)
		if severalPairs {
			f.sentence = runs + ": " + f.sentence
		}
		findings = append(findings, f)
	}
	if len(findings) > 0 {
		return findings, nil
	}
	sentence := fmt.Sprintf("no function of %s grew by more than the limit of %g%% of the run", runs, limit)
	return []finding{{excess: most - limit, sentence: sentence}}, nil
}

// judgeFunction fails a function that is above the limit, unless that may be noise.
func judgeFunction(function Change, unit string, share, limit float64) finding {
	how := "grew by"
	if !function.Old.Valid {
		how = "is added and takes"
	}
	f := finding{fails: true, excess: share - limit, isWaiting: function.IsWaiting()}
	if f.isWaiting {
		function.Label += " (waiting)"
	}
	f.sentence = fmt.Sprintf("%s %s %s %s, which is %.1f%% of the run, above the limit of %g%%",
		function.Label, how, spellAmount(function.Delta()), unit, share, limit)
	if !function.P.Valid && (function.Status == withinNoise || function.Status == same) {
		f.fails = false
		f.sentence += ", but within noise"
	}
	return f.withSignificance(function.P)
}

// spellAmount gives a positive amount at least three digits, and no exponent.
func spellAmount(amount float64) string {
	decimals := max(0, 2-int(math.Floor(math.Log10(amount))))
	return fmt.Sprintf("%.*f", decimals, amount)
}
