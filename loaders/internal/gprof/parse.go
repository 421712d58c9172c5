package gprof

import (
	"bufio"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/calltree"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// MaxLine is the most bytes in a line.
const MaxLine = 16 << 20

// The patterns bound the digits, so what they match always converts.
const (
	decimal = `(\d{1,15}\.\d{1,15})`
	count   = `(\d{1,18})`
)

var (
	periodLine  = regexp.MustCompile(`^Each sample counts as (\d[\d.e+-]*) (.+)\.$`)
	granularity = regexp.MustCompile(`^granularity: .* of [\d.]+ (.+)$`)
	flatHeader  = regexp.MustCompile(`^time +\S+ +\S+ +calls .* name$`)
	graphHeader = regexp.MustCompile(`^index +% time +self +children +called +name$`)
	flatRow     = regexp.MustCompile(
		`^` + decimal + ` +` + decimal + ` +` + decimal + ` +(?:` + count + ` +[\d.]+ +[\d.]+ +)?([^\d\s])`)
	cycleMark = regexp.MustCompile(` <cycle \d+>$`)
	// The options -l and --inline-file-names add a place to each name.
	placeMark = regexp.MustCompile(` \(([^()]+):\d+(?: @ [0-9a-f]+)?\)$`)
)

type parser struct {
	profile
	file  string
	lines *bufio.Scanner
	line  int
	text  string // The current line, without the space around it.

	byPrinted map[string]*function
	byNames   map[schema.Names]*function
	byPair    map[pair]*edge
}

func newParser(file string, r io.Reader) *parser {
	p := &parser{
		file:      file,
		lines:     bufio.NewScanner(r),
		byPrinted: map[string]*function{},
		byNames:   map[schema.Names]*function{},
		byPair:    map[pair]*edge{},
	}
	p.lines.Buffer(nil, MaxLine)
	return p
}

// parse reads the tables, and passes over the explanations between them.
func (p *parser) parse() error {
	var hasFlat, hasGraph, expectsGraph bool
	for p.next() {
		var err error
		isFlat := flatHeader.MatchString(p.text)
		isGraph := graphHeader.MatchString(p.text)
		switch {
		case isFlat && (hasFlat || hasGraph), isGraph && hasGraph:
			err = p.fault("a second gprof report starts here; give each a file of its own")
		case isFlat:
			hasFlat = true
			err = p.parseFlat()
		case isGraph:
			hasGraph = true
			err = p.parseGraph()
		case strings.HasPrefix(p.text, "Call graph"):
			expectsGraph = true
		default:
			p.parseUnit()
		}
		if err != nil {
			return err
		}
	}
	if p.lines.Err() != nil || !hasGraph && (expectsGraph || !hasFlat) {
		return p.ended()
	}
	if len(p.functions) == 0 {
		return grid.Errorf(p.file, 0, "gprof's report lists no functions; was the program compiled with -pg?")
	}
	return nil
}

func (p *parser) parseUnit() {
	if m := periodLine.FindStringSubmatch(p.text); m != nil {
		p.period = number(m[1])
		p.unit = m[2]
	}
	if m := granularity.FindStringSubmatch(p.text); m != nil {
		p.unit = m[1]
	}
}

func (p *parser) parseFlat() error {
	// With -b -p nothing follows the table, so only its percentages show whether it is whole.
	const rounding = 0.005
	percent := 0.0
	whole := 100 - rounding
	for p.next() {
		if p.text == "" {
			return nil
		}
		m := flatRow.FindStringSubmatch(p.text)
		if m == nil {
			return p.fault("expected a row of gprof's flat profile; the file is cut or damaged")
		}
		percent += number(m[1]).V
		whole -= rounding
		p.function(p.text[len(m[0])-len(m[5]):]).flat.add(number(m[3]).V, integer(m[4]))
	}
	// gprof's own scaling of its histogram can lose a little.
	const slack = 0.5
	if percent > 0 && percent < whole-slack {
		return p.ended()
	}
	return nil
}

func (f *figures) add(self float64, calls schema.Int) {
	f.self = schema.Of(f.self.V + self)
	if calls.Valid {
		f.calls = schema.Of(f.calls.V + calls.V)
	}
}

// function returns the same function for all the ways in which its name is printed.
func (p *parser) function(printed string) *function {
	if f, known := p.byPrinted[printed]; known {
		return f
	}
	name := cycleMark.ReplaceAllString(printed, "")
	file := ""
	if place := placeMark.FindStringSubmatch(name); place != nil {
		name = strings.TrimSuffix(name, place[0])
		file = path.Base(place[1])
	}
	names := calltree.Names("", name)
	f, known := p.byNames[names]
	if !known {
		f = &function{names: names, file: file}
		p.byNames[names] = f
		p.functions = append(p.functions, f)
	}
	p.byPrinted[printed] = f
	return f
}

func (p *parser) next() bool {
	if !p.lines.Scan() {
		return false
	}
	p.line++
	p.text = strings.TrimSpace(p.lines.Text())
	return true
}

func (p *parser) fault(message string) error { return grid.Errorf(p.file, p.line, "%s", message) }

// ended returns the reason why there is no further line.
func (p *parser) ended() error {
	err := p.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return grid.Errorf(p.file, p.line+1, "the line is longer than the limit of %d bytes", MaxLine)
	case err != nil:
		return errors.Join(p.fault("the file cannot be read"), err)
	}
	return p.fault("the file is cut short")
}

func number(text string) schema.Float {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return schema.Float{}
	}
	return schema.Of(value)
}

func integer(text string) schema.Int {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return schema.Int{}
	}
	return schema.Of(value)
}
