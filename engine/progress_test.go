package engine_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/progress"
)

// watchedFS calls beforeRead with the number of bytes that each open file has given so far.
type watchedFS struct {
	files      fstest.MapFS
	beforeRead func(offset int64)
}

func (w watchedFS) Open(name string) (fs.File, error) {
	file, err := w.files.Open(name)
	return &watchedFile{File: file, beforeRead: w.beforeRead}, err
}

type watchedFile struct {
	fs.File
	beforeRead func(offset int64)
	offset     int64
}

func (f *watchedFile) Read(p []byte) (int, error) {
	f.beforeRead(f.offset)
	n, err := f.File.Read(p[:min(len(p), 4096)])
	f.offset += int64(n)
	return n, err
}

func (f *watchedFile) Seek(offset int64, whence int) (_ int64, err error) {
	f.offset, err = f.File.(io.Seeker).Seek(offset, whence)
	return f.offset, err
}

// largeFiles returns folded stacks, by themselves and packed.
func largeFiles() fstest.MapFS {
	var plain, zipped, archived bytes.Buffer
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		fmt.Fprintf(&plain, "main;f%d %d\n", random.IntN(50), 1+random.IntN(1e9))
	}
	// Writing to memory does not fail.
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(plain.Bytes())
	_ = zipper.Close()
	archive := tar.NewWriter(&archived)
	_ = archive.WriteHeader(&tar.Header{Name: "stacks", Size: int64(plain.Len())})
	_, _ = archive.Write(plain.Bytes())
	_ = archive.Close()
	return fstest.MapFS{
		"stacks":     {Data: plain.Bytes()},
		"stacks.gz":  {Data: zipped.Bytes()},
		"stacks.tar": {Data: archived.Bytes()},
	}
}

func TestALoadKnowsItsWayThroughAFile(t *testing.T) {
	t.Parallel()
	files := largeFiles()
	for name, file := range files {
		size := int64(len(file.Data))
		var meter progress.Meter
		var offset int64
		var seen progress.Position
		look := func(at int64) {
			if at > size*9/10 && offset == 0 {
				offset = at
				seen, _ = meter.Largest()
			}
		}
		ctx := progress.With(t.Context(), &meter)
		db := open(t, engine.Options{})
		if _, err := db.LoadFS(ctx, watchedFS{files, look}, engine.LoadOptions{}, name); err != nil {
			t.Fatal(err)
		}
		if want := (progress.Position{Read: offset, Size: size}); seen != want {
			t.Errorf("%s: the meter is at %v, want %v", name, seen, want)
		}
		if _, isOpen := meter.Largest(); isOpen {
			t.Errorf("%s: a file is still watched after the load", name)
		}
	}
}

func TestACancelledLoadDoesNotWaitForARead(t *testing.T) {
	t.Parallel()
	files := largeFiles()
	for name, file := range files {
		ctx, cancel := context.WithCancel(t.Context())
		hang := func(at int64) {
			if at > int64(len(file.Data))*9/10 {
				cancel()
				<-t.Context().Done()
			}
		}
		summary, err := open(t, engine.Options{}).LoadFS(ctx, watchedFS{files, hang}, engine.LoadOptions{}, name)
		if !errors.Is(err, context.Canceled) || len(summary.Reports) > 0 {
			t.Errorf("%s: got %v and %v", name, summary, err)
		}
	}
}
