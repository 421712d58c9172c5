package matrix

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/perfql/perfql/cmd/internal/difference"
	"github.com/perfql/perfql/cmd/internal/render"
)

const (
	bold  = "\x1b[1m"
	faint = "\x1b[2m"
	green = "\x1b[32m"
	reset = "\x1b[0m"
)

var markColors = map[string]string{markBest: green, markNoise: faint}

func (t *table) paint(text, color string) string {
	if !t.style.Color || color == "" {
		return text
	}
	return color + text + reset
}

// labelRoom returns the room that the widest block leaves to the labels, so that all blocks have the same ones.
func (t *table) labelRoom() int {
	room := t.labelWidth()
	if t.style.Width == 0 {
		return room
	}
	for _, block := range t.blocks() {
		left := t.style.Width - gap
		for _, side := range block {
			left -= t.columnWidth(side)
		}
		room = min(room, left)
	}
	return max(room, min(t.labelWidth(), leastLabelWidth/2))
}

// fitLabels returns the label of each line, without its indent. Those that differ still do.
func (t *table) fitLabels(room int) []string {
	fitted := make([]string, len(t.lines))
	for _, indent := range []int{0, indentWidth} {
		var positions []int
		var texts []string
		for i, l := range t.lines {
			if l.indent() == indent {
				positions = append(positions, i)
				texts = append(texts, l.label)
			}
		}
		for i, text := range render.ShortenApart(texts, room-indent) {
			fitted[positions[i]] = text
		}
	}
	return fitted
}

func (t *table) writeText(b *strings.Builder, block []int) {
	room := t.labelRoom()
	rooms := make([]int, len(block))
	heading := runewidth.FillRight(render.Shorten(t.corner, room), room+gap)
	for i, side := range block {
		rooms[i] = gap + t.figureWidth(side)
		heading += runewidth.FillLeft(t.names.short[side], rooms[i]) + markNone
	}
	if !t.style.NoHeader {
		b.WriteString(t.paint(strings.TrimRight(heading, " "), bold) + "\n")
		b.WriteString(t.paint(strings.Repeat("─", width(heading)), faint) + "\n")
	}
	for position, label := range t.fitLabels(room) {
		l := t.lines[position]
		text := runewidth.FillRight(strings.Repeat(" ", l.indent())+label, room+gap)
		for i, side := range block {
			mark := l.marks[side]
			text += t.paint(runewidth.FillLeft(l.figures[side], rooms[i])+mark, markColors[mark])
		}
		b.WriteString(strings.TrimRight(text, " ") + "\n")
	}
}

func (t *table) writeMarkdown(b *strings.Builder, block []int) {
	writeRow := func(cells []string) { b.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	headings := []string{difference.MarkdownName(t.corner)}
	rules := []string{"---"}
	for _, side := range block {
		headings = append(headings, difference.MarkdownName(t.names.short[side]))
		rules = append(rules, "---:")
	}
	writeRow(headings)
	writeRow(rules)
	for position, label := range t.fitLabels(maxLabelWidth) {
		l := t.lines[position]
		// Markdown drops the spaces at the start of a cell.
		cells := []string{strings.Repeat("&ensp;", l.indent()) + difference.MarkdownName(label)}
		for _, side := range block {
			cell := l.figures[side] + render.EscapeMarkdown(strings.TrimSpace(l.marks[side]))
			if l.marks[side] == markBest {
				cell = "**" + l.figures[side] + "** " + render.EscapeMarkdown(markBest)
			}
			cells = append(cells, cell)
		}
		writeRow(cells)
	}
}
