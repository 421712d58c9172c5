package callgrind

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// parser reads one file into a profile. A file has one or more parts, each a header and a body.
type parser struct {
	profile *profile
	header  header
	part    part
	body
}

// part is the state that starts afresh with each header.
type part struct {
	hasBody bool
	closed  bool
	sum     float64 // Of the first event's own costs.
	totals  string
}

func parse(r io.Reader, name string, into *profile) error {
	p := &parser{profile: into, header: header{positions: []string{"line"}}, body: newBody()}
	lines := bufio.NewReaderSize(r, MaxLine)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return grid.Errorf(name, number, "the line is longer than the limit of %d bytes", MaxLine)
		case err != nil && !atEnd:
			return fmt.Errorf("%s:%d: %w", name, number, err)
		case atEnd && len(line) == 0 && p.header.events == nil:
			return grid.Errorf(name, number-1, "the file is cut short: it names no events")
		case atEnd && len(line) == 0:
			return located(name, number-1, p.endPart())
		case atEnd && !bytes.HasPrefix(line, []byte("totals:")):
			return grid.Errorf(name, number, "the file is cut short within a line")
		}
		if err := p.line(bytes.TrimSpace(line)); err != nil {
			return located(name, number, err)
		}
	}
}

func located(name string, line int, err error) error {
	if err == nil {
		return nil
	}
	return grid.Errorf(name, line, "%v", err)
}

var errNoCallCost = errors.New("a line of costs must follow calls=")

func (p *parser) line(line []byte) error {
	if len(line) == 0 || line[0] == '#' {
		return nil
	}
	if isDigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*' {
		return p.costLine(line)
	}
	if p.calls.Valid {
		return errNoCallCost
	}
	at := bytes.IndexAny(line, "=:")
	if at < 0 {
		return fmt.Errorf("%.40q is no line of a Callgrind file", line)
	}
	key := string(line[:at])
	value := string(bytes.TrimSpace(line[at+1:]))
	if line[at] == ':' {
		return p.headerLine(key, value)
	}
	if err := p.startBody(); err != nil {
		return err
	}
	return p.bodyLine(key, value)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) headerLine(key, value string) error {
	if key == "totals" || key == "summary" {
		p.part.closed = p.part.closed || key == p.header.closingKey()
		// Elsewhere, a summary may be more than the lines add up to.
		if key == "totals" || key == p.header.closingKey() {
			p.part.totals = value
		}
		return nil
	}
	if p.part.hasBody || p.part.closed {
		if err := p.endPart(); err != nil {
			return err
		}
	}
	if key == "version" && value != "0" && value != "1" && !strings.HasPrefix(value, "0.") {
		return fmt.Errorf("version %.20q of the Callgrind format is not known", value)
	}
	p.header.set(key, value)
	return nil
}

// startBody checks the header when the first line after it is met.
func (p *parser) startBody() error {
	if p.part.hasBody {
		return nil
	}
	switch events := len(p.header.events); {
	case events == 0:
		return errors.New("the header names no events")
	case events > MaxEvents:
		return fmt.Errorf("there are more events than the limit of %d", MaxEvents)
	}
	p.part.hasBody = true
	p.lineColumn = slices.Index(p.header.positions, "line")
	p.costs = make([]float64, len(p.header.events))
	p.function = nil
	return p.profile.startPart(p.header)
}

func (p *parser) endPart() error {
	ended := p.part
	p.part = part{}
	if p.calls.Valid {
		return errNoCallCost
	}
	if key := p.header.closingKey(); key != "" && !ended.closed {
		return fmt.Errorf("the file is cut short: it lacks the closing line %q", key+":")
	}
	if ended.totals == "" {
		return nil
	}
	first, _ := nextField([]byte(ended.totals))
	stated, err := count(first)
	if err != nil {
		return err
	}
	const rounding = 1e-12 // Sums beyond 2^53 are not exact.
	if math.Abs(stated-ended.sum) > rounding*stated {
		return fmt.Errorf("the file is damaged: its costs add up to %.0f, and it states %.0f", ended.sum, stated)
	}
	return nil
}

func nextField(line []byte) (field, rest []byte) {
	end := 0
	for end < len(line) && !isBlank(line[end]) {
		end++
	}
	next := end
	for next < len(line) && isBlank(line[next]) {
		next++
	}
	return line[:end], line[next:]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// number reads a decimal or hexadecimal number without a sign.
func number(field []byte) (uint64, error) {
	base := 10
	digits := field
	if len(field) >= 2 && string(field[:2]) == "0x" {
		base = 16
		digits = field[2:]
	}
	n, err := strconv.ParseUint(string(digits), base, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is no number", field)
	}
	return n, nil
}

// count reads a cost. Cachegrind may write a dot for none, and memory that is freed has a negative cost.
func count(field []byte) (float64, error) {
	if len(field) == 0 || string(field) == "." {
		return 0, nil
	}
	if field[0] == '-' {
		n, err := number(field[1:])
		return -float64(n), err
	}
	n, err := number(field)
	return float64(n), err
}
