package gprof

import (
	"regexp"
	"strings"

	"github.com/perfql/perfql/schema"
)

// The figures that start the lines of the graph. Each pattern ends with the first letter of the name.
var (
	primaryLine = regexp.MustCompile(
		`^\[\d+\] *[\d.]+ +` + decimal + ` +` + decimal + ` +(?:` + count + `(?:\+` + count + `)? +)?([^\d\s])`)
	relativeLine = regexp.MustCompile(`^(?:` + decimal + ` +` + decimal + ` +)?` + count + `(?:[/+]\d+)? +([^\d\s])`)
	indexMark    = regexp.MustCompile(`^ (\[\d+\]|\(\d+\))$`)
	wholeCycle   = regexp.MustCompile(`^<cycle \d+ as a whole>$`)
)

// parseGraph reads the entries. Each has a function's callers, its own line, its callees, and a rule.
// The callers are passed over, since they repeat the callees of other entries.
func (p *parser) parseGraph() error {
	var caller *function // It is nil above an entry's own line, and for a cycle as a whole.
	inEntry := false
	for p.next() {
		var ok bool
		switch {
		case p.text == "":
			if !inEntry {
				return nil
			}
		case strings.Trim(p.text, "-") == "":
			caller = nil
			inEntry = false
			continue
		case p.text == "<spontaneous>":
			ok = true
		case p.text[0] == '[':
			caller, ok = p.parsePrimary()
		default:
			ok = p.parseRelative(caller)
		}
		if !ok {
			return p.fault("expected a line of gprof's call graph; the file is cut or damaged")
		}
		inEntry = true
	}
	return p.ended() // gprof always prints more after the graph.
}

// figuresAndName splits the current line. A name ends in its index, in parentheses if its entry is not printed.
func (p *parser) figuresAndName(pattern *regexp.Regexp) (figures []string, name string, ok bool) {
	end := strings.LastIndexByte(p.text, ' ')
	if end < 0 || !indexMark.MatchString(p.text[end:]) {
		return nil, "", false
	}
	m := pattern.FindStringSubmatch(p.text[:end])
	if m == nil {
		return nil, "", false
	}
	return m, p.text[len(m[0])-len(m[len(m)-1]) : end], true
}

func (p *parser) parsePrimary() (f *function, ok bool) {
	m, name, ok := p.figuresAndName(primaryLine)
	if !ok {
		return nil, false
	}
	if wholeCycle.MatchString(name) {
		p.hasCycles = true
		return nil, true
	}
	self := number(m[1]).V
	calls := integer(m[3])
	calls.V += integer(m[4]).V
	f = p.function(name)
	f.graph.add(self, calls)
	f.withCallees = schema.Of(f.withCallees.V + self + number(m[2]).V)
	return f, true
}

func (p *parser) parseRelative(caller *function) bool {
	m, name, ok := p.figuresAndName(relativeLine)
	if !ok || caller == nil {
		return ok
	}
	key := pair{caller, p.function(name)}
	e, known := p.byPair[key]
	if !known {
		e = &edge{pair: key}
		p.byPair[key] = e
		p.edges = append(p.edges, e)
	}
	e.calls += integer(m[3]).V
	if m[1] == "" {
		return true
	}
	cost := number(m[1]).V + number(m[2]).V
	e.cost = schema.Of(e.cost.V + cost)
	if key.callee == caller { // It calls a namesake, whose own entry counts this time again.
		caller.withCallees.V -= cost
	}
	return true
}
