package files

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxWindow is that of `zstd --long=31`, the largest that the program writes.
	maxWindow = 1 << 31

	// A frame states its window in the byte at windowOffset, as the logarithm less 10, times 8.
	windowOffset    = 5
	trialWindowLog  = 26
	trialWindow     = 1 << trialWindowLog
	trialWindowByte = (trialWindowLog - 10) << 3
)

// isSkippableFrame knows the frame of zstd that has no content. pzstd puts one before each of the others.
func isSkippableFrame(head []byte) bool {
	return len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
}

func newZstdReader(r io.Reader) (io.ReadCloser, error) {
	// With one goroutine, nothing reads r behind the caller's back.
	options := []zstd.DOption{zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1)}
	return archives.Zstd{DecoderOptions: options}.OpenReader(r)
}

func openZstd(r io.Reader) (io.ReadCloser, error) {
	start, whole, err := peek(r, 0)
	if err != nil {
		return nil, err
	}
	var frame zstd.Header
	if frame.Decode(start) != nil || frame.SingleSegment || frame.WindowSize <= trialWindow {
		return newZstdReader(whole)
	}
	long := &longZstdReader{unread: whole, consumed: new(bytes.Buffer)}
	_, _ = io.CopyN(long.consumed, whole, windowOffset+1) // These bytes have been seen.
	narrowed := append(bytes.Clone(start[:windowOffset]), trialWindowByte)
	long.ReadCloser, err = newZstdReader(io.MultiReader(bytes.NewReader(narrowed), io.TeeReader(whole, long.consumed)))
	return long, err
}

// longZstdReader reads what `zstd --long` wrote from a pipe, which states a window of up to 2 GiB however
// little it holds. The library would allocate all that at once. But content cannot refer back beyond its
// own start, so a small window does for the first part, and only longer content is started over.
type longZstdReader struct {
	io.ReadCloser
	unread    io.Reader
	consumed  *bytes.Buffer // The packed bytes so far. It is nil once the stated window is in use.
	delivered int64
}

func (z *longZstdReader) Read(p []byte) (int, error) {
	// The decoder works a block ahead, and so must be replaced well before its window is full.
	if z.consumed != nil && z.delivered >= trialWindow/2 {
		if err := z.startOver(); err != nil {
			return 0, err
		}
	}
	n, err := z.ReadCloser.Read(p[:min(len(p), blockSize)])
	z.delivered += int64(n)
	return n, err
}

func (z *longZstdReader) startOver() error {
	wide, err := newZstdReader(io.MultiReader(z.consumed, z.unread))
	if err != nil {
		return err
	}
	_ = z.Close() // It was only read.
	z.ReadCloser = wide
	z.consumed = nil
	_, err = io.CopyN(io.Discard, wide, z.delivered)
	return err
}
