package symbol

import "strings"

const anonymous = "(anonymous namespace)"

// Short returns a readable name without its return type, arguments, template
// arguments and clone suffix. The name may be cut short anywhere.
func Short(name string) string {
	name = WithoutClone(name)
	if !strings.ContainsAny(name, "(<") || name[0] == '<' {
		return name
	}
	rest := strings.ReplaceAll(name, anonymous+"::", "")
	var out []byte
	for rest != "" {
		n := 1
		switch c := rest[0]; {
		case isOperator(out, rest):
			n = operatorLen(rest)
			out = append(out, rest[:n]...)
			n = len(rest) - len(strings.TrimLeft(rest[n:], " "))
		case c == '<' || c == '[':
			n = bracketLen(rest)
		case c == '(':
			n = len(rest) - len(withoutQualifiers(rest[bracketLen(rest):]))
		case c == ' ':
			out = out[:0] // what came before was the return type
		default:
			out = append(out, c)
		}
		rest = rest[n:]
	}
	if short := strings.TrimLeft(string(out), "*&"); strings.Trim(short, ".") != "" {
		return short
	}
	return name
}

func withoutQualifiers(s string) string {
	for _, q := range []string{" const", " volatile", " &&", " &", " noexcept"} {
		s = strings.TrimPrefix(s, q)
	}
	return s
}

const operator = "operator"

func isOperator(before []byte, rest string) bool {
	return (len(before) == 0 || before[len(before)-1] == ':') &&
		len(rest) > len(operator) && strings.HasPrefix(rest, operator) && !isWordByte(rest[len(operator)])
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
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
		case 'o':
			if i > 0 && !isWordByte(s[i-1]) && isOperator(nil, s[i:]) {
				i += operatorLen(s[i:]) - 1
			}
		case '<', '(', '[':
			depth++
		case '>', ')', ']':
			if s[i] == '>' && s[i-1] == '-' {
				continue
			}
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// LambdaOwner returns the function whose lambda is among a name's template arguments, or "".
func LambdaOwner(name string) string {
	end := strings.Index(name, ")::{lambda")
	if end < 0 || strings.Count(name[:end], "<") <= strings.Count(name[:end], ">") {
		return ""
	}
	for depth := 0; end >= 0 && (depth > 0 || name[end] == ')' || name[end] == '>'); end-- {
		depth += strings.Count(")>", name[end:end+1]) - strings.Count("(<", name[end:end+1])
	}
	start := end + 1
	for start > 0 && isWordByte(name[start-1]) {
		start--
	}
	return name[start : end+1]
}
