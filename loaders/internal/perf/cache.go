package perf

import (
	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/loaders/internal/calltree"
)

const (
	// maxCachedBytes bounds the cache, since a long recording can have ever new addresses.
	maxCachedBytes = 12 << 20
	// bytesPerEntry is about what the cache needs for a line besides its text.
	bytesPerEntry = 128
)

// sharedFrame is the frame of all lines with one text.
type sharedFrame struct {
	// id holds in tree alone, which is that of the event that last had the frame.
	tree *calltree.Tree
	id   calltree.FrameID
	frame
	moved *sharedFrame // It is what inFile last returned.
}

// inFile returns the same frame in another file, and leaves this one as its other lines need it.
func (f *sharedFrame) inFile(file string) *sharedFrame {
	if f.moved == nil || f.moved.file != file {
		f.moved = &sharedFrame{frame: frame{address: f.address, symbol: f.symbol, file: file}}
	}
	return f.moved
}

// frameCache parses the text of a frame once. A program makes its calls from few places, so most lines recur.
type frameCache struct {
	// A text is known by the same hash as a file's content is. Fetching it to compare would double the cost.
	frames map[xxh3.Uint128]*sharedFrame
	bytes  int
}

func (c *frameCache) frame(text []byte) (*sharedFrame, bool) {
	hash := xxh3.Hash128(text)
	if f, known := c.frames[hash]; known {
		return f, true
	}
	parsed, ok := parseFrame(trimEnd(string(text)))
	if !ok {
		return nil, false
	}
	if c.frames == nil || c.bytes > maxCachedBytes {
		*c = frameCache{frames: map[xxh3.Uint128]*sharedFrame{}}
	}
	f := &sharedFrame{frame: parsed}
	c.frames[hash] = f
	c.bytes += len(text) + bytesPerEntry
	return f, true
}
