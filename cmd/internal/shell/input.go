package shell

import (
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
)

// input gathers lines until they make a command.
type input struct {
	file      string // the name for messages; empty for what is typed
	lines     int    // how many lines have been added
	startLine int    // the line on which the latest command starts

	text       strings.Builder
	unfinished bool // text ends in the middle of a statement
}

// add takes a line, and returns a dot-command or whole statements once it has them.
func (in *input) add(line string) (command string, ready bool) {
	in.lines++
	if !in.unfinished {
		in.text.Reset()
		in.startLine = in.lines
		if isCommand(line) {
			return strings.TrimSpace(line), true
		}
	}
	in.text.WriteString(line + "\n")
	// Only these can end a statement. Splitting again at every line would take quadratic time.
	mayFinish := strings.Contains(line, ";") || strings.Contains(line, "*/")
	if in.unfinished && !mayFinish {
		return "", false
	}
	statements, complete := sqltext.Split(in.text.String())
	in.unfinished = !complete
	return in.text.String(), complete && len(statements) > 0
}

// pending returns the lines of the unfinished statement, if there is one.
func (in *input) pending() string {
	if !in.unfinished {
		return ""
	}
	return in.text.String()
}
