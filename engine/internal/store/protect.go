package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// RealPath returns an absolute path with links resolved, as far as it exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// IsDatabase reports whether a path leads to the database file or to its log.
func (db *DB) IsDatabase(path string) bool {
	if db.file == nil {
		return false
	}
	path = RealPath(path)
	return path == db.file.path || path == walPath(db.file.path) || sameFile(path, db.file.path)
}

// Protect adds files that CheckOutput refuses, as it does the reports that were loaded.
func (db *DB) Protect(paths ...string) {
	for _, path := range paths {
		if path != "" {
			db.inputs = append(db.inputs, path)
		}
	}
}

// CheckOutput refuses a path at which writing would destroy the database or an input.
func (db *DB) CheckOutput(path string) error {
	if db.IsDatabase(path) {
		return fmt.Errorf("%s is the database; write to another file", path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // Only a file that exists can be destroyed.
	}
	target := RealPath(path)
	for _, input := range db.inputs {
		// An input may be this file, a report's folder that it is in, or something in this archive.
		if strings.HasPrefix(target, input+"/") || strings.HasPrefix(input, target+"/") || sameFile(input, target) {
			return fmt.Errorf("%s is an input, or part of one; write to another file", path)
		}
	}
	return nil
}
