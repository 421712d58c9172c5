package files

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/mholt/archives"
	"github.com/mikelolasagasti/xz"
)

// Decompressor returns the content of a compressed stream. One that ends early gives io.ErrUnexpectedEOF.
type Decompressor func(io.Reader) (io.ReadCloser, error)

// DecompressorFor returns what reads a file with these first bytes, or nil if it is not compressed.
func DecompressorFor(head []byte) Decompressor {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return openGzip
	case bytes.HasPrefix(head, []byte(zstdMagic)), isSkippableFrame(head):
		return openZstd
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return openXz
	case bytes.HasPrefix(head, []byte("BZh")):
		return archives.Bz2{}.OpenReader
	}
	return nil
}

func openGzip(r io.Reader) (io.ReadCloser, error) {
	packed := bufio.NewReaderSize(r, bufferSize)
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return io.NopCloser(&gzipReader{packed: packed, member: member}), nil
}

// gzipReader reads the members of a gzip file one by one. The library would take the zeros with which
// tar and dd fill their last block for a damaged header.
type gzipReader struct {
	packed *bufio.Reader
	member *gzip.Reader
	err    error
}

func (g *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		n, g.err = g.member.Read(p)
		if errors.Is(g.err, io.EOF) {
			g.err = g.nextMember()
		}
	}
	return n, g.err
}

// nextMember returns io.EOF if only zeros are left.
func (g *gzipReader) nextMember() error {
	for {
		next, err := g.packed.ReadByte()
		if err != nil {
			return err
		}
		if next != 0 {
			break
		}
	}
	_ = g.packed.UnreadByte() // It cannot fail after ReadByte.
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}

func openXz(r io.Reader) (io.ReadCloser, error) {
	plain, err := xz.NewReader(r, xz.DefaultDictMax)
	if err != nil {
		return nil, xzError(err)
	}
	return io.NopCloser(xzReader{plain}), nil
}

type xzReader struct{ plain io.Reader }

func (x xzReader) Read(p []byte) (int, error) {
	n, err := x.plain.Read(p)
	return n, xzError(err)
}

// xzError gives the library's error for a lack of input the value that the other decompressors use.
func xzError(err error) error {
	if errors.Is(err, xz.ErrBuf) {
		return io.ErrUnexpectedEOF
	}
	return err
}
