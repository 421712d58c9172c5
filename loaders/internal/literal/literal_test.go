package literal

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/perfql/perfql/loaders/internal/grid"
)

func show(v Value) string {
	text := v.Text
	if v.Items != nil {
		var items []string
		for _, item := range v.Items {
			items = append(items, show(item))
		}
		text = "{" + strings.Join(items, " ") + "}"
	}
	if v.Key == "" {
		return text
	}
	return v.Key + "=" + text
}

func readJSON(file, text string) (Value, error) { return JSON(file, text, "skipped") }

func nested(open, end string, depth int) string {
	return strings.Repeat(open, depth) + "1" + strings.Repeat(end, depth)
}

var cases = []struct {
	read       func(file, text string) (Value, error)
	text, want string // want is the value, or the start of the error
}{
	{readJSON, `{"a": 1.50, "b": [true, null, "x",], "c": {"d": "e"},}`, "{a=1.50 b={true  x} c={d=e}}"},
	{readJSON, `["a\n\u00e9", "C:\dir"]`, "{a\né C:\\dir}"},
	{readJSON, `{"skipped": [[1], {"a": 2}], "b": {"skipped": 3}}`, "{b={skipped=3}}"},
	{readJSON, "{\"skipped\": [1,\n", "f:2: "},
	{readJSON, "{\n\"a\": [1", "f:2: the file is cut short"},
	{readJSON, "{\n\n\"a\" 1}", "f:3: expected colon"},
	{readJSON, nested("[", "]", MaxDepth), nested("{", "}", MaxDepth)},
	{readJSON, nested("[", "]", MaxDepth+1), "f: data is nested deeper"},
	{Lua, `a = "x"; t.u.b = -1.5; c, d = true, false`, "{a=x b=-1.5 c=true d=false}"},
	{Lua, `t = {1, k = {2}, ["a b"] = '\255'}`, "{t={1 k={2} a b=\ufffd}}"},
	{Lua, `print("x"); local l = 1; a = f(); b = 1 + 1; c = nil`, "{a= b= c=}"},
	{Lua, "a = {\n1,", "f:2: the file is cut short"},
	{Lua, "a = 1\nb = = 2", "f:2: syntax error"},
	{Lua, "a = " + nested("{", "}", MaxDepth), "{a=" + nested("{", "}", MaxDepth) + "}"},
	{Lua, "\na = " + nested("{", "}", MaxDepth+1), "f:2: data is nested deeper"},
	{Lua, "a = " + strings.Repeat("(", 1<<16), "f:1: data is nested deeper"},
	{Lua, "a = '" + strings.Repeat("{", 300) + "'", "{a=" + strings.Repeat("{", 300) + "}"},
	{Lua, "a = '" + strings.Repeat("{", 300), "f:1: "},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		value, err := c.read("f", c.text)
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && show(value) != c.want {
			t.Errorf("%.60q gives %q, %v; want %q", c.text, show(value), err, c.want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	text := strings.Repeat(" ", MaxSize+1)
	for _, read := range []func(file, text string) (Value, error){readJSON, Lua} {
		_, err := read("f", text)
		if err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestGet(t *testing.T) {
	value, err := Lua("f", "a = {b = 1, c = 2}")
	if err != nil || value.Get("a", "c").Text != "2" || show(value.Get("a", "x", "b")) != "" {
		t.Errorf("wrong values in %s, %v", show(value), err)
	}
}

func depthOf(v Value) (depth int) {
	for _, item := range v.Items {
		depth = max(depth, 1+depthOf(item))
	}
	return depth
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text[:min(len(c.text), 500)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = grid.Text([]byte(text))
		for _, read := range []func(file, text string) (Value, error){readJSON, Lua} {
			value, err := read("f", text)
			_, located := errors.AsType[*grid.Error](err)
			if err != nil && !located {
				t.Errorf("the error names no file: %v", err)
			}
			// Lua's assignments are one level above its tables.
			if depthOf(value) > MaxDepth+1 || !utf8.ValidString(show(value)) {
				t.Errorf("got %q", show(value))
			}
		}
	})
}
