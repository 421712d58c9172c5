// Package files gives one view of the places that reports are read from: the
// disk, an fs.FS, a stream, and the inside of an archive.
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

// MaxSize limits a file that is read.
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
		return p.Name
	}
	return path.Join(p.Root, p.Name)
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
	for i, e := range found {
		entries[i] = Entry{e.Name(), e.Type()}
	}
	return entries, p.explain(err)
}

// Has reports whether a sorted listing has the name.
func Has(entries []Entry, name string) bool {
	_, ok := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	return ok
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

// Open opens the file.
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
	if p.FS == nil {
		data, err := readDisk(p.Name, buffer)
		return data, p.explain(err)
	}
	f, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, p.explain(err)
	}
	if info.Size() > MaxSize {
		return nil, p.explain(ErrTooLarge)
	}
	data := slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	_, err = io.ReadFull(f, data)
	return data, p.explain(err)
}

// explain makes an error name the file once, in the form that people know.
func (p Path) explain(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", p, err)
}
