package render

import (
	"bufio"
	"io"
	"strings"
)

// Markdown writes a table for a pull request.
func Markdown(w io.Writer, grid Grid, null string) error {
	cells := make([]string, len(grid.Columns))
	rules := make([]string, len(grid.Columns))
	for i, c := range grid.Columns {
		cells[i] = EscapeMarkdown(c.Name)
		rules[i] = "---"
		if c.IsNumber() {
			rules[i] = "---:"
		}
	}
	out := bufio.NewWriter(w)
	if _, err := out.WriteString(markdownRow(cells) + markdownRow(rules)); err != nil {
		return err
	}
	err := grid.EachRow(func(row Row) error {
		for i, value := range row {
			cells[i] = EscapeMarkdown(textOr(value, null))
		}
		_, err := out.WriteString(markdownRow(cells))
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// EscapeMarkdown returns text that Markdown shows as it is.
func EscapeMarkdown(text string) string {
	var b strings.Builder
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
		case r == '_' && isWithinWord(text, i):
			// There it is no markup, and names stay readable in the source.
			b.WriteRune(r)
		case strings.ContainsRune("\\`*_[]|~$#@!", r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isWithinWord(text string, i int) bool {
	return i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
