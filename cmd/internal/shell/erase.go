package shell

import (
	"slices"
	"unicode"

	"github.com/chzyer/readline"
)

// draft is a line that is being edited.
type draft struct {
	text   []rune
	cursor int
}

// wordStart returns where the word before the cursor starts.
func (d *draft) wordStart(separates func(rune) bool) int {
	start := d.cursor
	for start > 0 && separates(d.text[start-1]) {
		start--
	}
	for start > 0 && !separates(d.text[start-1]) {
		start--
	}
	return start
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == tabStandIn || r == newlineStandIn }

// startErasing erases the word before the cursor, and returns the key for readline to act on.
// readline's own way loses the whole line if the word is the first. So it gets the word alone to
// erase, which keeps that for Ctrl-Y, and finishErasing puts the rest of the line back.
func (e *editor) startErasing(separates func(rune) bool) rune {
	line := e.shown.Load()
	start := line.wordStart(separates)
	e.afterErasing = &draft{text: slices.Concat(line.text[:start], line.text[line.cursor:]), cursor: start}
	e.line.Operation.SetBuffer(string(line.text[start:line.cursor]))
	return readline.CharCtrlU
}

// finishErasing is called by readline after each key, and may replace the line and the cursor.
func (e *editor) finishErasing(_ []rune, _ int, key rune) (text []rune, cursor int, replace bool) {
	if key != readline.CharCtrlU || e.afterErasing == nil {
		return nil, 0, false
	}
	line := e.afterErasing
	e.afterErasing = nil
	return line.text, line.cursor, true
}
