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

// splitter splits lines into fields, which share its memory: each call overwrites those of the last.
type splitter struct{ words []string }

func (s *splitter) split(line string) fields {
	var f fields
	s.words = s.words[:0]
	key := 0 // Where the current field starts among the words.
	start := 0
	hasEscape := false
	for i := 0; i <= len(line); i++ {
		endsField := i == len(line) || line[i] == ','
		switch {
		case endsField || line[i] == '=':
			word := line[start:i]
			if hasEscape {
				word = unescape(word)
			}
			s.words = append(s.words, word)
			start = i + 1
			hasEscape = false
		case line[i] == '\\' && i+1 < len(line):
			hasEscape = true
			i++
		}
		if endsField {
			f.set(s.words[key:])
			key = len(s.words)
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
	var text strings.Builder
	text.Grow(len(word))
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
