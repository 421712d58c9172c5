package gpu

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

const byteOrderMark = "\ufeff"

// maxTitles is how many lines of text may stand above a header.
const maxTitles = 5

// column is a position in a row. The zero column is one that the table lacks.
type column struct {
	index  int
	exists bool
}

// find returns the first column with one of the titles. The header holds keys.
func find(header []string, titles ...string) column {
	for _, title := range titles {
		if index := slices.Index(header, key(title)); index >= 0 {
			return column{index, true}
		}
	}
	return column{}
}

// layout is the meaning of a table's columns. A row has either a duration or a start and an end.
type layout struct {
	name, duration, start, end column

	calls   column // Without it, a row is one launch.
	percent column // A summary's shares, which add up to 100 if no row is missing.
	grid    column // It is empty in the rows of copies.
	process column

	scale     float64 // The seconds in one unit of the times.
	width     int
	separator string
	// underProse is set if the text above the header is neither the tool's nor a row of a spreadsheet.
	underProse bool
}

// lines reads a file by lines. No kernel has a line break in its name, so a line is a row.
type lines struct {
	*bufio.Scanner
	number int
}

func newLines(content io.Reader, split bufio.SplitFunc) *lines {
	scanner := bufio.NewScanner(content)
	scanner.Buffer(nil, MaxLine)
	scanner.Split(split)
	return &lines{Scanner: scanner}
}

// wholeLines refuses a last line without its end, in which a name or a number may be cut, unless a quote closes it.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && len(data) > 0 && !bytes.Contains(data, []byte("\n")) {
		last := strings.TrimSpace(string(data))
		isClosed := strings.HasSuffix(last, `"`) && strings.Count(last, `"`)%2 == 0
		if !isClosed && strings.Trim(last, ",;") != "" {
			return 0, nil, errors.New("the file is cut short: its last line has no end")
		}
	}
	return bufio.ScanLines(data, atEOF)
}

func (l *lines) next() (string, bool) {
	l.number++
	if !l.Scan() {
		return "", false
	}
	return strings.TrimPrefix(l.Text(), byteOrderMark), true
}

// headerOf returns the layout of a line that is a header of kernels with any of the separators.
func (t tool) headerOf(line string) (layout, bool) {
	for _, separator := range separators {
		header, _ := split(nil, line, separator) // What is not CSV has no columns.
		width := 0
		for i, title := range header {
			header[i] = key(title)
			if title != "" {
				width = i + 1
			}
		}
		if l, found := t.layoutOf(header); found {
			l.width = width
			l.separator = separator
			return l, true
		}
	}
	return layout{}, false
}

// findHeader reads up to the header of the kernels. It is near the start of the file, or of a report that the
// tool announced.
func (t tool) findHeader(file *lines) (layout, bool) {
	titles := 0
	announced := false
	underProse := false
	for line, more := file.next(); more; line, more = file.next() {
		switch {
		case isBlank(line):
		case t.startsReport != nil && t.startsReport(line):
			announced = true
			titles = 0
		case titles <= maxTitles:
			if l, found := t.headerOf(line); found {
				l.underProse = underProse && !announced
				return l, true
			}
			titles++
			// A spreadsheet fills a title's row with empty cells.
			isRow := slices.ContainsFunc(separators, func(s string) bool { return strings.HasSuffix(line, s+s) })
			underProse = underProse || !isRow
		}
	}
	return layout{}, false
}

// readTable adds up the first table of kernels. Any later one describes the same launches.
func (t tool) readTable(content io.Reader, name string) (*totals, error) {
	file := newLines(content, wholeLines)
	l, found := t.findHeader(file)
	sums := newTotals()
	var cells []string
	for line, more := file.next(); found && more; line, more = file.next() {
		if t.startsReport != nil && t.startsReport(line) {
			break
		}
		if isBlank(line) {
			continue
		}
		var err error
		cells, err = split(cells[:0], line, l.separator)
		if err == nil {
			err = sums.add(l, cells)
		}
		if err != nil {
			return nil, grid.Errorf(name, file.number, "%v", err)
		}
	}
	// Each share is rounded to one decimal at worst.
	rounding := 0.1 * float64(sums.rows+1)
	var err error
	switch {
	case errors.Is(file.Err(), bufio.ErrTooLong):
		err = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)
	case file.Err() != nil:
		err = file.Err()
	case !found:
		err = errors.New("there is no table of kernels")
	case l.percent.exists && sums.seconds > 0 && math.Abs(sums.percent-100) > rounding:
		err = fmt.Errorf("the file is cut short or edited: its shares add up to %.1f%%", sums.percent)
	default:
		return sums, nil
	}
	return nil, grid.Errorf(name, file.number, "%v", err)
}
