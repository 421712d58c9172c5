package stacks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/secret"
)

// file is a run's profile, before it is written.
type file struct {
	path    string
	content []byte
}

// Export writes a file for each run to dir. If a file with other content is in the way, it writes none.
func Export(ctx context.Context, db *script.Session, dir string, format script.Format) error {
	files, err := encodeRuns(ctx, db, dir, format)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return errors.New("no run has call paths or functions to export")
	}
	for _, f := range files {
		if err := db.Store().CheckOutput(f.path); err != nil {
			return err
		}
		if f.isBlocked() {
			return fmt.Errorf("%s is there already, with other content; move it, or export to another folder", f.path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := atomicfile.Write(f.path, f.content); err != nil {
			return err
		}
		db.Store().Notify("wrote " + f.path)
	}
	return nil
}

func encodeRuns(ctx context.Context, db *script.Session, dir string, format script.Format) ([]file, error) {
	runs, err := readRuns(ctx, db)
	if err != nil {
		return nil, err
	}
	var files []file
	taken := fileNames{}
	for _, run := range runs {
		label := run.report + ":" + secret.Label(run.run)
		found, err := run.read(ctx, db)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
		if len(found.paths) == 0 {
			db.Store().Notify(label + " is left out: it has neither call paths nor functions with a share")
			continue
		}
		var content bytes.Buffer
		if err := found.write(&content, format); err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
		name := taken.claim(label) + "." + string(format)
		files = append(files, file{path: filepath.Join(dir, name), content: content.Bytes()})
	}
	return files, nil
}

func (f file) isBlocked() bool {
	info, err := os.Lstat(f.path)
	if err != nil {
		return false
	}
	if !info.Mode().IsRegular() || info.Size() != int64(len(f.content)) {
		return true
	}
	content, err := os.ReadFile(f.path)
	return err != nil || !bytes.Equal(content, f.content)
}

// fileNames has the names in use, in lower case, since some file systems do not tell the cases apart.
type fileNames map[string]bool

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9@.=+_-]+`)

// claim returns an unused name for a file, without folders.
func (taken fileNames) claim(label string) string {
	const longest = 200
	base := strings.TrimLeft(unfitForFileName.ReplaceAllString(label, "_"), ".-")
	base = base[:min(len(base), longest)]
	name := base
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	taken[strings.ToLower(name)] = true
	return name
}
