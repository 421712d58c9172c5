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
	open  []*Task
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
	for _, task := range m.open {
		if task.size > largest.size {
			largest = task
		}
	}
	at := Position{Read: largest.read.Load(), Size: largest.size}
	if at.Size != UnknownSize {
		at.Read = min(at.Read, at.Size) // Parts of a zip file are read twice.
	}
	return at, true
}

// Task is the way through one file or stream. Its zero value is one that no Meter knows of.
type Task struct {
	meter *Meter
	size  int64
	read  atomic.Int64
}

// Begin returns a task that is watched until its End.
func Begin(ctx context.Context, size int64) *Task {
	m := meterOf(ctx)
	task := &Task{meter: m, size: size}
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.open = append(m.open, task)
	}
	return task
}

// Reach tells how far a parser is in a file that it holds whole.
func (t *Task) Reach(offset int) { t.read.Store(int64(offset)) }

// End stops the watching.
func (t *Task) End() {
	if m := t.meter; m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.open = slices.DeleteFunc(m.open, func(other *Task) bool { return other == t })
	}
}

// Watch returns r such that the meter knows how far it has been read, until done is called.
// The result is an io.ReaderAt if r is one.
func Watch(ctx context.Context, r io.Reader, size int64) (watched io.Reader, done func()) {
	counted := reader{source: r, task: Begin(ctx, size)}
	if file, ok := r.(io.ReaderAt); ok {
		return readerAt{counted, file}, counted.task.End
	}
	return counted, counted.task.End
}

type reader struct {
	source io.Reader
	task   *Task
}

func (r reader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.task.read.Add(int64(n))
	return n, err
}

type readerAt struct {
	reader
	file io.ReaderAt
}

func (r readerAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	r.task.read.Add(int64(n))
	return n, err
}
