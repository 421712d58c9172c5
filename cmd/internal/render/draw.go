package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// These escape codes set how a terminal shows the text after them.
const (
	bold  = "\x1b[1m"
	faint = "\x1b[2m"
	cyan  = "\x1b[36m"
	reset = "\x1b[0m"
)

// minWrapWidth keeps text readable in an absurdly narrow terminal.
const minWrapWidth = 8

// Write draws the table.
func (t *Table) Write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	if t.Vertical {
		t.writeVertical(out)
	} else {
		t.writeHorizontal(out)
	}
	return out.Flush()
}

// writeLine leaves errors to Flush, which reports the first one.
func writeLine(out *bufio.Writer, line string) {
	_, _ = out.WriteString(strings.TrimRight(line, " "))
	_ = out.WriteByte('\n')
}

func (t *Table) writeHorizontal(out *bufio.Writer) {
	const indent = "    "
	if len(t.caption) > 0 {
		for _, line := range wrap(strings.Join(t.caption, "  "), t.style.Width) {
			writeLine(out, t.paint(faint, line))
		}
	}
	if !t.style.NoHeader {
		writeLine(out, t.line(func(c *column) (string, string) { return Shorten(c.Name, max(c.width, 1)), bold }))
		writeLine(out, t.paint(faint, strings.Repeat("─", t.width())))
	}
	for row := range t.rows {
		t.writeSkipped(out, row)
		writeLine(out, t.line(func(c *column) (string, string) { return t.cell(c, row, c.width) }))
		if t.remarks == nil || t.remarks.null[row] {
			continue
		}
		for _, line := range wrap(t.remarks.cells[row], t.style.Width-len(indent)) {
			writeLine(out, indent+t.paint(faint, line))
		}
	}
}

// line puts a text into each column. Numbers line up on the right, and all else on the left.
func (t *Table) line(content func(*column) (text, color string)) string {
	var b strings.Builder
	b.Grow(t.width() + gap)
	for _, c := range t.columns {
		text, color := content(c)
		padding := c.width - width(text)
		if c.IsNumber() {
			b.WriteString(spaces(padding))
			padding = 0
		}
		b.WriteString(t.paint(color, text))
		b.WriteString(spaces(max(padding, 0) + gap))
	}
	return b.String()
}

// cell returns a value as it is shown in so much room, and its colour if it has one.
func (t *Table) cell(c *column, row, room int) (text, color string) {
	text = c.cells[row]
	switch {
	case c.null[row]:
		return text, faint
	case c.isBar:
		return text, cyan
	case t.style.Width == 0 || c.IsNumber():
		return text, ""
	}
	return Shorten(text, room), ""
}

func (t *Table) paint(color, text string) string {
	if !t.style.Color || color == "" || text == "" {
		return text
	}
	return color + text + reset
}

// writeSkipped marks the place of the rows that are left out, if that is before this row.
func (t *Table) writeSkipped(out *bufio.Writer, row int) {
	if t.style.Skipped > 0 && row == t.style.SkipAt {
		writeLine(out, t.paint(faint, fmt.Sprintf("· · · %d more rows", t.style.Skipped)))
	}
}

func (t *Table) writeVertical(out *bufio.Writer) {
	nameWidth := 0
	isProse := make([]bool, len(t.columns))
	for i, c := range t.columns {
		nameWidth = max(nameWidth, width(c.Name))
		isProse[i] = t.isProse(c)
	}
	nameWidth = min(nameWidth, t.style.Width/2)
	room := max(t.style.Width-nameWidth-gap, minWrapWidth)

	for row := range t.rows {
		t.writeSkipped(out, row)
		writeLine(out, t.paint(faint, t.rowTitle(row)))
		for i, c := range t.columns {
			text, color := t.cell(c, row, room)
			lines := []string{t.paint(color, text)}
			if isProse[i] && !c.null[row] {
				lines = wrap(c.cells[row], room)
			}
			name := Shorten(c.Name, max(nameWidth, 2))
			for _, line := range lines {
				writeLine(out, t.paint(bold, name)+spaces(nameWidth-width(name))+spaces(gap)+line)
				name = ""
			}
		}
	}
}

// rowTitle returns the rule above a vertical row, with the row's number in the whole result.
func (t *Table) rowTitle(row int) string {
	const ruleWidth = 40
	number := row + 1
	if row >= t.style.SkipAt {
		number += t.style.Skipped
	}
	title := fmt.Sprintf("── row %d ", number)
	return title + strings.Repeat("─", max(0, min(t.style.Width, ruleWidth)-width(title)))
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// wrap breaks text into lines, between words where it can.
func wrap(prose string, room int) []string {
	lines := strings.Split(text.WrapSoft(prose, max(room, minWrapWidth)), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
