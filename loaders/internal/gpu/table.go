package gpu

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

const byteOrderMark = "\ufeff"

// column is a position in a row. The zero column is one that the table lacks.
type column struct {
	index  int
	exists bool
}

// find returns the first column with one of the titles.
func find(header []string, titles ...string) column {
	index := slices.IndexFunc(header, func(title string) bool { return slices.Contains(titles, title) })
	return column{index, index >= 0}
}

// layout is the meaning of a table's columns. A row has either a duration or a start and an end.
type layout struct {
	name, duration, start, end column

	calls   column // Without it, a row is one launch.
	percent column // A summary's shares, which add up to 100 if no row is missing.
	grid    column // It is empty in the rows of copies.
	process column

	scale float64 // The seconds in one unit of the times.
	width int
}

// lines reads a file by lines. No kernel has a line break in its name, so a line is a row.
type lines struct {
	*bufio.Scanner
	number int
	buffer *bufio.Reader // It saves each row's CSV reader from making its own.
}

func newLines(content io.Reader, split bufio.SplitFunc) *lines {
	scanner := bufio.NewScanner(content)
	scanner.Buffer(nil, MaxLine)
	scanner.Split(split)
	return &lines{Scanner: scanner, buffer: bufio.NewReader(nil)}
}

// wholeLines refuses a last line without its end, in which a name or a number may be cut.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && len(data) > 0 && !bytes.Contains(data, []byte("\n")) {
		return 0, nil, errors.New("the file is cut short: its last line has no end")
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

func (l *lines) cells(line string) ([]string, error) {
	l.buffer.Reset(strings.NewReader(line))
	cells, err := csv.NewReader(l.buffer).Read()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fault.Err // Its line is always 1.
	}
	return cells, err
}

// findHeader reads up to the header of the kernels. It is the first line, or one in a report that the tool announced.
func (t tool) findHeader(file *lines) (layout, bool) {
	mayBeHeader := true
	for line, more := file.next(); more; line, more = file.next() {
		switch {
		case strings.TrimSpace(line) == "":
		case t.startsReport != nil && t.startsReport(line):
			mayBeHeader = true
		case mayBeHeader:
			header, _ := file.cells(line) // What is not CSV has no columns.
			if l, found := t.layoutOf(header); found {
				l.width = len(header)
				return l, true
			}
			mayBeHeader = file.number > 1 && len(header) < 2 && t.startsReport != nil
		}
	}
	return layout{}, false
}

// readTable adds up the first table of kernels. Any later one describes the same launches.
func (t tool) readTable(content io.Reader, name string) (*totals, error) {
	file := newLines(content, wholeLines)
	l, found := t.findHeader(file)
	sums := newTotals()
	for line, more := file.next(); found && more; line, more = file.next() {
		if t.startsReport != nil && t.startsReport(line) {
			break
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		cells, err := file.cells(line)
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
