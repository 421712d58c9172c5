package secret

import "strings"

// setsVariable reports whether NAME=value is a variable here, and no argument.
func (r *reader) setsVariable(name string, role role) bool {
	switch role {
	case assignment, assignments, variableName:
		return !r.arguments || isUpperCase(name)
	case definition:
		return false
	default:
		return r.setting || r.command && !r.arguments && isUpperCase(name)
	}
}

// value masks a variable's value.
func (r *reader) value(name, value string) string {
	if !keepsValue(name, unquote(value)) {
		return hide(value)
	}
	return maskWords(value, false, r.depth+1)
}

// list masks ALL,A=1,B=x,y, where a value may have commas of its own.
func (r *reader) list(word string) string {
	var out strings.Builder
	for word != "" {
		name, _, assigns := cutAssignment(word)
		item := word[:itemLength(word)]
		word = word[len(item):]
		if assigns {
			item = name + "=" + r.value(name, item[len(name)+1:])
		} else {
			item = r.pairs(item)
		}
		out.WriteString(item)
		if word != "" {
			out.WriteByte(',')
			word = word[1:]
		}
	}
	return out.String()
}

// itemLength returns how far it is to the comma before a list's next assignment.
func itemLength(list string) int {
	for i := 0; i < len(list); i++ {
		if q, ok := quotedAt(list, i); ok {
			i += q.length() - 1
		} else if list[i] == ',' {
			if _, _, assigns := cutAssignment(list[i+1:]); assigns {
				return i
			}
		}
	}
	return len(list)
}
