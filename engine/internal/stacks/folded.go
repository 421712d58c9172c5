package stacks

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// writeFolded writes a line for each stack of names. Paths that differ only in their call sites share one.
func writeFolded(w io.Writer, paths []path, measured weights) error {
	sums := map[string]int64{}
	safe := map[*frame]string{}
	var names []string
	for i, p := range paths {
		if measured.values[i] == 0 {
			continue
		}
		names = names[:0]
		for _, f := range p.frames {
			name, isKnown := safe[f]
			if !isKnown {
				name = foldedName(f.function)
				safe[f] = name
			}
			names = append(names, name)
		}
		sums[strings.Join(names, ";")] += measured.values[i]
	}
	out := bufio.NewWriter(w)
	for _, stack := range slices.Sorted(maps.Keys(sums)) {
		if _, err := fmt.Fprintln(out, stack, sums[stack]); err != nil {
			return err
		}
	}
	return out.Flush()
}

// lastNumber is what flamegraph.pl would take for the first of two counts.
var lastNumber = regexp.MustCompile(` ([0-9.]+)$`)

// foldedName keeps a name from ending its frame or its line, and from passing for a count or a comment.
func foldedName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == ';':
			return ':'
		case unicode.IsControl(r) || unicode.IsSpace(r):
			return ' '
		}
		return r
	}, name)
	name = lastNumber.ReplaceAllString(strings.TrimSpace(name), "_$1")
	if strings.HasPrefix(name, "#") {
		return "_" + name
	}
	return cmp.Or(name, unknownName)
}
