package sqltext

import (
	"strings"
	"unicode/utf8"
)

// next returns the kind and the length of the token that s starts with, and whether that has its end.
func next(s string) (kind Kind, length int, closed bool) {
	c := s[0]
	switch {
	case wideSpace(s) > 0:
		return Space, wideSpace(s), true
	case isSpace(c):
		return Space, span(s, 1, isSpace), true
	case strings.HasPrefix(s, "--"):
		return Comment, span(s, 2, func(c byte) bool { return c != '\n' && c != '\r' }), true
	case strings.HasPrefix(s, "/*"):
		length, closed = blockComment(s)
		return Comment, length, closed
	case c == '\'':
		length, closed = quoted(s, 0, false)
		return String, length, closed
	case (c == 'e' || c == 'E') && len(s) > 1 && s[1] == '\'':
		length, closed = quoted(s, 1, true)
		return String, length, closed
	case c == '"':
		length, closed = quoted(s, 0, false)
		return Name, length, closed
	case c == '$':
		return dollar(s)
	case isLetter(c):
		return Word, nameEnd(s, func(c byte) bool { return inName(c) || c == '$' }), true
	case isDigit(c):
		return Number, span(s, 1, func(c byte) bool { return isDigit(c) || c == '.' || c == '_' }), true
	}
	return Symbol, 1, true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func inName(c byte) bool { return isLetter(c) || isDigit(c) }

// span returns the position of the first byte, from a position on, that fails a test.
func span(s string, from int, test func(byte) bool) int {
	for from < len(s) && test(s[from]) {
		from++
	}
	return from
}

// wideSpace returns the length of the space beyond ASCII that s starts with, or 0. These are the ones DuckDB knows.
func wideSpace(s string) int {
	if s[0] < utf8.RuneSelf {
		return 0
	}
	r, length := utf8.DecodeRuneInString(s)
	if '\u2000' <= r && r <= '\u200f' || strings.ContainsRune("\u00a0\u202f\u205f\u2060\u3000\ufeff", r) {
		return length
	}
	return 0
}

// nameEnd returns where the name ends that has started with the first byte of s.
func nameEnd(s string, test func(byte) bool) int {
	end := 1
	for end < len(s) && test(s[end]) && wideSpace(s[end:]) == 0 {
		end++
	}
	return end
}

// blockComment reads a comment in /* and */, which may have others in it.
func blockComment(s string) (length int, closed bool) {
	depth := 0
	for at := 0; at+1 < len(s); {
		switch s[at : at+2] {
		case "/*":
			depth++
			at += 2
		case "*/":
			depth--
			at += 2
		default:
			at++
		}
		if depth == 0 {
			return at, true
		}
	}
	return len(s), false
}

// quoted reads up to the partner of the quote at s[open]. A doubled quote is part of the text.
func quoted(s string, open int, hasEscapes bool) (length int, closed bool) {
	quote := s[open]
	for i := open + 1; i < len(s); i++ {
		isEscape := hasEscapes && s[i] == '\\'
		isDoubled := s[i] == quote && i+1 < len(s) && s[i+1] == quote
		switch {
		case isEscape, isDoubled:
			i++
		case s[i] == quote:
			return i + 1, true
		}
	}
	return len(s), false
}

// dollar reads a string in $tag$ quotes, a parameter such as $name, or a numbered one, which counts as a symbol.
func dollar(s string) (kind Kind, length int, closed bool) {
	end := nameEnd(s, inName)
	if end < len(s) && s[end] == '$' && !isDigit(s[1]) {
		tag := s[:end+1]
		if i := strings.Index(s[len(tag):], tag); i >= 0 {
			return String, i + 2*len(tag), true
		}
		return String, len(s), false
	}
	if end == 1 || isDigit(s[1]) {
		return Symbol, span(s, 1, isDigit), true
	}
	return Param, end, true
}
