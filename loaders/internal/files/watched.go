package files

import (
	"context"
	"io"
	"io/fs"

	"github.com/perfql/perfql/internal/progress"
)

// OpenWatched opens a file as a stream whose progress a load can show. One that does not know its size
// is not watched, since it is drawn from another that is.
func (p Path) OpenWatched(ctx context.Context) (io.ReadCloser, error) {
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return file, nil //nolint:nilerr // It can be read all the same.
	}
	watched, done := progress.Watch(ctx, file, info.Size())
	return watchedFile{Reader: watched, file: file, done: done}, nil
}

type watchedFile struct {
	io.Reader
	file fs.File
	done func()
}

func (f watchedFile) Close() error {
	f.done()
	return f.file.Close()
}
