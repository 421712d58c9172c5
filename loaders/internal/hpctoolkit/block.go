package hpctoolkit

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/perfql/perfql/loaders/internal/grid"
)

const (
	majorVersion = 4
	footerSize   = 8
)

// block is a part of a file, addressed by offsets in the file. It keeps its first fault, and after that
// every read gives zero, so that a reader need only look at err when it is done.
type block struct {
	file  string
	start uint64
	data  []byte
	err   error
}

func faultAt(file string, offset uint64, message string, args ...any) error {
	return grid.Errorf(file, 0, "at offset %d: %s", offset, fmt.Sprintf(message, args...))
}

func (b *block) fail(offset uint64, message string, args ...any) {
	if b.err == nil {
		b.err = faultAt(b.file, offset, message, args...)
	}
}

// holds reports whether the block has those bytes. It is a fault if not.
func (b *block) holds(offset, size uint64) bool {
	length := uint64(len(b.data))
	if offset < b.start || offset-b.start > length || size > length-(offset-b.start) {
		b.fail(offset, "%d bytes are missing; the file is cut or damaged", size)
	}
	return b.err == nil
}

func (b *block) bytes(offset, size uint64) []byte {
	if !b.holds(offset, size) {
		return make([]byte, size)
	}
	return b.data[offset-b.start:][:size]
}

func (b *block) u8(offset uint64) uint64 { return uint64(b.bytes(offset, 1)[0]) }
func (b *block) u16(offset uint64) uint64 {
	return uint64(binary.LittleEndian.Uint16(b.bytes(offset, 2)))
}
func (b *block) u32(offset uint64) uint64 {
	return uint64(binary.LittleEndian.Uint32(b.bytes(offset, 4)))
}
func (b *block) u64(offset uint64) uint64 { return binary.LittleEndian.Uint64(b.bytes(offset, 8)) }

// text returns the string that starts at an offset, and nothing for a null pointer.
func (b *block) text(offset uint64) string {
	if offset == 0 || !b.holds(offset, 1) {
		return ""
	}
	rest := b.data[offset-b.start:]
	text, _, ends := bytes.Cut(rest[:min(len(rest), MaxText)], []byte{0})
	if !ends {
		b.fail(offset, "a name does not end within the file or the limit of %d bytes", MaxText)
		return ""
	}
	return string(bytes.ToValidUTF8(text, []byte("\uFFFD")))
}

// array yields the offset of each element. A later minor version may have a stride above least.
// No count in the format has more than 32 bits, and no stride more than 16, so their product fits.
func (b *block) array(first, count, stride, least uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if count == 0 {
			return
		}
		if stride < least {
			b.fail(first, "a record has %d bytes, and needs %d", stride, least)
		}
		if !b.holds(first, count*stride) {
			return
		}
		for i := range count {
			if b.err != nil || !yield(first+i*stride) {
				return
			}
		}
	}
}

func (b *block) checkHeader(magic string) {
	if string(b.bytes(0, uint64(len(magic)))) != magic {
		b.fail(0, "the file does not start with %s", magic)
	}
	if version := b.u8(0x0e); version != majorVersion {
		b.fail(0x0e, "the format has version %d, and only %d can be read", version, majorVersion)
	}
}

// checkFooter is for a block that ends where its file does.
func (b *block) checkFooter(footer string) {
	if !bytes.HasSuffix(b.data, []byte(footer)) {
		b.fail(b.start+uint64(len(b.data)), "the file does not end in %s; it is cut or damaged", footer)
	}
}
