// Package literal reads the data that MAQAO writes as Lua or JSON into one kind
// of tree. The Lua is parsed and never run.
package literal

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
func (v Value) Get(path ...string) Value {
	if len(path) == 0 {
		return v
	}
	for _, item := range v.Items {
		if item.Key == path[0] {
			return item.Get(path[1:]...)
		}
	}
	return Value{}
}
