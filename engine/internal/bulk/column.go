package bulk

import (
	"encoding/binary"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/schema"
)

// text is duckdb_string_t: a length, then up to 12 bytes, or the first 4 and a pointer to all.
type text [16]byte

const inlined = 12

// listEntry is duckdb_list_entry. A map is a list of keys with values.
type listEntry struct{ offset, length uint64 }

// arena holds the long strings of one chunk, in memory that C may point into.
type arena struct {
	pins   runtime.Pinner
	blocks [][]byte
	at     int
}

func (a *arena) reset() {
	for i := range a.blocks {
		a.blocks[i] = a.blocks[i][:0]
	}
	a.at = 0
}

func (a *arena) text(s string) (t text) {
	if !utf8.ValidString(s) { // DuckDB relies on it, and this path does not check
		s = strings.ToValidUTF8(s, "\ufffd")
	}
	binary.NativeEndian.PutUint32(t[:], uint32(len(s)))
	if copy(t[4:], s); len(s) <= inlined {
		return t
	}
	for a.at < len(a.blocks) && cap(a.blocks[a.at])-len(a.blocks[a.at]) < len(s) {
		a.at++
	}
	if a.at == len(a.blocks) {
		a.blocks = append(a.blocks, make([]byte, 0, max(len(s), 64<<10)))
		a.pins.Pin(unsafe.SliceData(a.blocks[a.at]))
	}
	start := len(a.blocks[a.at])
	a.blocks[a.at] = append(a.blocks[a.at], s...)
	binary.NativeEndian.PutUint64(t[8:], uint64(uintptr(unsafe.Pointer(&a.blocks[a.at][start]))))
	return t
}

// cells is consecutive rows of a slice.
type cells struct {
	first  unsafe.Pointer
	stride uintptr
	n      int
}

func field[T any](from cells, row int, offset uintptr) *T {
	return (*T)(unsafe.Add(from.first, uintptr(row)*from.stride+offset))
}

func slot[T any](data unsafe.Pointer, row int) *T {
	var cell T
	return (*T)(unsafe.Add(data, uintptr(row)*unsafe.Sizeof(cell)))
}

// column is one vector of the chunk being filled.
type column struct {
	schema.Column
	vector      mapping.Vector
	data, valid unsafe.Pointer

	keys, texts []text // of a map column's entries
	numbers     []float64
}

func (c *column) start(v mapping.Vector) {
	c.vector, c.data, c.valid = v, mapping.VectorGetData(v), nil
	c.keys, c.texts, c.numbers = c.keys[:0], c.texts[:0], c.numbers[:0]
}

func (c *column) setNull(row int) {
	if c.valid == nil {
		mapping.VectorEnsureValidityWritable(c.vector)
		c.valid = mapping.VectorGetValidity(c.vector)
	}
	*slot[uint64](c.valid, row/64) &^= 1 << (row % 64)
}

// fill sets n rows of a text column to one value.
func (c *column) fill(at, n int, value string, a *arena) {
	t := a.text(value)
	for row := at; row < at+n; row++ {
		if *slot[text](c.data, row) = t; value == "" {
			c.setNull(row)
		}
	}
}

func (c *column) write(at int, from cells, a *arena) {
	switch c.Type {
	case schema.Double:
		writeNumbers[float64](c, at, from)
	case schema.BigInt:
		writeNumbers[int64](c, at, from)
	case schema.Text:
		var last string
		var t text
		for i := range from.n {
			if s := *field[string](from, i, c.Offset); s != last {
				last, t = s, a.text(s)
			}
			if *slot[text](c.data, at+i) = t; last == "" && !c.Required {
				c.setNull(at + i)
			}
		}
	case schema.Boolean:
		for i := range from.n {
			*slot[bool](c.data, at+i) = *field[bool](from, i, c.Offset)
		}
	case schema.Timestamp:
		for i := range from.n {
			t := field[time.Time](from, i, c.Offset)
			if *slot[int64](c.data, at+i) = t.UnixMicro(); t.IsZero() {
				c.setNull(at + i)
			}
		}
	case schema.TextMap:
		writeMaps(c, at, from, a, func(v string) { c.texts = append(c.texts, a.text(v)) })
	case schema.DoubleMap:
		writeMaps(c, at, from, a, func(v float64) { c.numbers = append(c.numbers, v) })
	}
}

func writeNumbers[T float64 | int64](c *column, at int, from cells) {
	for i := range from.n {
		v := field[schema.Null[T]](from, i, c.Offset)
		if *slot[T](c.data, at+i) = v.V; !v.Valid {
			c.setNull(at + i)
		}
	}
}

func writeMaps[V string | float64](c *column, at int, from cells, a *arena, addValue func(V)) {
	for i := range from.n {
		m := *field[schema.Map[V]](from, i, c.Offset)
		*slot[listEntry](c.data, at+i) = listEntry{uint64(len(c.keys)), uint64(len(m))}
		if len(m) == 0 && !c.Required {
			c.setNull(at + i)
		}
		for _, e := range m {
			c.keys = append(c.keys, a.text(e.Key))
			addValue(e.Value)
		}
	}
}

// finish moves a map column's entries into its child vectors.
func (c *column) finish() {
	n := len(c.keys)
	if n == 0 {
		return
	}
	mapping.ListVectorReserve(c.vector, mapping.IdxT(n))
	mapping.ListVectorSetSize(c.vector, mapping.IdxT(n))
	entries := mapping.ListVectorGetChild(c.vector)
	keys := mapping.VectorGetData(mapping.StructVectorGetChild(entries, 0))
	values := mapping.VectorGetData(mapping.StructVectorGetChild(entries, 1))
	copy(unsafe.Slice((*text)(keys), n), c.keys)
	copy(unsafe.Slice((*text)(values), len(c.texts)), c.texts)
	copy(unsafe.Slice((*float64)(values), len(c.numbers)), c.numbers)
}
