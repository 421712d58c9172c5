package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/secret"
)

// maskedEnding ends a line of the set-up that is about a masked value.
const maskedEnding = ": masked in whole or in part, so it may or may not differ"

// SplitSetup parts the lines of a set-up into what is known to differ, and what is masked.
func SplitSetup(lines []string) (changed, masked []string) {
	for _, line := range lines {
		if strings.HasSuffix(line, maskedEnding) {
			masked = append(masked, line)
		} else {
			changed = append(changed, line)
		}
	}
	return changed, masked
}

// Fact is a part of the set-up. The type of that name in package engine documents it.
type Fact struct {
	Name   string
	Values []string
}

// setupDifferences lists what differs in how two configurations were run, and what may differ behind a mask.
func setupDifferences(old, next *config) (lines []string) {
	facts, masked := setupFacts([]*config{old, next})
	for _, fact := range facts {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", fact.Name, fact.Values[0], fact.Values[1]))
	}
	return append(lines, masked...)
}

// setupFacts returns what differs in how some configurations were run, and a line on each thing that a mask hides.
func setupFacts(configs []*config) (facts []Fact, masked []string) {
	compare := func(name, ifEmpty string, valueOf func(*config) string) {
		var values []string
		for _, c := range configs {
			values = append(values, valueOf(c))
		}
		differsFromFirst := func(value string) bool { return value != values[0] }
		surelyDiffers := func(value string) bool { return !secret.MayEqual(value, values[0]) }
		if slices.ContainsFunc(values, secret.In) && !slices.ContainsFunc(values, surelyDiffers) {
			masked = append(masked, name+maskedEnding)
			return
		}
		if !slices.ContainsFunc(values, differsFromFirst) {
			return
		}
		for i, value := range values {
			values[i] = cmp.Or(value, ifEmpty)
		}
		facts = append(facts, Fact{name, values})
	}
	for _, name := range factNames {
		compare(name, "(not given)", func(c *config) string { return c.facts[name] })
	}
	for _, name := range variableNames(configs...) {
		compare("env "+name, "(not given)", func(c *config) string { return c.env[name] })
	}
	compare("compiler", "(unknown)", func(c *config) string {
		compiler, _ := splitFlags(c.flags)
		return compiler
	})
	if ownFlags := flagsThatDiffer(configs); ownFlags != nil {
		compare("flags", "(unknown)", func(c *config) string { return ownFlags[c] })
	}
	if slices.ContainsFunc(configs, func(c *config) bool { return secret.In(c.flags) }) {
		masked = appendOnce(masked, "flags"+maskedEnding)
	}
	return facts, masked
}

// flagsThatDiffer returns, for each configuration whose flags are known, those that another one lacks.
// It returns nil if there are none.
func flagsThatDiffer(configs []*config) map[*config]string {
	known := map[*config][]string{}
	var common []string
	for _, c := range configs {
		_, flags := splitFlags(c.flags)
		if len(flags) == 0 {
			continue
		}
		if len(known) == 0 {
			common = slices.Clone(flags)
		}
		known[c] = flags
		common = slices.DeleteFunc(common, func(flag string) bool { return !slices.Contains(flags, flag) })
	}
	own := map[*config]string{}
	anyDiffers := false
	for c, flags := range known {
		slices.Sort(flags) // The same flags in another order are no difference.
		own[c] = cmp.Or(onlyIn(flags, common), "(none)")
		anyDiffers = anyDiffers || len(flags) > len(common)
	}
	if !anyDiffers {
		return nil
	}
	return own
}

// variableNames returns the sorted names of the environment variables that any of the configurations has.
func variableNames(configs ...*config) (names []string) {
	for _, c := range configs {
		names = slices.AppendSeq(names, maps.Keys(c.env))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// splitFlags parts a compiler's banner from its flags, less those that name files.
func splitFlags(options string) (compiler string, flags []string) {
	// flang quotes its command line, and Intel's compilers have no banner.
	banner, rest, _ := strings.Cut(" "+strings.ReplaceAll(options, "'", ""), " -")
	compiler, _, _ = strings.Cut(banner, " /")
	compiler = strings.TrimSpace(compiler)
	for word := range strings.FieldsSeq("-" + rest) {
		isFlag := len(word) > 2 && word[0] == '-'
		namesFile := strings.Contains(word, "/") || strings.HasPrefix(word, "-I")
		if isFlag && !namesFile {
			flags = appendOnce(flags, word)
		}
	}
	return compiler, flags
}

// onlyIn returns the flags that others lack. GCC spells -march=native out as a
// hundred features, so in a long list those are only counted.
func onlyIn(flags, others []string) string {
	const longList = 40
	var shown []string
	features := 0
	for _, flag := range flags {
		switch {
		case slices.Contains(others, flag):
		case len(flags) > longList && isTargetFeature(flag):
			features++
		default:
			shown = append(shown, flag)
		}
	}
	if features > 0 {
		shown = append(shown, fmt.Sprintf("and %d target features", features))
	}
	return strings.Join(shown, " ")
}

func isTargetFeature(flag string) bool {
	return strings.HasPrefix(flag, "-m") && !strings.Contains(flag, "=") || strings.HasPrefix(flag, "--param")
}
