package literal

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	lenient "github.com/tdewolff/parse/v2/json"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// JSON reads a JSON document, in which trailing commas are allowed. Arrays
// under the key skip are checked and left out.
func JSON(file, text, skip string) (Value, error) {
	if err := checkSize(file, text); err != nil {
		return Value{}, err
	}
	input := parse.NewInputString(text)
	parser := lenient.NewParser(input)
	fail := func(message string) (Value, error) {
		line := 1 + strings.Count(text[:min(input.Offset(), len(text))], "\n")
		return Value{}, grid.Errorf(file, line, "%s", message)
	}
	open := make([]Value, 0, 16)
	for key, skipped := "", 0; ; {
		isKey := parser.State() == lenient.ObjectKeyState
		kind, token := parser.Next()
		value := Value{Key: key}
		starts := kind == lenient.StartObjectGrammar || kind == lenient.StartArrayGrammar
		if kind != lenient.ErrorGrammar && (skipped > 0 || kind == lenient.StartArrayGrammar && key == skip && key != "") {
			if key = ""; starts {
				skipped++
			} else if kind == lenient.EndObjectGrammar || kind == lenient.EndArrayGrammar {
				skipped--
			}
			continue
		}
		switch kind {
		case lenient.ErrorGrammar:
			if syntax, ok := errors.AsType[*parse.Error](parser.Err()); ok && !errors.Is(parser.Err(), io.EOF) {
				return fail(syntax.Message)
			}
			return fail("the file is cut short")
		case lenient.StartObjectGrammar, lenient.StartArrayGrammar:
			if open, key = append(open, value), ""; len(open) > MaxDepth {
				return Value{}, tooDeep(file, 0)
			}
			continue
		case lenient.EndObjectGrammar, lenient.EndArrayGrammar:
			value, open = open[len(open)-1], open[:len(open)-1]
		default:
			if value.Text = scalar(token); isKey {
				key = value.Text
				continue
			}
		}
		if len(open) == 0 {
			return value, nil
		}
		top := &open[len(open)-1]
		top.Items, key = append(top.Items, value), ""
	}
}

func scalar(token []byte) string {
	text := string(token)
	if text == "null" {
		return ""
	}
	if len(text) < 2 || text[0] != '"' {
		return text
	}
	// MAQAO does not always escape backslashes: such a string stands as written.
	if !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	decoded := text[1 : len(text)-1]
	_ = json.Unmarshal(token, &decoded)
	return decoded
}

func checkSize(file, text string) error {
	if len(text) > MaxSize {
		return grid.Errorf(file, 0, "the file is larger than the limit of %d MiB for Lua and JSON", MaxSize>>20)
	}
	return nil
}

func tooDeep(file string, line int) error {
	return grid.Errorf(file, line, "data is nested deeper than the limit of %d levels", MaxDepth)
}
