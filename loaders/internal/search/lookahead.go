package search

import (
	"bytes"
	"io"

	"github.com/perfql/perfql/loaders/internal/format"
)

// lookahead lets several formats see the start of a file or stream, and loses none of it.
type lookahead struct {
	source io.Reader
	seen   bytes.Buffer
	err    error // Why source has no more: io.EOF, or a fault that whoever reads it all must learn of.
}

// start returns the first n bytes, or all if there are fewer.
func (l *lookahead) start(n int) []byte {
	if missing := n - l.seen.Len(); missing > 0 && l.err == nil {
		_, l.err = io.CopyN(&l.seen, l.source, int64(missing))
	}
	return l.seen.Bytes()[:min(n, l.seen.Len())]
}

func (l *lookahead) head() []byte { return l.start(format.HeadSize) }

func (l *lookahead) candidate(at Location) format.Candidate {
	// The buffer may move its content when it grows.
	head := bytes.Clone(l.head())
	return format.Candidate{Segments: at.segments, Given: at.Given, Head: head, Start: l.start}
}

// preview returns a reader from the first byte on, after which all can be read again.
func (l *lookahead) preview() io.Reader { return &replay{from: l, remembers: true} }

// whole returns a reader from the first byte on, for the last to read.
func (l *lookahead) whole() io.Reader { return &replay{from: l} }

// rewound is whole for a file. Where it can, it returns the file itself and its size, so that the
// directory of a zip file can be read in place. Otherwise the size is 0.
func (l *lookahead) rewound() (io.Reader, int64) {
	file, ok := l.source.(io.ReadSeeker)
	if !ok {
		return l.whole(), 0
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return l.whole(), 0
	}
	_, _ = file.Seek(0, io.SeekStart) // If it fails, reading finds an archive that is cut short.
	return file, size
}

type replay struct {
	from      *lookahead
	offset    int
	remembers bool
}

func (r *replay) Read(p []byte) (int, error) {
	if r.remembers {
		r.from.start(r.offset + len(p))
	}
	if seen := r.from.seen.Bytes(); r.offset < len(seen) {
		n := copy(p, seen[r.offset:])
		r.offset += n
		return n, nil
	}
	if r.from.err != nil {
		return 0, r.from.err
	}
	return r.from.source.Read(p)
}
