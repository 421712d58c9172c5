package grid

import (
	"regexp"
	"strings"
)

var markdownEscape = regexp.MustCompile("\\\\([\\\\`*_{}\\[\\]()<>#+.!|~&-])")

// readPipes reads tables drawn with | between cells: Markdown, and console output.
// A line of prose becomes a row of one cell.
func readPipes(file, text string) (*Grid, error) {
	err := checkWidth(file, text, '|')
	if err != nil {
		return nil, err
	}
	g := &Grid{File: file, Format: "markdown"}
	rows := builder{grid: g}
	number := 0
	rowsEndInPipe := false // as the last row of several cells did
	for raw := range strings.Lines(text) {
		number++
		// A table that is quoted in a mail has > before each line.
		line := strings.TrimSpace(strings.TrimLeft(raw, "> "))
		if isRule(line) {
			if len(g.Rows) > 0 && !rows.afterBlank {
				g.Rows[len(g.Rows)-1].Head = true
			}
			continue
		}
		inner, endsInPipe := strings.CutSuffix(line, "|")
		row := Row{Line: number, Cells: splitPipes(strings.TrimPrefix(inner, "|"))}
		// Below a table with outer pipes, a line that starts without one is a remark and no part of a row.
		isRemark := rowsEndInPipe && !strings.HasPrefix(line, "|")
		row.Open = !strings.HasSuffix(raw, "\n") && !endsInPipe && !isRemark
		row.Cut = row.Open && rowsEndInPipe
		if len(row.Cells) > 1 {
			rowsEndInPipe = endsInPipe
		}
		err := trimCells(file, row)
		if err != nil {
			return nil, err
		}
		rows.add(row)
	}
	return g, nil
}

// isRule reports whether a line is the one under a header, or a part of a frame.
func isRule(line string) bool {
	return strings.Contains(line, "--") && strings.Trim(line, "|-+:= \t") == ""
}

// splitPipes splits at each pipe that is neither escaped nor part of a name.
func splitPipes(line string) []string {
	cells := make([]string, 0, strings.Count(line, "|")+1)
	start := 0
	for i := range len(line) {
		if line[i] != '|' {
			continue
		}
		cell := line[start:i]
		if strings.HasSuffix(cell, `\`) || isInOperator(cell, line[i+1:]) {
			continue
		}
		cells = append(cells, withoutMarkup(cell))
		start = i + 1
	}
	return append(cells, withoutMarkup(line[start:]))
}

// isInOperator reports whether the pipe between two texts belongs to C++'s operator|, operator|| or operator|=.
func isInOperator(before, after string) bool {
	before = strings.TrimSuffix(before, "|")
	after = strings.TrimPrefix(after, "|")
	return strings.HasSuffix(before, "operator") && after != "" && strings.ContainsAny(after[:1], "=(<")
}

// withoutMarkup removes Markdown's escapes, and bold or code marks around a whole cell.
func withoutMarkup(cell string) string {
	trimmed := strings.TrimSpace(cell)
	for _, mark := range []string{"**", "`"} {
		inner, starts := strings.CutPrefix(trimmed, mark)
		inner, ends := strings.CutSuffix(inner, mark)
		if starts && ends && len(trimmed) > 2 {
			cell = inner
		}
	}
	if !strings.Contains(cell, `\`) {
		return cell
	}
	return markdownEscape.ReplaceAllString(cell, "$1")
}
