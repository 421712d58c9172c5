// Package sqltext splits DuckDB's SQL into tokens and statements. The driver
// gives no statement texts, and the shell needs tokens for colours and completion.
//
// It is a lexer and no parser (lex.go). Split finds the statements, and the
// functions of inspect.go and uses.go tell what can be seen from a statement's tokens alone.
package sqltext

import (
	"iter"
	"strings"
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
	// Open is set if the text ends before the token's closing quote or mark.
	Open bool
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

func (t Token) isCode() bool { return t.Kind != Space && t.Kind != Comment }

// Tokens yields all of text as tokens.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := 0; at < len(text); {
			kind, length, closed := next(text[at:])
			token := Token{Kind: kind, Text: text[at : at+length], Offset: at, Open: !closed}
			if !yield(token) {
				return
			}
			at += length
		}
	}
}

// Code yields the tokens that are neither space nor comment.
func Code(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := range Tokens(text) {
			if t.isCode() && !yield(t) {
				return
			}
		}
	}
}

// Quote returns text as a string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuoteName returns a name in double quotes.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
