package secret

import "strings"

// wordLength returns the length of the word that text starts with, much as a
// shell reads it. An operator ends a word only where a command seems to follow,
// since it may as well be a part of a password.
func wordLength(text string) int {
	if n := operatorLength(text); n > 0 {
		return n
	}
	i := span(text, inName)
	for i < len(text) && !isSpace(text[i]) && operatorLength(text[i:]) == 0 {
		if q, ok := quotedAt(text, i); ok {
			i += q.length()
		} else if text[i] == '\\' {
			i += 2
		} else {
			i += 1 + span(text[i+1:], inName)
		}
	}
	return min(i, len(text))
}

func operatorLength(text string) int {
	if text == "" || inName(text[0]) {
		return 0
	}
	for _, operator := range [...]string{";", "&&", "||", "|"} {
		rest, ok := strings.CutPrefix(text, operator)
		if !ok {
			continue
		}
		_, _, assigns := cutAssignment(rest)
		if rest == "" || isSpace(rest[0]) || assigns || strings.HasPrefix(rest, "./") {
			return len(operator)
		}
	}
	return 0
}

// quoted is a part of a word between quotes. One that is never closed runs to the end.
type quoted struct{ open, inside, close string }

func (q quoted) length() int { return len(q.open) + len(q.inside) + len(q.close) }

// quotedAt returns the quoted part that starts at a position in a word. A quote
// may have a backslash before it, as it has within other quotes.
func quotedAt(word string, at int) (q quoted, ok bool) {
	rest := word[at:]
	isValue := at > 0 && word[at-1] == '='
	switch {
	case isValue && strings.HasPrefix(rest, "$("):
		return substitution(rest), true
	case isValue && rest[0] == '`':
		q.open = "`"
	case strings.HasPrefix(rest, `\"`):
		q.open = `\"`
	case !isQuote(rest[0]) || isApostrophe(word, at):
		return q, false
	default:
		q.open = rest[:1]
	}
	rest = rest[len(q.open):]
	q.inside = rest
	for i := 0; i < len(rest); i++ {
		if strings.HasPrefix(rest[i:], q.open) {
			q.inside = rest[:i]
			q.close = q.open
			break
		}
		if rest[i] == '\\' && q.open == `"` {
			i++
		}
	}
	return q, true
}

// substitution returns the $(command) that text starts with, which holds its spaces as quotes do.
func substitution(text string) quoted {
	q := quoted{open: "$(", inside: text[len("$("):]}
	depth := 1
	for i := range len(q.inside) {
		switch q.inside[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return quoted{open: q.open, inside: q.inside[:i], close: ")"}
		}
	}
	return q
}

func isApostrophe(word string, at int) bool {
	return word[at] == '\'' && word[0] != '-' && at > 0 && at+1 < len(word) &&
		isLetter(word[at-1]) && isLetter(word[at+1])
}

// whollyQuoted returns a word as a quoted part, if it is nothing else.
func whollyQuoted(word string) (q quoted, ok bool) {
	if word == "" {
		return q, false
	}
	q, ok = quotedAt(word, 0)
	return q, ok && q.length() == len(word)
}

func unquote(word string) string {
	if q, ok := whollyQuoted(word); ok {
		return q.inside
	}
	return word
}

// cutAssignment splits NAME=value.
func cutAssignment(word string) (name, value string, ok bool) {
	name = word[:span(word, inVariable)]
	value, ok = strings.CutPrefix(word[len(name):], "=")
	return name, value, ok && name != "" && !isDigit(name[0])
}

func hasSpace(text string) bool { return strings.ContainsAny(text, " \t\r\n") }
