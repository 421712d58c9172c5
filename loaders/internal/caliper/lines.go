package caliper

import (
	"bytes"
	"errors"
	"strings"
)

var errCut = errors.New("the file is cut off within a record")

// fields is one line of a stream. Each key has a list of values.
type fields struct {
	kind, id, attr, data, parent, ref []string
}

// wholeLines splits at each line's end that no backslash escapes, and refuses a last line without an end.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '\n':
			return i + 1, bytes.TrimSuffix(data[:i], []byte("\r")), nil
		}
	}
	if atEOF && len(data) > 0 {
		return 0, nil, errCut
	}
	return 0, nil, nil
}

func splitFields(line string) fields {
	var f fields
	var words []string
	start := 0
	for i := 0; i <= len(line); i++ {
		switch {
		case i+1 < len(line) && line[i] == '\\':
			i++
		case i == len(line), line[i] == ',':
			f.set(append(words, unescape(line[start:i])))
			words = nil
			start = i + 1
		case line[i] == '=':
			words = append(words, unescape(line[start:i]))
			start = i + 1
		}
	}
	return f
}

func (f *fields) set(words []string) {
	switch values := words[1:]; words[0] {
	case "__rec":
		f.kind = values
	case "id":
		f.id = values
	case "attr":
		f.attr = values
	case "data":
		f.data = values
	case "parent":
		f.parent = values
	case "ref":
		f.ref = values
	}
}

func unescape(word string) string {
	if !strings.Contains(word, `\`) {
		return word
	}
	var text strings.Builder
	for i := 0; i < len(word); i++ {
		char := word[i]
		if char == '\\' && i+1 < len(word) {
			i++
			char = word[i]
			if char == 'n' {
				char = '\n'
			}
		}
		text.WriteByte(char)
	}
	return text.String()
}
