// Package matrix writes a comparison of several builds for people, as text or as Markdown.
//
// Both have four parts: what differs in the set-ups (setup.go, and brief.go to fit it), which side is best
// (verdict.go), the code down the side and the builds across, and a key that counts what is left out. rows.go chooses
// the rows and names.go names the sides. table.go rounds the figures and parts the sides into blocks that fit, and
// draw.go writes those. chart.go chooses the bars of a chart, and outline.go hands all four parts to a page.
//
// The package judges nothing itself: which side is best, and what is noise, comes from the engine.
// Text from a report has its control characters spelt out where it enters a line, and Markdown escapes each line.
package matrix

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// Style says how much to write, and in how much room.
type Style struct {
	// Width is the terminal's columns. With 0, no line is wrapped and all sides stand in one block.
	Width int
	Color bool
	// NoHeader leaves the names of the sides out of a table of text.
	NoHeader bool
	// MaxRows is the most rows of code. With 0, every row and the whole set-up are written.
	MaxRows int
	// Hint is what a user types to get everything, such as "--max-rows 0".
	Hint string
}

func (s Style) isWhole() bool { return s.MaxRows <= 0 }

// roomyWidth is the room for what is shortened even though no terminal asks for it.
const roomyWidth = 120

// room returns the columns that a line should keep to.
func (s Style) room() int {
	if s.Width == 0 {
		return roomyWidth
	}
	return s.Width
}

func width(text string) int { return runewidth.StringWidth(text) }

// Text returns the comparison for a terminal or a plain file.
func Text(m *engine.Matrix, style Style) string {
	t := newTable(m, style)
	var b strings.Builder
	b.WriteString(setupText(m, t.names, style))
	b.WriteString("\n")
	for _, sentence := range verdict(m, t.names) {
		b.WriteString(render.Wrap(sentence, style.Width) + "\n")
	}
	for _, block := range t.blocks() {
		b.WriteString("\n")
		t.writeText(&b, block)
	}
	b.WriteString("\n")
	if legend := t.legend(); legend != "" {
		b.WriteString(render.Wrap(legend, style.Width) + "\n")
	}
	for _, sentence := range t.remarks() {
		b.WriteString(render.Wrap(sentence, style.Width) + "\n")
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

// Setup returns all that differs in the set-ups as plain text, to go with rows that name the sides in full.
func Setup(m *engine.Matrix) string {
	text := setupText(m, fullNames(m), Style{})
	if repeats := describeRepeats(m, fullNames(m)); repeats != "" {
		text += repeats + "\n"
	}
	return text
}

func setupText(m *engine.Matrix, names sideNames, style Style) string {
	heading, items := describeSetup(m, names, style)
	var b strings.Builder
	b.WriteString(render.Wrap(heading, style.Width) + "\n")
	for _, item := range items {
		indent := strings.Repeat(" ", indentWidth*(item.depth+1))
		room := 0
		if style.Width > 0 {
			room = max(style.Width-len(indent), 1)
		}
		if width(item.text) > room && room > 0 {
			// The further lines of an entry hang, so that they do not read as entries.
			room = max(room-indentWidth, 1)
		}
		hanging := "\n" + indent + strings.Repeat(" ", indentWidth)
		b.WriteString(indent + strings.ReplaceAll(render.Wrap(item.text, room), "\n", hanging) + "\n")
	}
	return b.String()
}

// Markdown returns the comparison for a pull request or a wiki.
func Markdown(m *engine.Matrix, style Style) string {
	style.Width = roomyWidth
	t := newTable(m, style)
	var b strings.Builder
	heading, items := describeSetup(m, t.names, style)
	b.WriteString(difference.MarkdownSentence(heading) + "\n\n")
	for _, item := range items {
		fmt.Fprintf(&b, "%s- %s\n", strings.Repeat("  ", item.depth), difference.MarkdownSentence(item.text))
	}
	if len(items) > 0 {
		b.WriteString("\n")
	}
	b.WriteString(difference.MarkdownSentence(strings.Join(verdict(m, t.names), " ")) + "\n")
	for _, block := range t.blocks() {
		b.WriteString("\n")
		t.writeMarkdown(&b, block)
	}
	if legend := t.legend(); legend != "" {
		b.WriteString("\n" + render.EscapeMarkdown(legend) + "\n")
	}
	for _, sentence := range t.remarks() {
		b.WriteString("\n" + difference.MarkdownSentence(sentence) + "\n")
	}
	return b.String()
}

// joinAnd returns "a, b and c".
func joinAnd(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
