package bulk

import (
	"time"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/schema"
)

// listEntry is duckdb_list_entry. A map is a list of keys with values.
type listEntry struct{ offset, length uint64 }

// rowSpan is consecutive rows of a Go slice.
type rowSpan struct {
	first  unsafe.Pointer
	stride uintptr
	count  int
}

// field returns the field at an offset in one of the rows.
func field[T any](from rowSpan, row int, offset uintptr) *T {
	return (*T)(unsafe.Add(from.first, uintptr(row)*from.stride+offset))
}

// slot returns an element of a C array.
func slot[T any](array unsafe.Pointer, index int) *T {
	var element T
	return (*T)(unsafe.Add(array, uintptr(index)*unsafe.Sizeof(element)))
}

// column is one vector of the chunk being filled.
type column struct {
	schema.Column
	vector mapping.Vector
	data   unsafe.Pointer
	// validity has a bit for each row, which is 0 for NULL. It is nil until there is one.
	validity unsafe.Pointer

	// The entries of a map or a list wait here until the chunk is full, since their number is not known before.
	keys     []text
	texts    []text
	numbers  []float64
	integers []int64
}

func (c *column) start(v mapping.Vector) {
	c.vector = v
	c.data = mapping.VectorGetData(v)
	c.validity = nil
	c.keys = c.keys[:0]
	c.texts = c.texts[:0]
	c.numbers = c.numbers[:0]
	c.integers = c.integers[:0]
}

func (c *column) setNull(row int) {
	if c.validity == nil {
		mapping.VectorEnsureValidityWritable(c.vector)
		c.validity = mapping.VectorGetValidity(c.vector)
	}
	*slot[uint64](c.validity, row/64) &^= 1 << (row % 64)
}

// fill sets count rows of a text column to one value, from the row at on. Empty text is NULL.
func (c *column) fill(at, count int, value string, a *arena) {
	t := a.text(value)
	for row := at; row < at+count; row++ {
		*slot[text](c.data, row) = t
		if value == "" {
			c.setNull(row)
		}
	}
}

// write copies the column's field of each row into the vector, from the row at on.
func (c *column) write(at int, from rowSpan, a *arena) {
	switch c.Type {
	case schema.Double:
		writeNumbers[float64](c, at, from)
	case schema.BigInt:
		writeNumbers[int64](c, at, from)
	case schema.Text:
		writeTexts(c, at, from, a)
	case schema.Boolean:
		writeBooleans(c, at, from)
	case schema.Timestamp:
		writeTimes(c, at, from)
	case schema.TextMap:
		writeMaps(c, at, from, a, func(v string) { c.texts = append(c.texts, a.text(v)) })
	case schema.DoubleMap:
		writeMaps(c, at, from, a, func(v float64) { c.numbers = append(c.numbers, v) })
	case schema.TextList:
		c.texts = writeLists(c, at, from, c.texts, a.text)
	case schema.BigIntList:
		c.integers = writeLists(c, at, from, c.integers, func(v int64) int64 { return v })
	}
}

func writeNumbers[T float64 | int64](c *column, at int, from rowSpan) {
	for i := range from.count {
		number := field[schema.Null[T]](from, i, c.Offset)
		*slot[T](c.data, at+i) = number.V
		if !number.Valid {
			c.setNull(at + i)
		}
	}
}

func writeTexts(c *column, at int, from rowSpan, a *arena) {
	// Neighbouring rows often have the same text, such as a module's name, and then share one copy.
	var previous string
	var t text
	for i := range from.count {
		s := *field[string](from, i, c.Offset)
		if s != previous {
			previous = s
			t = a.text(s)
		}
		*slot[text](c.data, at+i) = t
		if s == "" && !c.Required {
			c.setNull(at + i)
		}
	}
}

func writeBooleans(c *column, at int, from rowSpan) {
	for i := range from.count {
		*slot[bool](c.data, at+i) = *field[bool](from, i, c.Offset)
	}
}

func writeTimes(c *column, at int, from rowSpan) {
	for i := range from.count {
		t := field[time.Time](from, i, c.Offset)
		*slot[int64](c.data, at+i) = t.UnixMicro()
		if t.IsZero() {
			c.setNull(at + i)
		}
	}
}

func writeMaps[V string | float64](c *column, at int, from rowSpan, a *arena, addValue func(V)) {
	for i := range from.count {
		m := *field[schema.Map[V]](from, i, c.Offset)
		*slot[listEntry](c.data, at+i) = listEntry{offset: uint64(len(c.keys)), length: uint64(len(m))}
		if len(m) == 0 && !c.Required {
			c.setNull(at + i)
		}
		for _, e := range m {
			c.keys = append(c.keys, a.text(e.Key))
			addValue(e.Value)
		}
	}
}

// writeLists appends the elements of each row's list to those that wait, and returns them all.
func writeLists[Element, Stored any](c *column, at int, from rowSpan, waiting []Stored, convert func(Element) Stored) []Stored {
	for i := range from.count {
		list := *field[[]Element](from, i, c.Offset)
		*slot[listEntry](c.data, at+i) = listEntry{offset: uint64(len(waiting)), length: uint64(len(list))}
		if len(list) == 0 && !c.Required {
			c.setNull(at + i)
		}
		for _, element := range list {
			waiting = append(waiting, convert(element))
		}
	}
	return waiting
}

// finish moves the entries of a map or a list into the column's child vectors.
func (c *column) finish() {
	n := max(len(c.keys), len(c.texts), len(c.integers))
	if n == 0 {
		return
	}
	mapping.ListVectorReserve(c.vector, mapping.IdxT(n))
	mapping.ListVectorSetSize(c.vector, mapping.IdxT(n))
	entries := mapping.ListVectorGetChild(c.vector)
	if c.Type == schema.TextList || c.Type == schema.BigIntList {
		elements := mapping.VectorGetData(entries)
		copy(unsafe.Slice((*text)(elements), len(c.texts)), c.texts)
		copy(unsafe.Slice((*int64)(elements), len(c.integers)), c.integers)
		return
	}
	keys := mapping.VectorGetData(mapping.StructVectorGetChild(entries, 0))
	values := mapping.VectorGetData(mapping.StructVectorGetChild(entries, 1))
	copy(unsafe.Slice((*text)(keys), n), c.keys)
	copy(unsafe.Slice((*text)(values), len(c.texts)), c.texts)
	copy(unsafe.Slice((*float64)(values), len(c.numbers)), c.numbers)
}
