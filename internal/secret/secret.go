// Package secret masks passwords, tokens and the like in the text that perfql
// stores and shows.
//
// No list of names can foresee every secret, so a variable keeps its value only
// if that is known to be harmless. Other text is mostly arguments, paths and
// flags that a reader needs, and loses only what looks like a credential.
//
// Every function takes time in proportion to its text, and changes nothing in
// what it has already masked.
package secret

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
)

// Mask stands where a value was.
const Mask = "<masked>"

// Variable returns what may be kept of an environment variable's value.
func Variable(name, value string) string {
	if !keepsValue(name, value) {
		return Mask
	}
	return Text(value)
}

// Command masks a command line: what Text masks, and the variables that it sets
// with a bare NAME=value.
func Command(text string) string { return settle(text, true) }

// Text masks free text: credentials in URLs, the values of secret-like options
// and headers, well-known kinds of token, and the variables that are set with a
// launcher's option or env. Text that holds a command is masked as one.
func Text(text string) string { return settle(text, holdsCommand(text)) }

// Field masks a value that is stored under a name, such as a tag.
func Field(name, value string) string {
	if secrecyOf(name).covers(value) {
		return Mask
	}
	return Text(value)
}

// Cell masks a cell of a table under its header. A number there is a measurement.
func Cell(header, value string) string {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		return value
	}
	return Field(header, value)
}

// In reports whether a part of text is masked.
func In(text string) bool { return strings.Contains(text, Mask) }

// MayEqual reports whether two texts could have been the same before they were masked.
func MayEqual(a, b string) bool {
	if a == b || a == Mask || b == Mask {
		return true
	}
	wordsA := strings.Fields(a)
	wordsB := strings.Fields(b)
	if len(wordsA) != len(wordsB) || !In(a) && !In(b) {
		return false
	}
	for i := range wordsA {
		if !mayStandFor(wordsA[i], wordsB[i]) && !mayStandFor(wordsB[i], wordsA[i]) {
			return false
		}
	}
	return true
}

func mayStandFor(masked, word string) bool {
	before, _, found := strings.Cut(masked, Mask)
	if !found || In(word) {
		return masked == word
	}
	after := masked[strings.LastIndex(masked, Mask)+len(Mask):]
	return strings.HasPrefix(word, before) && strings.HasSuffix(word, after)
}

// settle masks until nothing changes. A mask can take a quote with it, and so
// change how the rest reads. Text that does not settle at once is masked whole.
func settle(text string, command bool) string {
	const passes = 4
	for range passes {
		masked := maskTokens(maskAddresses(maskWords(text, command, 0)))
		if masked == text {
			return text
		}
		text = masked
		command = command || holdsCommand(text)
	}
	return Mask
}

func holdsCommand(text string) bool {
	return strings.HasPrefix(text, "./") ||
		containsAny(text, "<executable>", "<binary>", " ./", "mpirun ", "mpiexec ", "srun ")
}

// hide returns the mask for a value. What follows a mask was put there later,
// such as the number that tells two labels apart.
func hide(value string) string {
	if value == "" || strings.HasPrefix(value, Mask) {
		return value
	}
	return Mask
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// setOf returns the words of a list that has spaces between them.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// span returns the length of the start of text whose bytes all pass a test.
func span(text string, test func(byte) bool) int {
	for i := range len(text) {
		if !test(text[i]) {
			return i
		}
	}
	return len(text)
}

// tail returns the end of text whose bytes all pass a test.
func tail(text string, test func(byte) bool) string {
	start := len(text)
	for start > 0 && test(text[start-1]) {
		start--
	}
	return text[start:]
}

func all(text string, test func(byte) bool) bool { return text != "" && span(text, test) == len(text) }

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool   { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }
func inNumber(c byte) bool   { return isDigit(c) || c == '.' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' }
func inVariable(c byte) bool { return isAlnum(c) || c == '_' }
func inName(c byte) bool     { return inVariable(c) || c == '-' || c == '.' }

// Label masks the stored label of a run. Labels are keys, so a mark keeps
// those apart that differ only in a secret. It is too short to give one away.
func Label(label string) string {
	masked := Text(label)
	if masked == label {
		return label
	}
	sum := sha256.Sum256([]byte(label))
	return fmt.Sprintf("%s#%x", masked, sum[:2])
}
