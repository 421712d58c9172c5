package madeup

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/mholt/archives"
)

// Files maps paths to contents.
type Files map[string]string

// Save puts the files below dir.
func (f Files) Save(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Under returns the files within a folder.
func (f Files) Under(folder string) Files {
	moved := Files{}
	for name, content := range f {
		moved[folder+"/"+name] = content
	}
	return moved
}

// Archives lists the kinds that Archive writes.
var Archives = []string{"zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"}

// Archive returns the files as an archive of one of the kinds in Archives.
func (f Files) Archive(ctx context.Context, kind string) (string, error) {
	format, _, err := archives.Identify(ctx, "."+kind, nil)
	archiver, ok := format.(archives.Archiver)
	if !ok {
		return "", fmt.Errorf("no archive of kind %s: %w", kind, err)
	}
	var list []archives.FileInfo
	for _, name := range slices.Sorted(maps.Keys(f)) {
		// The name need not be a valid path of an fs.FS, so each file has one of its own.
		one := fstest.MapFS{"file": {Data: []byte(f[name]), Mode: 0o644}}
		info, err := one.Stat("file")
		if err != nil {
			return "", err
		}
		open := func() (fs.File, error) { return one.Open("file") }
		list = append(list, archives.FileInfo{FileInfo: info, NameInArchive: name, Open: open})
	}
	var b bytes.Buffer
	err = archiver.Archive(ctx, &b, list)
	return b.String(), err
}
