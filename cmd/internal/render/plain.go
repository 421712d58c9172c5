package render

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Lines writes each value on a line of its own, as name = value.
func Lines(w io.Writer, s Source, null string) error {
	out, width := bufio.NewWriter(w), 0
	for _, c := range s.Columns {
		width = max(width, runewidth.StringWidth(Visible(c.Name)))
	}
	separator := ""
	err := s.Rows(func(row Row) error {
		_, err := out.WriteString(separator)
		for i, value := range row {
			if !value.Valid {
				value.String = null
			}
			_, err = out.WriteString(runewidth.FillLeft(Visible(s.Columns[i].Name), width) + " = " + Visible(value.String) + "\n")
		}
		separator = "\n"
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Markup returns text that Markdown shows as it is.
func Markup(text string) string {
	var b strings.Builder
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	for i, r := range text {
		switch {
		case r == '\n':
			b.WriteString("<br>")
		case isControl(r):
			b.WriteString(spell(r))
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case r == '&':
			b.WriteString("&amp;")
		case strings.ContainsRune("\\`*[]|~$#@!", r), r == '_' && (!isWord(i-1) || !isWord(i+1)): // within a word, _ is no markup
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Markdown writes a table for a pull request. NULL is an empty cell unless null says otherwise.
func Markdown(w io.Writer, s Source, null string) error {
	out := bufio.NewWriter(w)
	cells, rules := make([]string, len(s.Columns)), make([]string, len(s.Columns))
	line := func(cells []string) error {
		_, err := out.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		return err
	}
	for i, c := range s.Columns {
		if cells[i], rules[i] = Markup(c.Name), "---"; c.IsNumber() {
			rules[i] = "---:"
		}
	}
	if err := cmp.Or(line(cells), line(rules)); err != nil {
		return err
	}
	err := s.Rows(func(row Row) error {
		for i, value := range row {
			if !value.Valid {
				value.String = null
			}
			cells[i] = Markup(value.String)
		}
		return line(cells)
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// List writes rows of text in columns, and wraps the last one to so many columns of a terminal, if not 0.
func List(w io.Writer, rows [][]string, columns int) error {
	var b strings.Builder
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(Visible(cell)))
		}
	}
	for _, row := range rows {
		start := ""
		for i, cell := range row[:len(row)-1] {
			start += runewidth.FillRight(Visible(cell), widths[i]+gap)
		}
		lines := []string{Visible(row[len(row)-1])}
		if columns > 0 {
			lines = wrap(lines[0], columns-width(start))
		}
		for _, line := range lines {
			b.WriteString(strings.TrimRight(start+line, " ") + "\n")
			start = strings.Repeat(" ", width(start))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
