// Package files gives one view of the places that reports are read from: the
// disk, an fs.FS, a stream, and the inside of an archive. It knows no profiler.
//
// A Path is a file or folder in any of them. Path.Open streams a file of any
// size, and Path.Read returns a whole one up to MaxSize.
//
// An archive or a stream can be read only once and in order, so a Spool keeps
// its content, lightly compressed, and gives Paths into it. No name from an
// archive is ever used on the disk: entries are keys in a tree in memory, and
// a symbolic link can only lead to another of them.
//
// Stamp tells without reading them whether files on the disk have changed.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// MaxSize limits a file that is read into memory whole.
const MaxSize = 256 << 20

// ErrTooLarge is the error for a file above MaxSize.
var ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)

// Path is a file or folder.
type Path struct {
	FS   fs.FS  // nil for the disk
	Name string // within FS; absolute on the disk
	Root string // where FS is, for people to read: an archive's path
}

// String returns where p is, as messages and origins give it.
func (p Path) String() string {
	if p.Root == "" {
		return ValidName(p.Name)
	}
	return ValidName(path.Join(p.Root, p.Name))
}

// Join returns the path of something below p.
func (p Path) Join(name string) Path {
	if p.Name == "." || p.Name == "/" {
		p.Name = path.Join(p.Name, name)
	} else {
		p.Name += "/" + name
	}
	return p
}

// Entry is one name in a folder.
type Entry struct {
	Name string
	Type fs.FileMode
}

// List returns a folder's entries, sorted by name.
func (p Path) List() ([]Entry, error) {
	var found []fs.DirEntry
	var err error
	if p.FS == nil {
		found, err = os.ReadDir(p.Name)
	} else {
		found, err = fs.ReadDir(p.FS, p.Name)
	}
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Type: entry.Type()}
	}
	return entries, p.explain(err)
}

// Has reports whether a sorted listing has the name.
func Has(entries []Entry, name string) bool {
	byName := func(entry Entry, name string) int { return strings.Compare(entry.Name, name) }
	_, found := slices.BinarySearchFunc(entries, name, byName)
	return found
}

// Stat describes the file, following links.
func (p Path) Stat() (info fs.FileInfo, err error) {
	if p.FS == nil {
		info, err = os.Stat(p.Name)
	} else {
		info, err = fs.Stat(p.FS, p.Name)
	}
	return info, p.explain(err)
}

// Open opens a file of any size as a stream. One on the disk or in a Spool is
// also an io.Seeker and an io.ReaderAt.
func (p Path) Open() (f fs.File, err error) {
	if p.FS == nil {
		f, err = os.Open(p.Name)
	} else {
		f, err = p.FS.Open(p.Name)
	}
	return f, p.explain(err)
}

// Read returns the whole of a regular file, in buffer if that has room.
func (p Path) Read(buffer []byte) ([]byte, error) {
	f, err := p.openWhole()
	if err != nil {
		return nil, p.explain(err)
	}
	defer f.Close()
	if !f.isRegular {
		return nil, p.explain(errors.New("not a regular file"))
	}
	if f.size > MaxSize {
		return nil, p.explain(ErrTooLarge)
	}
	data := slices.Grow(buffer[:0], int(f.size))[:f.size]
	_, err = io.ReadFull(f, data)
	if err != nil {
		return nil, p.explain(err)
	}
	return data, nil
}

// wholeFile is an open file that is to be read at one go.
type wholeFile struct {
	io.ReadCloser
	size      int64
	isRegular bool
}

func (p Path) openWhole() (wholeFile, error) {
	if p.FS == nil {
		return openOnDisk(p.Name)
	}
	f, err := p.FS.Open(p.Name)
	if err != nil {
		return wholeFile{}, err
	}
	info, err := f.Stat()
	if err != nil {
		return wholeFile{}, errors.Join(err, f.Close())
	}
	return wholeFile{f, info.Size(), info.Mode().IsRegular()}, nil
}

// explain makes an error name the file once, in the form that people know.
func (p Path) explain(err error) error {
	if err == nil {
		return nil
	}
	// An error that wraps one about another file, such as the spool's, keeps its own words.
	inner, hasPath := errors.AsType[*fs.PathError](err)
	if hasPath && err.Error() == inner.Error() {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", p, err)
}
