package format

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/perfql/perfql/internal/progress"
	"github.com/perfql/perfql/loaders/internal/files"
)

// Recognizer is a Format that knows files which it cannot read, so that the user learns what to give instead.
type Recognizer interface {
	// Recognize is asked about each file before any format may claim it.
	Recognize(Candidate) (Unread, bool)
	// NamedLikeReport tells by the names in its path whether a file that cannot be seen was a report.
	NamedLikeReport(segments []string) bool
}

// Unread describes a file that is recognised and not read. It is an error if the user named the file.
type Unread struct {
	// Reason says what the file is, and what to give instead.
	Reason string
	// WasReport is set if it looks as if it came from a report. A search passes over any other in silence.
	WasReport bool
}

// UnreadError is the error for such a file.
type UnreadError struct{ Path, Reason string }

func (e *UnreadError) Error() string { return e.Path + ": " + e.Reason }

// PointerReason is the Reason for a file of which IsPointer is true.
const PointerReason = "this is a git-LFS pointer, and not the file itself; fetch that with `git lfs pull`"

const pointerStart = "version https://git-lfs.github.com/spec/"

// IsPointer reports whether a file's first bytes are those that git-LFS leaves in place of a file.
func IsPointer(head []byte) bool { return bytes.HasPrefix(head, []byte(pointerStart)) }

func pointerError(file files.Path) error {
	return &UnreadError{Path: file.String(), Reason: PointerReason}
}

// OpenContent opens a file as a stream that fails once ctx is done, unless a git-LFS pointer stands in its place.
func OpenContent(ctx context.Context, file files.Path) (io.ReadCloser, error) {
	opened, err := file.OpenWatched(ctx)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(opened, len(pointerStart))
	head, err := buffered.Peek(len(pointerStart))
	if IsPointer(head) {
		err = pointerError(file)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, opened.Close())
	}
	return content{ctx: ctx, reader: buffered, Closer: opened}, nil
}

// content is an open file, which can be read until ctx is done.
type content struct {
	ctx    context.Context
	reader io.Reader
	io.Closer
}

func (c content) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.reader.Read(p)
	progress.Add(c.ctx, n)
	return n, err
}
