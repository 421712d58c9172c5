package grid

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Delimited reads text whose cells are separated by sep: a pipe table as in
// Markdown, or anything else as CSV.
func Delimited(file, text string, sep rune) (*Grid, error) {
	g := delimitedGrid(file, sep)
	g.Rows = make([]Row, 0, min(strings.Count(text, "\n")+1, 4096))
	err := scanFilled(file, text, sep, func(row Row) error {
		row.Cells = slices.Clone(row.Cells)
		g.Rows = AppendRow(g.Rows, row)
		return nil
	})
	return g, err
}

// delimitedGrid returns a grid without rows.
func delimitedGrid(file string, sep rune) *Grid {
	g := &Grid{File: file, Format: "csv", DecimalComma: sep == ';'}
	switch sep {
	case '|':
		g.Format = "markdown"
	case '\t':
		g.Format = "tsv"
	}
	return g
}

// scanFilled calls visit for each row that is not blank. The row's Cells are reused by a later call.
func scanFilled(file, text string, sep rune, visit func(Row) error) error {
	if sep == '|' {
		return scanPipes(file, text, visit)
	}
	var blanks blankRows
	return Scan(file, text, sep, func(row Row) error {
		if blanks.drop(&row) {
			return nil
		}
		return visit(row)
	})
}

// Scan calls visit for each row of text whose cells are separated by sep and
// quoted as in CSV. The row's Cells are reused by the next call.
func Scan(file, text string, sep rune, visit func(Row) error) error {
	err := checkWidth(file, text, sep)
	if err != nil {
		return err
	}
	visitTrimmed := func(row Row) error {
		err := trimCells(file, row)
		if err != nil {
			return err
		}
		return visit(row)
	}
	if sep < utf8.RuneSelf && !strings.Contains(text, `"`) && !strings.Contains(text, "\r") {
		return scanUnquoted(text, byte(sep), visitTrimmed)
	}
	return scanCSV(file, text, sep, visitTrimmed)
}

// scanUnquoted reads text without quotes, in which each line is a row and each separator ends a cell.
// Profilers write thousands of such files, and encoding/csv would copy every line of them twice more:
// BenchmarkExperiments then needs about 15% more CPU time.
// FuzzScanUnquoted checks that the rows are those of scanCSV.
func scanUnquoted(text string, sep byte, visit func(Row) error) error {
	row := Row{Cells: make([]string, 0, 32)}
	for line := range strings.Lines(text) {
		row.Line++
		line, closed := strings.CutSuffix(line, "\n")
		if line == "" {
			row.Gap = true
			continue
		}
		row.Open = !closed
		row.Cells = row.Cells[:0]
		for end := strings.IndexByte(line, sep); end >= 0; end = strings.IndexByte(line, sep) {
			row.Cells = append(row.Cells, line[:end])
			line = line[end+1:]
		}
		row.Cells = append(row.Cells, line)
		err := visit(row)
		if err != nil {
			return err
		}
		row.Gap = false
	}
	return nil
}

func scanCSV(file, text string, sep rune, visit func(Row) error) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = sep
	reader.FieldsPerRecord = -1 // Prose and several tables may share a file.
	reader.LazyQuotes = true    // Compiler options have quotes that nobody escaped.
	reader.ReuseRecord = true
	previousLine := 0
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return Errorf(file, previousLine+1, "%v", err)
		}
		line, _ := reader.FieldPos(0)
		// A quoted cell may go on over several lines. This comes first, because visit trims the cells.
		lastCell := len(cells) - 1
		lastLine, _ := reader.FieldPos(lastCell)
		lastLine += strings.Count(cells[lastCell], "\n")
		err = visit(Row{
			Line:  line,
			Cells: cells,
			Gap:   line > previousLine+1,
			Open:  reader.InputOffset() == int64(len(text)) && !strings.HasSuffix(text, "\n"),
		})
		if err != nil {
			return err
		}
		previousLine = lastLine
	}
}

// checkWidth refuses a line with too many cells before memory is spent on splitting it.
func checkWidth(file, text string, sep rune) error {
	if len(text) <= MaxColumns {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > MaxColumns && countUnquoted(line, sep) > MaxColumns {
			return tooWide(file, number)
		}
	}
	return nil
}

// countUnquoted counts the separators outside quotes, since those inside make no cells.
func countUnquoted(line string, sep rune) int {
	count := 0
	quoted := false
	for part := range strings.SplitSeq(line, `"`) {
		if !quoted {
			count += strings.Count(part, string(sep))
		}
		quoted = !quoted
	}
	return count
}
