package literal

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	lenient "github.com/tdewolff/parse/v2/json"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// JSON reads a JSON document, in which trailing commas are allowed. Arrays
// under the key skip are checked and left out.
func JSON(file, text, skip string) (Value, error) {
	err := checkSize(file, text)
	if err != nil {
		return Value{}, err
	}
	input, release := Input(text)
	defer release()
	r := jsonReader{file: file, text: text, input: input, parser: lenient.NewParser(input)}
	return r.read(skip)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Input returns text as the lenient parser takes it. Its tokens hold until release is called.
func Input(text string) (input *parse.Input, release func()) {
	buffer, _ := buffers.Get().(*[]byte)
	// Without room for a closing zero, the library would copy the text once more.
	*buffer = append(slices.Grow((*buffer)[:0], len(text)+1), text...)
	return parse.NewInputBytes(*buffer), func() { buffers.Put(buffer) }
}

type jsonReader struct {
	file   string
	text   string
	input  *parse.Input
	parser *lenient.Parser
}

func (r *jsonReader) read(skip string) (Value, error) {
	enclosing := make([]Value, 0, 16) // the objects and arrays that have not ended; the innermost is last
	key := ""                         // of the next value
	for {
		expectsKey := r.parser.State() == lenient.ObjectKeyState
		kind, token := r.parser.Next()
		value := Value{Key: key}
		key = ""
		switch {
		case kind == lenient.ErrorGrammar:
			return Value{}, r.syntaxError()
		case kind == lenient.StartArrayGrammar && skip != "" && value.Key == skip:
			err := r.skipArray()
			if err != nil {
				return Value{}, err
			}
			continue
		case isStart(kind):
			if len(enclosing) == MaxDepth {
				return Value{}, tooDeep(r.file, 0)
			}
			enclosing = append(enclosing, value)
			continue
		case isEnd(kind):
			value = enclosing[len(enclosing)-1]
			enclosing = enclosing[:len(enclosing)-1]
		case expectsKey:
			key = scalarText(token)
			continue
		default:
			value.Text = scalarText(token)
		}
		if len(enclosing) == 0 {
			return value, nil
		}
		parent := &enclosing[len(enclosing)-1]
		parent.Items = append(parent.Items, value)
	}
}

func isStart(kind lenient.GrammarType) bool {
	return kind == lenient.StartObjectGrammar || kind == lenient.StartArrayGrammar
}

func isEnd(kind lenient.GrammarType) bool {
	return kind == lenient.EndObjectGrammar || kind == lenient.EndArrayGrammar
}

// skipArray reads to the end of the array that has just begun.
func (r *jsonReader) skipArray() error {
	for depth := 1; depth > 0; {
		kind, _ := r.parser.Next()
		switch {
		case kind == lenient.ErrorGrammar:
			return r.syntaxError()
		case isStart(kind):
			depth++
		case isEnd(kind):
			depth--
		}
	}
	return nil
}

func (r *jsonReader) syntaxError() error {
	line := lastLine(r.text[:min(r.input.Offset(), len(r.text))])
	syntax, isSyntax := errors.AsType[*parse.Error](r.parser.Err())
	if !isSyntax || errors.Is(r.parser.Err(), io.EOF) {
		return grid.Errorf(r.file, line, "the file is cut short")
	}
	return grid.Errorf(r.file, line, "%s", syntax.Message)
}

func scalarText(token []byte) string {
	text := string(token)
	if text == "null" {
		return ""
	}
	if len(text) < 2 || text[0] != '"' {
		return text
	}
	written := text[1 : len(text)-1]
	if !strings.Contains(written, `\`) {
		return written
	}
	var decoded string
	err := json.Unmarshal(token, &decoded)
	if err != nil {
		return written // Some programs do not escape backslashes, and such a string stands as written.
	}
	return decoded
}
