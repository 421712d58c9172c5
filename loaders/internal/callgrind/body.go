package callgrind

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/perfql/perfql/schema"
)

// body is what the lines so far say about the next line of costs.
type body struct {
	objects, files, functions nameTable

	object       string
	functionFile string
	file         string // It differs from functionFile in inlined code.
	function     *instance
	lineColumn   int
	sourceLine   int64
	costs        []float64

	calleeObject string
	callee       *name
	calls        schema.Int // It is valid between calls= and the line with the call's cost.
}

func newBody() body { return body{objects: nameTable{}, files: nameTable{}, functions: nameTable{}} }

func (p *parser) bodyLine(key, value string) (err error) {
	switch key {
	case "ob":
		p.object, err = p.objects.text(value)
	case "cob":
		p.calleeObject, err = p.objects.text(value)
	case "fl":
		p.functionFile, err = p.sourceFile(value)
		p.file = p.functionFile
	case "fi", "fe":
		p.file, err = p.sourceFile(value)
	case "fn":
		err = p.startFunction(value)
	case "cfn":
		p.callee, err = p.functions.resolve(value)
	case "calls":
		err = p.startCall(value)
	case "cfi", "cfl", "jfi": // These matter only for the names that they number.
		_, err = p.files.resolve(value)
	case "jfn", "frfn":
		_, err = p.functions.resolve(value)
	case "jump", "jcnd":
	default:
		err = fmt.Errorf("%.40q is no line of a Callgrind file", key+"=")
	}
	return err
}

func (p *parser) sourceFile(value string) (string, error) {
	path, err := p.files.text(value)
	return baseName(path), err
}

// baseName drops the folders, of any system. Valgrind writes ??? for what it does not know.
func baseName(path string) string {
	if path == "???" {
		return ""
	}
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

func (p *parser) startFunction(value string) error {
	name, err := p.functions.resolve(value)
	if err != nil {
		return err
	}
	p.file = p.functionFile
	p.function, err = name.instanceIn(p.profile, p.object)
	return err
}

func (p *parser) startCall(value string) error {
	if p.callee == nil || p.callee.text == "" {
		return errors.New("calls= comes before any cfn=")
	}
	field, _ := nextField([]byte(value))
	calls, err := number(field)
	if err != nil {
		return err
	}
	if calls > math.MaxInt64 {
		return fmt.Errorf("%d calls are too many", calls)
	}
	p.calls = schema.Of(int64(calls))
	return nil
}

// costLine reads positions and then costs: those of a call after calls=, or else the function's own.
func (p *parser) costLine(line []byte) error {
	if p.function == nil || !p.part.hasBody {
		return errors.New("a line of costs comes before any fn=")
	}
	line, err := p.readPositions(line)
	if err != nil {
		return err
	}
	if err := p.readCosts(line); err != nil {
		return err
	}
	at := place{file: p.file, line: p.sourceLine}
	if !p.calls.Valid {
		p.part.sum += p.costs[0]
		p.function.addOwn(p.profile.thread, p.costs)
		p.function.addSource(p.functionFile, at)
		return nil
	}
	callee, err := p.callee.instanceIn(p.profile, cmp.Or(p.calleeObject, p.object))
	if err != nil {
		return err
	}
	calls := p.calls.V
	p.calls = schema.Int{}
	p.calleeObject = "" // It holds for one call.
	return p.profile.addCall(p.function, callee, at, calls, p.costs[0])
}

func (p *parser) readPositions(line []byte) (rest []byte, err error) {
	for column := range p.header.positions {
		var field []byte
		field, line = nextField(line)
		if len(field) == 0 {
			return nil, errors.New("the line lacks a position")
		}
		if string(field) == "*" {
			continue
		}
		sign := field[0]
		if sign == '+' || sign == '-' {
			field = field[1:]
		}
		n, err := number(field)
		switch {
		case err != nil:
			return nil, err
		case column != p.lineColumn:
		case sign == '+':
			p.sourceLine += int64(n)
		case sign == '-':
			p.sourceLine -= int64(n)
		default:
			p.sourceLine = int64(n)
		}
	}
	return line, nil
}

func (p *parser) readCosts(line []byte) (err error) {
	clear(p.costs) // A line leaves out the zeros at its end.
	for i := 0; i < len(p.costs) && len(line) > 0; i++ {
		var field []byte
		field, line = nextField(line)
		p.costs[i], err = count(field)
		if err != nil {
			return err
		}
	}
	if len(line) > 0 {
		return errors.New("the line has more costs than there are events")
	}
	if p.costs[0] < 0 {
		return errors.New("the cost of the first event is negative")
	}
	return nil
}
