// Package progress counts the bytes that a load reads, for a terminal to show.
//
// The Meter travels in the load's context, so that no format needs to know of it. Where the context
// has none, nothing is counted.
package progress

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// UnknownSize is the size of a stream.
const UnknownSize = -1

// Meter is the count of one load. Its zero value is ready for use, by several goroutines at once.
type Meter struct {
	total atomic.Int64

	mutex sync.Mutex
	open  []*reader
}

type meterKey struct{}

// With returns a context in which reading is counted by m.
func With(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

func meterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Add counts bytes that were handed to a format.
func Add(ctx context.Context, bytes int) {
	if m := meterOf(ctx); m != nil {
		m.total.Add(int64(bytes))
	}
}

// Total returns the sum of what Add has counted.
func (m *Meter) Total() int64 { return m.total.Load() }

// Position tells how far a file or stream has been read.
type Position struct{ Read, Size int64 }

// Largest returns the position in the largest of the files that are being watched. A stream counts
// as smaller than any file.
func (m *Meter) Largest() (Position, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.open) == 0 {
		return Position{}, false
	}
	largest := m.open[0]
	for _, r := range m.open {
		if r.size > largest.size {
			largest = r
		}
	}
	at := Position{Read: largest.read.Load(), Size: largest.size}
	if at.Size != UnknownSize {
		at.Read = min(at.Read, at.Size) // Parts of a zip file are read twice.
	}
	return at, true
}

// Watch returns r such that the meter knows how far it has been read, until done is called.
// The result is an io.ReaderAt if r is one.
func Watch(ctx context.Context, r io.Reader, size int64) (watched io.Reader, done func()) {
	m := meterOf(ctx)
	if m == nil {
		return r, func() {}
	}
	counted := &reader{source: r, size: size}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.open = append(m.open, counted)
	done = func() { m.forget(counted) }
	if file, ok := r.(io.ReaderAt); ok {
		return readerAt{counted, file}, done
	}
	return counted, done
}

func (m *Meter) forget(closed *reader) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.open = slices.DeleteFunc(m.open, func(r *reader) bool { return r == closed })
}

type reader struct {
	source io.Reader
	size   int64
	read   atomic.Int64
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.read.Add(int64(n))
	return n, err
}

type readerAt struct {
	*reader
	file io.ReaderAt
}

func (r readerAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	r.read.Add(int64(n))
	return n, err
}
