package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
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
	for _, note := range t.notes {
		t.writeWrapped(out, "", note)
	}
	return out.Flush()
}

// writeLine leaves errors to Flush, which reports the first one.
func writeLine(out *bufio.Writer, line string) {
	_, _ = out.WriteString(strings.TrimRight(line, " "))
	_ = out.WriteByte('\n')
}

// writeWrapped writes faint text on as many lines as a terminal needs for it.
func (t *Table) writeWrapped(out *bufio.Writer, indent, prose string) {
	lines := []string{prose}
	if t.style.Width > 0 {
		lines = wrap(prose, t.style.Width-len(indent))
	}
	for _, line := range lines {
		writeLine(out, indent+t.paint(faint, line))
	}
}

// names returns the names of the columns, each in so much room.
func (t *Table) names(room int) []string {
	var names []string
	for _, c := range t.columns {
		names = append(names, c.Name)
	}
	return shortenAll(names, room)
}

// heading returns a column's name as it fits above the column.
func (t *Table) heading(c *column) (text, color string) {
	if width(c.Name) <= c.width {
		return c.Name, bold
	}
	return t.names(c.width)[slices.Index(t.columns, c)], bold
}

func (t *Table) writeHorizontal(out *bufio.Writer) {
	const indent = "    "
	if len(t.caption) > 0 {
		t.writeWrapped(out, "", strings.Join(t.caption, "  "))
	}
	if !t.style.NoHeader {
		writeLine(out, t.line(t.heading))
		writeLine(out, t.paint(faint, strings.Repeat("─", t.width())))
	}
	for row := range t.rows {
		t.writeSkipped(out, row)
		writeLine(out, t.line(func(c *column) (string, string) { return c.cell(row) }))
		for _, c := range t.remarks {
			if !c.null[row] {
				t.writeWrapped(out, indent, c.cells[row])
			}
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

// cell returns a value as it is shown, and its colour if it has one.
func (c *column) cell(row int) (text, color string) {
	text = c.cells[row]
	switch {
	case c.null[row]:
		return text, faint
	case c.isBar:
		return text, cyan
	}
	return text, ""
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

// verticalWidths returns the room for names and for values when each value has a line.
func (t *Table) verticalWidths() (nameWidth, room int) {
	for _, c := range t.columns {
		nameWidth = max(nameWidth, width(c.Name))
	}
	nameWidth = min(nameWidth, t.style.Width/2)
	return nameWidth, max(t.style.Width-nameWidth-gap, minWrapWidth)
}

func (t *Table) writeVertical(out *bufio.Writer) {
	nameWidth, room := t.verticalWidths()
	names := t.names(max(nameWidth, 2))
	for row := range t.rows {
		t.writeSkipped(out, row)
		writeLine(out, t.paint(faint, t.rowTitle(row)))
		for i, c := range t.columns {
			text, color := c.cell(row)
			lines := []string{t.paint(color, text)}
			if width(text) > room && !c.IsNumber() {
				lines = wrap(c.cells[row], room)
			}
			name := names[i]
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

// Wrap breaks a sentence between its words for a terminal of so many columns. With 0, it stays one line.
func Wrap(sentence string, columns int) string {
	if columns == 0 {
		return sentence
	}
	return strings.Join(wrap(sentence, columns), "\n")
}

// wrap breaks text into lines, between words where it can.
func wrap(prose string, room int) []string {
	lines := strings.Split(text.WrapSoft(prose, max(room, minWrapWidth)), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
