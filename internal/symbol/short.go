package symbol

import (
	"cmp"
	"strings"
)

const anonymous = "(anonymous namespace)"

// Short returns a readable name without its return type, arguments, template
// arguments, clone suffix and Fortran module. The name may be cut short anywhere.
func Short(name string) string { return withoutSignature(ownName(name)) }

func withoutSignature(name string) string {
	// This is NVIDIA's spelling of an anonymous namespace.
	name = cmp.Or(strings.ReplaceAll(name, "<unnamed>::", ""), name)
	isGoMethod := strings.Contains(name, ".(*")
	if !strings.ContainsAny(name, "(<") || name[0] == '<' || isGoMethod {
		return name
	}
	rest := strings.ReplaceAll(name, anonymous+"::", "")
	var out []byte
	for rest != "" {
		n := 1 // how many bytes of rest this step uses up
		switch c := rest[0]; {
		case endsScope(out) && startsWithOperator(rest):
			n = operatorLen(rest)
			out = append(out, rest[:n]...)
			n = len(rest) - len(strings.TrimLeft(rest[n:], " "))
		case c == '<' || c == '[':
			n = bracketLen(rest)
		case c == '(':
			n = len(rest) - len(withoutQualifiers(rest[bracketLen(rest):]))
		case c == ' ':
			out = out[:0] // What came before was the return type.
		default:
			out = append(out, c)
		}
		rest = rest[n:]
	}
	short := strings.TrimLeft(string(out), "*&")
	if strings.Trim(short, ".") == "" {
		return name // The cut left nothing of the name itself.
	}
	return short
}

func withoutQualifiers(s string) string {
	for _, q := range []string{" const", " volatile", " &&", " &", " noexcept"} {
		s = strings.TrimPrefix(s, q)
	}
	return s
}

const operator = "operator"

// startsWithOperator reports whether s starts with the word operator, and not with a longer one such as operators.
func startsWithOperator(s string) bool {
	after, found := strings.CutPrefix(s, operator)
	return found && after != "" && !isWordByte(after[0])
}

// endsScope reports whether a function's own name can come after the start of a short name.
func endsScope(start []byte) bool { return len(start) == 0 || start[len(start)-1] == ':' }

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// operatorLen returns the length of the operator's name that s starts with.
func operatorLen(s string) int {
	rest := s[len(operator):]
	for _, op := range []string{"()", "[]", "<=>", "<<=", "<<", "<=", "<"} {
		if strings.HasPrefix(rest, op) {
			return len(operator) + len(op)
		}
	}
	if i := strings.IndexAny(rest, "(<"); i >= 0 {
		return len(operator) + i
	}
	return len(s)
}

// bracketLen returns the length of the bracketed text that s starts with, or of
// all s if the bracket never closes.
func bracketLen(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case 'o': // The brackets in the name of an operator need not pair.
			if i > 0 && !isWordByte(s[i-1]) && startsWithOperator(s[i:]) {
				i += operatorLen(s[i:]) - 1
			}
		case '<', '(', '[':
			depth++
		case '>', ')', ']':
			if s[i] == '>' && s[i-1] == '-' {
				continue
			}
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// LambdaOwner returns the function whose lambda is among a name's template arguments, or "".
func LambdaOwner(name string) string {
	before, _, found := strings.Cut(name, ")::{lambda")
	inTemplate := strings.Count(before, "<") > strings.Count(before, ">")
	if !found || !inTemplate {
		return ""
	}
	owner := withoutTrailingBrackets(before + ")")
	start := len(owner)
	for start > 0 && isWordByte(owner[start-1]) {
		start--
	}
	return owner[start:]
}

// withoutTrailingBrackets takes the arguments and template arguments off the end of s.
func withoutTrailingBrackets(s string) string {
	depth := 0
	for i := len(s) - 1; i >= 0; i-- {
		switch {
		case s[i] == ')' || s[i] == '>':
			depth++
		case depth == 0:
			return s[:i+1]
		case s[i] == '(' || s[i] == '<':
			depth--
		}
	}
	return ""
}
