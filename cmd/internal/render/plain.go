package render

import (
	"bufio"
	"io"
	"strings"
)

// Lines writes each value on a line of its own, as name = value, with an empty line between rows.
func Lines(w io.Writer, grid Grid, null string) error {
	names := make([]string, len(grid.Columns))
	nameWidth := 0
	for i, c := range grid.Columns {
		names[i] = Visible(c.Name)
		nameWidth = max(nameWidth, width(names[i]))
	}
	out := bufio.NewWriter(w)
	separator := ""
	err := grid.EachRow(func(row Row) error {
		var b strings.Builder
		b.WriteString(separator)
		separator = "\n"
		for i, value := range row {
			b.WriteString(spaces(nameWidth-width(names[i])) + names[i] + " = " + Visible(textOr(value, null)) + "\n")
		}
		_, err := out.WriteString(b.String())
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// List writes rows of text in columns. It wraps the last one to the terminal's width, unless that is 0.
func List(w io.Writer, rows [][]string, terminalWidth int) error {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(Visible(cell)))
		}
	}
	out := bufio.NewWriter(w)
	for _, row := range rows {
		last := len(row) - 1
		start := ""
		for i, cell := range row[:last] {
			cell = Visible(cell)
			start += cell + spaces(widths[i]-width(cell)+gap)
		}
		lines := []string{Visible(row[last])}
		if terminalWidth > 0 {
			lines = wrap(lines[0], terminalWidth-width(start))
		}
		for _, line := range lines {
			writeLine(out, start+line)
			start = spaces(width(start))
		}
	}
	return out.Flush()
}
