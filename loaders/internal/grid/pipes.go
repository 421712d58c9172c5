package grid

import (
	"regexp"
	"strings"
)

var markdownEscape = regexp.MustCompile("\\\\([\\\\`*_{}\\[\\]()<>#+.!|~&-])")

// scanPipes reads tables drawn with | between cells: Markdown, and console output.
// A line of prose becomes a row of one cell.
func scanPipes(file, text string, visit func(Row) error) error {
	err := checkWidth(file, text, '|')
	if err != nil {
		return err
	}
	var blanks blankRows
	var held Row // A row waits for the next one, since a rule between them makes it a header.
	var cells []string
	number := 0
	rowsEndInPipe := false // as the last row of several cells did
	for raw := range strings.Lines(text) {
		number++
		// A table that is quoted in a mail has > before each line.
		line := strings.TrimSpace(strings.TrimLeft(raw, "> "))
		if isRule(line) {
			held.Head = held.Head || !blanks.pending
			continue
		}
		inner, endsInPipe := strings.CutSuffix(line, "|")
		cells = appendPipeCells(cells[:0], strings.TrimPrefix(inner, "|"))
		row := Row{Line: number, Cells: cells}
		// Below a table with outer pipes, a line that starts without one is a remark and no part of a row.
		isRemark := rowsEndInPipe && !strings.HasPrefix(line, "|")
		row.Open = !strings.HasSuffix(raw, "\n") && !endsInPipe && !isRemark
		row.Cut = row.Open && rowsEndInPipe
		if len(row.Cells) > 1 {
			rowsEndInPipe = endsInPipe
		}
		err := trimCells(file, row)
		if err != nil {
			return err
		}
		if blanks.drop(&row) {
			continue
		}
		if held.Cells != nil {
			err = visit(held)
		}
		if err != nil {
			return err
		}
		cells = held.Cells
		held = row
	}
	if held.Cells == nil {
		return nil
	}
	return visit(held)
}

// isRule reports whether a line is the one under a header, or a part of a frame.
func isRule(line string) bool {
	return strings.Contains(line, "--") && strings.Trim(line, "|-+:= \t") == ""
}

// appendPipeCells splits a line at each pipe that is neither escaped nor part of a name.
func appendPipeCells(cells []string, line string) []string {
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
