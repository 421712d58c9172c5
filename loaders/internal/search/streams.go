package search

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/perfql/perfql/internal/progress"
	"github.com/perfql/perfql/loaders/internal/files"
)

// The spool keeps files whole, and so limits their size. A format that reads streams does not go through
// it: a compressed file is decompressed as it is read, and a pipe is copied to a temporary file.

// compressedMatch is a claim on what a compressed file holds.
type compressedMatch struct {
	Match
	decompress files.Decompressor
}

// askDecompressed offers the content of a compressed file, and accepts a claim that streams it. It also
// accepts one on binary content, which may be a tar that unpacking would take apart.
func (w *walker) askDecompressed(at Location, content *lookahead) (compressedMatch, bool) {
	decompress := files.DecompressorFor(content.head())
	if decompress == nil {
		return compressedMatch{}, false
	}
	plain, err := decompress(content.preview())
	if err != nil {
		return compressedMatch{}, false // Unpacking it says what is wrong.
	}
	defer plain.Close()
	inner, _ := unpackedAt(at)
	candidate := (&lookahead{source: plain}).candidate(inner)
	match, claimed := w.ask(candidate)
	accepted := !isUnsure(match, claimed) && (match.Claim.Streams || mayBePacked(candidate.Head))
	return compressedMatch{match, decompress}, accepted
}

func (w *walker) addDecompressed(match compressedMatch, at Location) {
	inner, name := unpackedAt(at)
	open := func() (fs.File, error) {
		packed, err := at.Path.OpenWatched(w.ctx)
		if err != nil {
			return nil, err
		}
		plain, err := match.decompress(packed)
		if err != nil {
			return nil, errors.Join(err, packed.Close())
		}
		return streamFile{plain, func() error { return errors.Join(plain.Close(), packed.Close()) }}, nil
	}
	inner.Path = files.Path{FS: openFunc(open), Name: name, Root: at.Path.String()}
	if !match.Claim.Streams {
		held, err := w.holdInSpool(inner.Path)
		if err != nil {
			w.fail(err)
			return
		}
		inner.Path = held
	}
	w.add(match.Match, inner)
}

// holdInSpool returns a copy of a stream that can be read whole.
func (w *walker) holdInSpool(stream files.Path) (files.Path, error) {
	content, err := stream.Open()
	if err != nil {
		return files.Path{}, err
	}
	defer content.Close()
	held, err := w.result.spool.Hold(w.ctx, content, stream.Name)
	if err != nil {
		return files.Path{}, fmt.Errorf("%s: %w", stream.Root, err)
	}
	held.Root = stream.Root
	return held, nil
}

// holdOnDisk copies a stream to a temporary file that has no name, so that nothing is left behind.
func (w *walker) holdOnDisk(r io.Reader, name string) (files.Path, error) {
	file, err := os.CreateTemp("", "perfql-")
	if err != nil {
		return files.Path{}, fmt.Errorf("%s: no room to keep it; set TMPDIR: %w", name, err)
	}
	w.result.held = append(w.result.held, file)
	if err := os.Remove(file.Name()); err != nil {
		return files.Path{}, err
	}
	var size int64
	for err == nil {
		const step = 1 << 20
		var copied int64
		copied, err = io.CopyN(file, r, step)
		size += copied
		if w.ctx.Err() != nil {
			err = w.ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return files.Path{}, fmt.Errorf("%s: %w", name, err)
	}
	open := func() (fs.File, error) {
		content, done := progress.Watch(w.ctx, io.NewSectionReader(file, 0, size), size)
		closed := func() error {
			done()
			return nil
		}
		return streamFile{content, closed}, nil
	}
	return files.Path{FS: openFunc(open), Name: name}, nil
}

// openFunc is an fs.FS of one file.
type openFunc func() (fs.File, error)

func (open openFunc) Open(string) (fs.File, error) { return open() }

// streamFile is a file that can only be read from start to end.
type streamFile struct {
	io.Reader
	close func() error
}

func (f streamFile) Close() error             { return f.close() }
func (streamFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
