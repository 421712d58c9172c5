package vocab

import (
	"strings"
	"unicode/utf8"
)

// A mark is the sign before a name in a tree.
type mark uint8

const (
	noMark   mark = iota
	leaf          // ○name has no children.
	branch        // ►name+ has children, which a converted page lists and a pasted one hides.
	expanded      // ▼name– has children, which follow it.
)

// stripMark returns a name without the signs around it, and what they say.
func stripMark(text string) (string, mark) {
	if text == "" || text[0] < utf8.RuneSelf && text[0] != '?' {
		return text, noMark
	}
	sign, size := utf8.DecodeRuneInString(text)
	name := strings.TrimSpace(text[size:])
	switch sign {
	case '○', '◯':
		return name, leaf
	case '►', '▶':
		return strings.TrimSpace(strings.TrimSuffix(name, "+")), branch
	case '▼':
		name = strings.TrimSuffix(name, "–")
		return strings.TrimSpace(strings.TrimSuffix(name, "-")), expanded
	case '?': // The file's encoding could not hold the sign, so only the plus tells.
		name, hasPlus := strings.CutSuffix(name, "+")
		if hasPlus {
			return strings.TrimSpace(name), branch
		}
		return name, leaf
	}
	return text, noMark
}

func hasMark(text string) bool {
	_, m := stripMark(text)
	return m != noMark
}

// hasPrefixFold reports whether text starts with prefix in any case, and goes on after it.
func hasPrefixFold(text, prefix string) bool {
	return len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// cutLoopName splits a name such as "Loop 87 - ljForce.c:191-216 - exec [...]".
func cutLoopName(name string) (id, source string, ok bool) {
	const prefix = "loop "
	if !hasPrefixFold(name, prefix) || !isDigit(name[len(prefix)]) {
		return "", "", false
	}
	id, rest, _ := strings.Cut(name[len(prefix):], " ")
	moduleStart := strings.LastIndex(rest, " - ")
	if moduleStart > 0 {
		source = rest[len("-"):moduleStart]
	}
	return id, strings.TrimSpace(source), true
}
