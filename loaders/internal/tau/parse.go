package tau

import (
	"bufio"
	"cmp"
	"errors"
	"html"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// Limits on a profile.
const (
	// MaxLine is the most bytes in a line.
	MaxLine = 16 << 20
	// maxValue keeps sums finite. It is far above what a 64-bit counter holds.
	maxValue = 1e30
)

var firstLine = regexp.MustCompile(`^(\d{1,9}) templated_functions(?:_MULTI_([^\r\n]+))?[ \r]*(?:\n|$)`)

// row is a timer or a path of timers in one thread.
type row struct {
	label, groups               string
	calls, exclusive, inclusive float64
}

// header is what a file says of itself.
type header struct {
	metric   string
	metadata map[string]string
}

type parser struct {
	file  string
	lines *bufio.Scanner
	line  int
}

// parse hands each row of a thread's file to add.
func parse(file string, r io.Reader, add func(row)) (header, error) {
	p := &parser{file: file, lines: bufio.NewScanner(r)}
	p.lines.Buffer(nil, MaxLine)
	if !p.next() {
		return header{}, p.ended()
	}
	first := firstLine.FindStringSubmatch(p.lines.Text())
	if first == nil {
		return header{}, p.fault("this is not the first line of a TAU profile")
	}
	if !p.next() {
		return header{}, p.ended()
	}
	h := header{metric: cmp.Or(strings.TrimSpace(first[2]), "TIME"), metadata: parseMetadata(p.lines.Text())}
	for range integer(first[1]).V {
		if !p.next() {
			return h, p.ended()
		}
		r, ok := parseRow(p.lines.Text())
		if !ok {
			return h, p.fault("expected a timer's name in quotes, its calls and its times; the file is cut or damaged")
		}
		add(r)
	}
	return h, p.finish()
}

// parseMetadata returns each name that has plain text as its value. Every thread's file has some hundred.
func parseMetadata(line string) map[string]string {
	attributes := strings.Split(line, "<name>")[1:]
	metadata := make(map[string]string, len(attributes))
	for _, attribute := range attributes {
		name, rest, _ := strings.Cut(attribute, "</name>")
		rest, opens := strings.CutPrefix(strings.TrimSpace(rest), "<value>")
		value, _, closes := strings.Cut(rest, "</value>")
		if opens && closes && !strings.Contains(name, "<") && !strings.Contains(value, "<") {
			metadata[html.UnescapeString(name)] = html.UnescapeString(value)
		}
	}
	return metadata
}

// finish checks that the timers end where the first line says, and that the user events are all there.
func (p *parser) finish() error {
	if !p.next() {
		return p.ended()
	}
	if !strings.HasSuffix(strings.TrimSpace(p.lines.Text()), " aggregates") {
		return p.fault("expected the count of aggregates after the timers; the file is cut or damaged")
	}
	var missing int64
	for p.next() {
		line := strings.TrimSpace(p.lines.Text())
		if strings.HasPrefix(line, `"`) {
			missing--
		} else if count, ok := strings.CutSuffix(line, " userevents"); ok {
			missing = integer(count).V
		}
	}
	if missing > 0 || p.lines.Err() != nil {
		return p.ended()
	}
	return nil
}

func (p *parser) next() bool {
	p.line++
	return p.lines.Scan()
}

func (p *parser) fault(message string) error { return grid.Errorf(p.file, p.line, "%s", message) }

// ended returns the reason why there is no further line.
func (p *parser) ended() error {
	err := p.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return grid.Errorf(p.file, p.line, "the line is longer than the limit of %d bytes", MaxLine)
	case err != nil:
		return errors.Join(p.fault("the file cannot be read"), err)
	}
	return p.fault("the file is cut short")
}

// parseRow works from the right, since a name may hold quotes.
func parseRow(line string) (r row, ok bool) {
	const groupMark = ` GROUP="`
	if at := strings.LastIndex(line, groupMark); at >= 0 {
		r.groups, ok = strings.CutSuffix(strings.TrimSpace(line[at+len(groupMark):]), `"`)
		if !ok {
			return r, false
		}
		line = line[:at]
	}
	end := strings.LastIndexByte(line, '"')
	fields := strings.Fields(line[end+1:])
	var values [4]float64 // Calls, calls made, exclusive and inclusive.
	if end < 1 || line[0] != '"' || len(fields) <= len(values) {
		return r, false
	}
	for i := range values {
		value, err := strconv.ParseFloat(fields[i], 64)
		if err != nil || !(math.Abs(value) < maxValue) {
			return r, false
		}
		values[i] = value
	}
	r.label = line[1:end]
	r.calls = values[0]
	r.exclusive = values[2]
	r.inclusive = values[3]
	return r, r.calls >= 0 && r.calls < math.MaxInt64
}
