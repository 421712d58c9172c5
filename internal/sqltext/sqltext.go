// Package sqltext splits DuckDB's SQL into tokens and statements. The driver
// gives no statement texts, and the shell needs tokens for colours and completion.
package sqltext

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds of token.
const (
	Space Kind = iota
	Comment
	Word   // a keyword or a name
	Name   // a name in double quotes
	String // '…', E'…' or $tag$…$tag$
	Number
	Param // $name
	Symbol
)

// Token is a piece of SQL.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
	Open   bool // the text ends before its closing quote or mark
}

// Is reports whether the token is the given keyword or symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text)
}

// Identifier returns the name that a Word or Name stands for, in lower case; otherwise "".
func (t Token) Identifier() string {
	if t.Kind != Word && t.Kind != Name {
		return ""
	}
	return strings.ToLower(strings.Trim(t.Text, `"`))
}

// Tokens yields all of text as tokens.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := 0; at < len(text); {
			kind, n, closed := next(text[at:])
			if !yield(Token{kind, text[at : at+n], at, !closed}) {
				return
			}
			at += n
		}
	}
}

// Code yields the tokens that are neither space nor comment.
func Code(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := range Tokens(text) {
			if t.Kind > Comment && !yield(t) {
				return
			}
		}
	}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isSpace(c byte) bool  { return c == ' ' || '\t' <= c && c <= '\r' }
func inName(c byte) bool   { return isLetter(c) || isDigit(c) }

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

func next(s string) (kind Kind, length int, closed bool) {
	switch c := s[0]; {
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
	case c|0x20 == 'e' && len(s) > 1 && s[1] == '\'':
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

func blockComment(s string) (length int, closed bool) {
	for i, depth := 0, 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(s), false
}

func quoted(s string, open int, backslashes bool) (length int, closed bool) {
	for i := open + 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && backslashes, s[i] == s[open] && i+1 < len(s) && s[i+1] == s[open]:
			i++
		case s[i] == s[open]:
			return i + 1, true
		}
	}
	return len(s), false
}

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

// Quote returns text as a string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuoteName returns a name in double quotes.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
