package grid

import (
	"regexp"
	"strings"
)

var markdownEscape = regexp.MustCompile("\\\\([\\\\`*_{}\\[\\]()<>#+.!|~&-])")

// pipes reads tables drawn with | between cells: Markdown, and console output.
// A line of prose becomes a row of one cell.
func pipes(file, text string) (*Grid, error) {
	if err := checkWidth(file, text, '|'); err != nil {
		return nil, err
	}
	text = strings.Clone(text) // the cells are parts of it
	g := &Grid{File: file, Format: "markdown"}
	n, gap, closed := 0, false, false
	for raw := range strings.Lines(text) {
		n++
		line := strings.TrimSpace(strings.TrimLeft(raw, "> "))
		if strings.Contains(line, "--") && strings.Trim(line, "|-+:= \t") == "" {
			if last := len(g.Rows) - 1; last >= 0 && !gap {
				g.Rows[last].Head = true
			}
			continue
		}
		inner, closes := strings.CutSuffix(line, "|")
		row := Row{Line: n, Cells: splitPipes(strings.TrimPrefix(inner, "|"))}
		row.Open = !strings.HasSuffix(raw, "\n") && !closes && (!closed || strings.HasPrefix(line, "|"))
		row.Cut = row.Open && closed
		if len(row.Cells) > 1 {
			closed = closes
		}
		if err := tidy(file, &row); err != nil {
			return nil, err
		}
		g.add(row, &gap)
	}
	return g, nil
}

// splitPipes splits at each pipe that is neither escaped nor part of C++'s operator|.
func splitPipes(line string) []string {
	cells := make([]string, 0, strings.Count(line, "|")+1)
	for start, i := 0, 0; ; i++ {
		next := strings.IndexByte(line[i:], '|')
		if next < 0 {
			return append(cells, unescape(line[start:]))
		}
		i += next
		cell, after := line[start:i], strings.TrimPrefix(line[i+1:], "|")
		isOperator := strings.HasSuffix(strings.TrimSuffix(cell, "|"), "operator") &&
			after != "" && strings.ContainsRune("=(<", rune(after[0]))
		if !isOperator && !strings.HasSuffix(cell, `\`) {
			cells, start = append(cells, unescape(cell)), i+1
		}
	}
}

func unescape(cell string) string {
	if trimmed := strings.TrimSpace(cell); len(trimmed) > 2 {
		for _, mark := range []string{"**", "`"} {
			if inner, ok := strings.CutPrefix(trimmed, mark); ok && strings.HasSuffix(inner, mark) {
				cell = strings.TrimSuffix(inner, mark)
			}
		}
	}
	if strings.IndexByte(cell, '\\') < 0 {
		return cell
	}
	return markdownEscape.ReplaceAllString(cell, "$1")
}
