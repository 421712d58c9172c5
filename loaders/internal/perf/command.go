package perf

import (
	"slices"
	"strings"
)

// These are options of `perf record`. With a target it samples something other than the
// command, which then only sets the duration.
const (
	shortTargets    = "aCGptu"
	shortWithValues = "CDFGcejkmoprtu"
	// shortWithOptionalValues take theirs only within the same word.
	shortWithOptionalValues = "ISz"
)

var (
	longTargets    = strings.Fields("all-cpus cpu cgroup pid tid uid")
	longWithValues = strings.Fields(`affinity branch-filter call-graph cgroup clang-opt clang-path clockid control
		count cpu delay event filter freq max-size mmap-flush mmap-pages num-thread-synthesize off-cpu-thresh output
		pfm-events pid proc-map-timeout realtime setup-filter switch-max-files
		switch-output-event synth tid uid vmlinux`)
)

// recordedCommand returns the words that follow the options of `perf record`, if they are what was sampled.
func recordedCommand(cmdline string) []string {
	words := strings.Fields(cmdline)
	start := slices.Index(words, "record")
	if start < 0 {
		return nil
	}
	for i := start + 1; i < len(words); i++ {
		if words[i] == "--" {
			return words[i+1:]
		}
		if !strings.HasPrefix(words[i], "-") {
			return words[i:]
		}
		isTarget, valueFollows := parseOption(words[i])
		if isTarget {
			return nil
		}
		if valueFollows {
			i++
		}
	}
	return nil
}

// parseOption reads a long option, or a cluster of short ones such as -gF99.
func parseOption(word string) (isTarget, valueFollows bool) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, _, hasValue := strings.Cut(long, "=")
		return slices.Contains(longTargets, name), !hasValue && slices.Contains(longWithValues, name)
	}
	for i, letter := range word {
		switch {
		case strings.ContainsRune(shortTargets, letter):
			return true, false
		case strings.ContainsRune(shortWithValues, letter):
			return false, i == len(word)-1
		case strings.ContainsRune(shortWithOptionalValues, letter):
			return false, false
		}
	}
	return false, false
}
