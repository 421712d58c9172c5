// Package literal reads data that is written as Lua or JSON into one kind of
// tree, so that a caller need not know which of the two a profiler chose.
//
// A Value is a scalar, kept as text, or a list of values that may have keys. The
// Lua is parsed and never run. Faults are of type grid.Error.
package literal

import (
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
)

// Limits on one file. Real ones have a few kilobytes and a dozen levels.
const (
	MaxSize  = 32 << 20
	MaxDepth = 200
)

// Value is a scalar, or a table of values with or without keys.
type Value struct {
	Key   string
	Text  string // a string's content, or a number or boolean as written
	Items []Value
}

// Get returns the value at a path of keys, or the zero Value.
func (v Value) Get(keys ...string) Value {
	if len(keys) == 0 {
		return v
	}
	for _, item := range v.Items {
		if item.Key == keys[0] {
			return item.Get(keys[1:]...)
		}
	}
	return Value{}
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

// lastLine returns the number of the line on which text ends.
func lastLine(text string) int { return 1 + strings.Count(text, "\n") }
