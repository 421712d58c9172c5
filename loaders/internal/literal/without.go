package literal

import (
	"slices"
	"strings"
)

// Without returns Lua or JSON in which the tables under the given keys are empty, so that a parser spends
// nothing on them. It only follows strings and brackets, which is many times faster than parsing. Lines keep
// their numbers. What it cannot follow it leaves as it is, for the parser to read or refuse.
func Without(text string, keys ...string) string {
	var kept strings.Builder
	copied := 0 // The text before this offset is dealt with.
	for at := nextBracket(text, 0); at < len(text); at = nextBracket(text, at+1) {
		if !isOpening(text[at]) || !slices.Contains(keys, keyBefore(text[:at])) {
			continue
		}
		end := closingBracket(text, at)
		if end == len(text) {
			break
		}
		kept.WriteString(text[copied : at+1])
		kept.WriteString(strings.Repeat("\n", strings.Count(text[at:end], "\n")))
		copied = end
		at = end
	}
	if copied == 0 {
		return text
	}
	kept.WriteString(text[copied:])
	return kept.String()
}

func isOpening(c byte) bool { return c == '{' || c == '[' }

// nextBracket returns the offset of the first bracket outside strings, or the length of the text. It gives up at
// Lua's comments and other kinds of string, in which a bracket would mean nothing.
func nextBracket(text string, from int) int {
	for i := from; i < len(text); i++ {
		switch text[i] {
		case '{', '}', ']':
			return i
		case '[':
			if strings.HasPrefix(text[i:], "[[") || strings.HasPrefix(text[i:], "[=") {
				return len(text)
			}
			return i
		case '"':
			i = closingQuote(text, i)
		case '\'':
			return len(text)
		case '-':
			if strings.HasPrefix(text[i:], "--") {
				return len(text)
			}
		}
	}
	return len(text)
}

// closingQuote returns the offset at which the string that opens at start closes, or the length of the text.
func closingQuote(text string, start int) int {
	at := start
	for {
		distance := strings.IndexByte(text[at+1:], '"')
		if distance < 0 {
			return len(text)
		}
		at += 1 + distance
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// closingBracket returns the offset at which the table that opens at start closes, or the length of the text.
func closingBracket(text string, start int) int {
	depth := 0
	for at := start; at < len(text); at = nextBracket(text, at+1) {
		if isOpening(text[at]) {
			depth++
		} else {
			depth--
		}
		if depth == 0 {
			return at
		}
	}
	return len(text)
}

// keyBefore returns the name in text that ends with `name =` or `"name":`, or else "".
func keyBefore(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	if rest, isJSON := strings.CutSuffix(text, `":`); isJSON {
		return rest[strings.LastIndexByte(rest, '"')+1:]
	}
	rest, isLua := strings.CutSuffix(text, "=")
	if !isLua {
		return ""
	}
	rest = strings.TrimRight(rest, " ")
	return rest[strings.LastIndexAny(rest, " \t\r\n{,;")+1:]
}
