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

// setupDifferences lists what differs in how two configurations were run, and what may differ behind a mask.
func setupDifferences(old, next *config) (lines []string) {
	compare := func(name, a, b, ifEmpty string) {
		switch {
		case (secret.In(a) || secret.In(b)) && secret.MayEqual(a, b):
			lines = append(lines, name+maskedEnding)
		case a != b:
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", name, cmp.Or(a, ifEmpty), cmp.Or(b, ifEmpty)))
		}
	}
	for _, name := range factNames {
		compare(name, old.facts[name], next.facts[name], "(not given)")
	}
	for _, name := range variableNames(old, next) {
		compare("env "+name, old.env[name], next.env[name], "(not given)")
	}
	oldCompiler, oldFlags := splitFlags(old.flags)
	newCompiler, newFlags := splitFlags(next.flags)
	compare("compiler", oldCompiler, newCompiler, "(unknown)")
	if len(oldFlags) > 0 && len(newFlags) > 0 {
		compare("flags", onlyIn(oldFlags, newFlags), onlyIn(newFlags, oldFlags), "(none)")
	}
	if secret.In(old.flags) || secret.In(next.flags) {
		lines = appendOnce(lines, "flags"+maskedEnding)
	}
	return lines
}

// variableNames returns the sorted names of the environment variables that either configuration has.
func variableNames(a, b *config) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a.env)), maps.Keys(b.env))
	slices.Sort(names)
	return slices.Compact(names)
}

// splitFlags parts a compiler's banner from its flags, less those that name files.
func splitFlags(options string) (compiler string, flags []string) {
	banner, rest, _ := strings.Cut(options, " -")
	compiler, _, _ = strings.Cut(banner, " /")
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
