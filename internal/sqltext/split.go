package sqltext

import (
	"slices"
	"strings"
)

// Statement is one statement, without its semicolon and the comments around it.
type Statement struct {
	Text string
	Line int // on which it starts, from 1
}

// Split returns the statements of a script. complete is false if the last of
// them has no semicolon yet, or a comment is still open.
func Split(script string) (statements []Statement, complete bool) {
	start, end, line, counted := -1, 0, 1, 0
	flush := func() {
		if start >= 0 {
			line += lineEnds(script[counted:start])
			statements, counted, start = append(statements, Statement{script[start:end], line}), start, -1
		}
	}
	for t := range Tokens(script) {
		switch {
		case t.Is(";"):
			flush()
		case t.Kind > Comment || t.Open:
			if start < 0 {
				start = t.Offset
			}
			end = t.Offset + len(t.Text)
		}
	}
	complete = start < 0
	flush()
	return statements, complete
}

// lineEnds counts LF, CR LF and CR alone.
func lineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// Params returns the names of the parameters in text, in lower case, each once.
func Params(text string) (names []string) {
	for t := range Code(text) {
		if name := strings.ToLower(t.Text[1:]); t.Kind == Param && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsQuery reports whether a statement can stand in parentheses after FROM.
func IsQuery(statement string) bool {
	depth, with := 0, false
	for t := range Code(statement) {
		word := strings.ToLower(t.Text)
		switch {
		case !with && word == "with":
			with = true
		case !with:
			return slices.Contains(queryStarts, word)
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case depth == 0 && slices.Contains(queryStarts[1:], word):
			return true
		case depth == 0 && slices.Contains([]string{"insert", "update", "delete", "merge"}, word):
			return false
		}
	}
	return with
}

var queryStarts = []string{"(", "select", "from", "values", "table", "pivot", "unpivot", "describe", "desc", "show", "summarize"}
