package files

import (
	"fmt"
	"io"
	"sync/atomic"
)

// Limits on one archive or stream. Beyond FreeSize, it may unpack to at most MaxRatio times its own size.
const (
	MaxEntries  = 1_000_000
	MaxUnpacked = 64 << 30
	FreeSize    = 1 << 30
	MaxRatio    = 500
	MaxPathLen  = 4096
)

// maxNodes limits a tree, in which one entry with a deep path makes many folders.
const maxNodes = 2 * MaxEntries

// admitEntry counts an entry against the limits, before any of it is unpacked.
func (u *unpacker) admitEntry(name string, size int64) error {
	u.entries++
	if u.entries > MaxEntries || len(u.tree.nodes) > maxNodes {
		return fmt.Errorf("the archive has more than the limit of %d entries", MaxEntries)
	}
	if len(name) > MaxPathLen {
		return fmt.Errorf("a path in the archive is longer than the limit of %d bytes", MaxPathLen)
	}
	return u.admitBytes(size)
}

// admitBytes counts unpacked bytes against the limits.
func (u *unpacker) admitBytes(size int64) error {
	// A stated size may be anything, and must not make the sum overflow.
	u.unpacked += min(max(size, 0), MaxUnpacked+1)
	if u.unpacked > MaxUnpacked {
		return fmt.Errorf("the archive unpacks to more than the limit of %d GiB", MaxUnpacked>>30)
	}
	if u.unpacked > FreeSize && u.unpacked/MaxRatio > u.packed.Load() {
		return fmt.Errorf("the archive unpacks to more than the limit of %d times its size", MaxRatio)
	}
	return u.ctx.Err()
}

// counted returns r such that the size of a stream, which is not known beforehand, grows as it is read.
func (u *unpacker) counted(r io.Reader) io.Reader {
	if u.packed.Load() > 0 {
		return r
	}
	return countingReader{reader: r, count: &u.packed}
}

// countingReader counts atomically, because some decompressors read ahead in a goroutine of their own.
type countingReader struct {
	reader io.Reader
	count  *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}
