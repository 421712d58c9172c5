package ingest

import (
	"context"
	"io/fs"
	"time"

	"github.com/perfql/perfql/loaders"
)

// timeToStop is how long cancelled work is waited for.
const timeToStop = 100 * time.Millisecond

// unlessCancelled returns what work gives, or the error of ctx soon after that is done.
//
// The loaders notice a cancellation when they next read. Until then they may compute for seconds, or wait
// on a pipe or a slow disk for ever. Such work is left to end by itself, so it must not touch the database.
func unlessCancelled[T any](ctx context.Context, work func() T) (T, error) {
	result := make(chan T, 1)
	go func() { result <- work() }()
	select {
	case r := <-result:
		return r, nil
	case <-ctx.Done():
	}
	select {
	case r := <-result:
		return r, nil
	case <-time.After(timeToStop):
		var nothing T
		return nothing, ctx.Err()
	}
}

// find searches the paths. The files of a search that is left behind are closed by the garbage collector.
func (l *load) find(ctx context.Context, fsys fs.FS, paths []string) (*loaders.Found, error) {
	search := loaders.Search{Args: paths, Stdin: l.options.Stdin, FS: fsys, Avoid: l.db.FilePath()}
	return unlessCancelled(ctx, func() *loaders.Found { return loaders.Find(ctx, search) })
}

// readUnlessCancelled returns what read gives for a source, or else the error of ctx.
func readUnlessCancelled(ctx context.Context, s *loaders.Source, read func() parsed) parsed {
	p, err := unlessCancelled(ctx, read)
	if err != nil {
		return parsed{source: s, err: err}
	}
	return p
}
