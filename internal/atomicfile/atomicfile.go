// Package atomicfile writes a file so that it appears whole or not at all.
//
// The content goes to a hidden file in the same folder, and a rename then puts that in its place.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is written under another name, and takes its own on Commit.
type File struct {
	*os.File
	// target is the name that the file takes. It is "" for a device or a pipe, which is written directly.
	target    string
	committed bool
}

// Create starts a file. One that is there stays until Commit, and passes on its
// permissions; a link keeps pointing to it. A device or pipe is written directly.
func Create(name string) (*File, error) {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	old, err := os.Stat(name)
	if err == nil && !old.Mode().IsRegular() {
		f, err := os.OpenFile(name, os.O_WRONLY, 0)
		return &File{File: f}, err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	f, err := os.OpenFile(Sibling(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode|0o600)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write %s: %w", name, inner.Err)
	}
	if err != nil {
		return nil, err
	}
	if old != nil {
		// This undoes the umask. It may fail, since not every file system has modes.
		_ = f.Chmod(mode | 0o600)
	}
	return &File{File: f, target: name}, nil
}

// Sibling returns a hidden, unused name in the folder of name.
func Sibling(name string) string {
	return filepath.Join(filepath.Dir(name), ".perfql-"+rand.Text()[:12])
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	err := f.Close()
	if err == nil && f.target != "" {
		err = os.Rename(f.Name(), f.target)
	}
	f.committed = err == nil
	return err
}

// Discard removes the file unless it was committed.
func (f *File) Discard() {
	_ = f.Close()
	if !f.committed && f.target != "" {
		_ = os.Remove(f.Name()) // If this fails, nothing more can be done.
	}
}

// Write writes a whole file.
func Write(name string, data []byte) error {
	f, err := Create(name)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}
