package literal_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/perfql/perfql/loaders/internal/literal"
)

var withoutCases = map[string]string{
	"a = { skip = {\n{1},\n\"}\\\"\" }, b = {2} }": "a = { skip = {\n\n}, b = {2} }",
	`{"skip": [{"x": "]\\"}], "noskip": [1]}`:      `{"skip": [], "noskip": [1]}`,
	`a = "skip = {1}"`:                             `a = "skip = {1}"`,
	"skip = { -- }\n1 }":                           "skip = { -- }\n1 }",
	"skip = { '}', [[}]] }":                        "skip = { '}', [[}]] }",
	"skip = { {1}":                                 "skip = { {1}",
}

func TestWithout(t *testing.T) {
	for text, want := range withoutCases {
		if got := literal.Without(text, "skip"); got != want {
			t.Errorf("Without(%q) = %q, want %q", text, got, want)
		}
	}
}

func emptied(v literal.Value) literal.Value {
	result := literal.Value{Key: v.Key, Text: v.Text}
	if v.Key != "skip" {
		for _, item := range v.Items {
			result.Items = append(result.Items, emptied(item))
		}
	}
	return result
}

// Whatever Lua can be read gives the same values afterwards, apart from those under the key.
func FuzzWithout(f *testing.F) {
	for text := range withoutCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shorter := literal.Without(text, "skip")
		if strings.Count(shorter, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q has other lines", shorter)
		}
		want, err := literal.Lua("f", text)
		if err != nil {
			return
		}
		got, err := literal.Lua("f", shorter)
		if err != nil || !reflect.DeepEqual(emptied(got), emptied(want)) {
			t.Fatalf("%q gives %v and %v, want %v", shorter, got, err, want)
		}
	})
}
