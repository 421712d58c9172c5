package bulk

import (
	"encoding/binary"
	"runtime"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// text is duckdb_string_t. It has the length in 4 bytes, and then either
// the whole of a short string, or the first 4 bytes and a pointer to all.
type text [16]byte

const (
	// maxInlined is the length of the longest string that fits into a text.
	maxInlined = 12
	blockSize  = 64 << 10
)

// arena holds the long strings of one chunk, in pinned memory that C may point into.
type arena struct {
	pins   runtime.Pinner
	blocks [][]byte
	// current is the first block that may have room.
	current int
}

// reset empties the blocks, and keeps them for the next chunk.
func (a *arena) reset() {
	for i := range a.blocks {
		a.blocks[i] = a.blocks[i][:0]
	}
	a.current = 0
}

// text returns a string as DuckDB has it, good until reset.
func (a *arena) text(s string) text {
	// DuckDB relies on valid UTF-8, and does not check what comes in a chunk.
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\ufffd")
	}
	var t text
	binary.NativeEndian.PutUint32(t[:], uint32(len(s)))
	copy(t[4:], s)
	if len(s) > maxInlined {
		address := uintptr(a.add(s))
		binary.NativeEndian.PutUint64(t[8:], uint64(address))
	}
	return t
}

// add copies a string into a block that has room for it, and returns where it is.
func (a *arena) add(s string) unsafe.Pointer {
	for a.current < len(a.blocks) && cap(a.blocks[a.current])-len(a.blocks[a.current]) < len(s) {
		a.current++
	}
	if a.current == len(a.blocks) {
		block := make([]byte, 0, max(len(s), blockSize))
		a.pins.Pin(unsafe.SliceData(block))
		a.blocks = append(a.blocks, block)
	}
	start := len(a.blocks[a.current])
	a.blocks[a.current] = append(a.blocks[a.current], s...)
	return unsafe.Pointer(&a.blocks[a.current][start])
}
