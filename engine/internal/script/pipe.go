package script

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// throughFile gives write a path whose content goes to w: that of w itself if
// it is an empty file, and otherwise a pipe's.
func throughFile(ctx context.Context, w io.Writer, write func(ctx context.Context, path string) error) error {
	f, ok := w.(*os.File)
	if !ok || !isEmptyFile(f) {
		return throughPipe(ctx, w, write)
	}
	if err := write(ctx, pathOf(f)); err != nil {
		return err
	}
	_, err := f.Seek(0, io.SeekEnd)
	return err
}

// pathOf returns a path that leads to an open file, on Linux and on macOS.
func pathOf(f *os.File) string { return fmt.Sprint("/dev/fd/", f.Fd()) }

// isEmptyFile reports whether DuckDB can open f again, which empties it, with nothing lost.
func isEmptyFile(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o600 == 0o600
}

// throughPipe copies from a pipe to w while write fills it. It waits for the pipe's end
// only if write succeeds: after a COPY that failed, DuckDB may keep its end open until a later statement.
func throughPipe(ctx context.Context, w io.Writer, write func(ctx context.Context, path string) error) error {
	in, out, err := os.Pipe()
	if err != nil {
		return err
	}
	copying, stop := context.WithCancel(ctx)
	defer stop()
	gate := &gate{w: w}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(gate, in)
		copied <- err
		if err != nil {
			stop()
		}
	}()
	// DuckDB notices no interrupt while it waits to write, so what is no longer wanted must still be read.
	context.AfterFunc(copying, func() {
		gate.shut.Store(true)
		_, _ = io.Copy(io.Discard, in)
		_ = in.Close()
	})

	writeErr := write(copying, pathOf(out))
	closeErr := out.Close()
	err = cmp.Or(writeErr, closeErr)
	if err == nil {
		select {
		case err := <-copied:
			return cmp.Or(ctx.Err(), err)
		case <-copying.Done():
		}
	}
	gate.shut.Store(true)
	if _, isFile := w.(*os.File); isFile && ctx.Err() != nil {
		// A write may be stuck on a reader that has paused, so it is not waited for.
		return ctx.Err()
	}
	copyErr := gate.wait()
	return cmp.Or(ctx.Err(), copyErr, err)
}

// gate passes writes on until it is shut.
type gate struct {
	w    io.Writer
	shut atomic.Bool

	writing sync.Mutex
	err     error
}

func (g *gate) Write(p []byte) (n int, err error) {
	g.writing.Lock()
	defer g.writing.Unlock()
	if g.shut.Load() {
		return 0, io.ErrClosedPipe
	}
	n, g.err = g.w.Write(p)
	return n, g.err
}

// wait waits for a write that is under way, and returns the error of the last.
func (g *gate) wait() error {
	g.writing.Lock()
	defer g.writing.Unlock()
	return g.err
}
