package grid

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
)

// scanner is a CSV reader that goes on from one file to the next, which spares
// thousands of small files their own buffers.
type scanner struct {
	text   strings.Reader
	buffer *bufio.Reader
	csv    *csv.Reader
}

var scanners = sync.Pool{New: func() any {
	s := &scanner{buffer: bufio.NewReaderSize(nil, 32<<10)}
	s.csv = csv.NewReader(s.buffer)
	s.csv.FieldsPerRecord, s.csv.LazyQuotes, s.csv.ReuseRecord = -1, true, true
	return s
}}

// Scan calls visit for each row of text whose cells are separated by sep and
// quoted as in CSV. The row's Cells are reused by the next call.
func Scan(file, text string, sep rune, visit func(Row) error) error {
	if err := checkWidth(file, text, sep); err != nil {
		return err
	}
	s, _ := scanners.Get().(*scanner)
	defer scanners.Put(s)
	r := s.csv
	r.Comma = sep
	// A record of our own tells the line from which the reader counts on.
	s.text.Reset("-")
	s.buffer.Reset(&s.text)
	if _, err := r.Read(); err != nil {
		return err
	}
	base, _ := r.FieldPos(0)
	end := r.InputOffset() + int64(len(text))
	s.text.Reset(text)
	s.buffer.Reset(&s.text)
	for previous := base; ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return Errorf(file, previous-base+1, "%v", err)
		}
		line, _ := r.FieldPos(0)
		row := Row{Line: line - base, Cells: cells, Gap: line > previous+1}
		row.Open = r.InputOffset() == end && !strings.HasSuffix(text, "\n")
		if err := tidy(file, &row); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
		previous, _ = r.FieldPos(len(cells) - 1)
	}
}

// checkWidth refuses a line with too many cells before memory is spent on splitting it.
func checkWidth(file, text string, sep rune) error {
	if len(text) <= MaxColumns {
		return nil
	}
	n := 0
	for line := range strings.Lines(text) {
		// Separators inside quotes make no cells.
		if n++; len(line) > MaxColumns && strings.Count(line, string(sep)) > MaxColumns {
			count, quoted := 0, false
			for _, c := range line {
				quoted = quoted != (c == '"')
				if c == sep && !quoted {
					count++
				}
			}
			if count > MaxColumns {
				return tooWide(file, n)
			}
		}
	}
	return nil
}

// Delimited reads text whose cells are separated by sep: a pipe table as in
// Markdown, or anything else as CSV.
func Delimited(file, text string, sep rune) (*Grid, error) {
	if sep == '|' {
		return pipes(file, text)
	}
	g := &Grid{File: file, Format: "csv", DecimalComma: sep == ';'}
	if sep == '\t' {
		g.Format = "tsv"
	}
	gap := false
	g.Rows = make([]Row, 0, min(strings.Count(text, "\n")+1, 1<<12))
	err := Scan(file, text, sep, func(row Row) error {
		row.Cells, gap = slices.Clone(row.Cells), gap || row.Gap
		g.add(row, &gap)
		return nil
	})
	return g, err
}
