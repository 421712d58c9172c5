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
	const none = -1
	// The statement being read is script[start:end].
	start := none
	end := 0
	// The byte at counted is on this line.
	line := 1
	counted := 0
	finish := func() {
		if start == none {
			return
		}
		line += lineEnds(script[counted:start])
		counted = start
		statements = append(statements, Statement{Text: script[start:end], Line: line})
		start = none
	}
	for t := range Tokens(script) {
		switch {
		case t.Is(";"):
			finish()
		case t.isCode() || t.Open:
			if start == none {
				start = t.Offset
			}
			end = t.Offset + len(t.Text)
		}
	}
	complete = start == none
	finish()
	return statements, complete
}

// lineEnds counts LF, CR LF and CR alone.
func lineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// Params returns the names of the parameters in text, in lower case, each once.
func Params(text string) (names []string) {
	for t := range Code(text) {
		name := strings.ToLower(t.Text[1:])
		if t.Kind == Param && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
