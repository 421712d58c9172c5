package matrix

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// maxNameWidth is the most room that a side's name gets in a sentence or over a column.
const maxNameWidth = 36

// sideNames has a name for each side, and no two are alike.
type sideNames struct {
	full  []string
	short []string
	// prefix and suffix are what all full names share, and the short ones lack.
	prefix, suffix string
}

func fullNames(m *engine.Matrix) sideNames {
	var names []string
	for _, side := range m.Sides {
		names = append(names, render.Visible(side.Name))
	}
	return sideNames{full: names, short: names}
}

// shortNames leaves out the words with which all names start or end, and fits the rest into so much room.
func shortNames(m *engine.Matrix, room int) sideNames {
	names := fullNames(m)
	rests := make([][]string, len(names.full))
	for i, name := range names.full {
		rests[i] = splitWords(name)
	}
	// A separator goes with its word, so each step takes two parts and must leave a third.
	for share(rests, func(parts []string) []string { return parts[:2] }) {
		names.prefix += strings.Join(rests[0][:2], "")
		for i := range rests {
			rests[i] = rests[i][2:]
		}
	}
	lastTwo := func(parts []string) []string { return parts[len(parts)-2:] }
	for share(rests, lastTwo) {
		names.suffix = strings.Join(lastTwo(rests[0]), "") + names.suffix
		for i := range rests {
			rests[i] = rests[i][:len(rests[i])-2]
		}
	}
	names.short = make([]string, len(rests))
	for i, parts := range rests {
		names.short[i] = strings.Join(parts, "")
	}
	names.short = render.ShortenApart(names.short, room)
	return names
}

// share reports whether all names have the same two parts at one end, and something besides.
func share(names [][]string, end func([]string) []string) bool {
	for _, parts := range names {
		if len(parts) < 3 || !slices.Equal(end(parts), end(names[0])) {
			return false
		}
		if strings.Join(parts, "") == strings.Join(end(parts), "") {
			return false
		}
	}
	return len(names) > 1
}

// splitWords returns words and separators in turn, with a word, which may be empty, at each end.
// What stands between two digits separates nothing, so that a version or a date stays whole.
func splitWords(name string) []string {
	runes := []rune(name)
	var parts []string
	start := 0
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		if !strings.ContainsRune("-_./:@= ", r) || inNumber && (r == '.' || r == '-') {
			continue
		}
		parts = append(parts, string(runes[start:i]), string(r))
		start = i + 1
	}
	return append(parts, string(runes[start:]))
}

// inSentence returns a side's name for a sentence, where a bare "2" would read as a number.
func (n sideNames) inSentence(side int) string {
	isLong := func(name string) bool { return width(name) > maxNameWidth }
	if slices.ContainsFunc(n.full, isLong) {
		return n.short[side]
	}
	return n.full[side]
}

// list names sides. With a limit other than 0, it names only so many and counts the others.
func (n sideNames) list(sides []int, limit int) string {
	var names []string
	for _, side := range sides {
		names = append(names, n.short[side])
	}
	if limit > 0 && len(names) > limit+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

// key says what the short names leave out. If whole is set, it spells out each name that is cut.
func (n sideNames) key(whole bool) []string {
	var sentences []string
	if n.prefix != "" || n.suffix != "" {
		prefix := render.Shorten(n.prefix, maxNameWidth)
		suffix := render.Shorten(n.suffix, maxNameWidth)
		sentences = append(sentences, fmt.Sprintf("The sides' full names are %sNAME%s.", prefix, suffix))
	}
	for i, short := range n.short {
		if whole && n.prefix+short+n.suffix != n.full[i] {
			sentences = append(sentences, short+" is "+n.full[i]+".")
		}
	}
	return sentences
}
