package engine

import (
	"os"
	"path/filepath"
	"strings"
)

// walPath returns where DuckDB keeps a database's log. It takes the first ? for
// the start of a URL's query, even in a folder's name, and puts .wal before it.
func walPath(database string) string {
	if before, after, ok := strings.Cut(database, "?"); ok {
		return before + ".wal?" + after
	}
	return database + ".wal"
}

// makeWALFolder makes the folder of the log, if that is not the database's own.
func (f *storeFile) makeWALFolder() error {
	if !strings.Contains(filepath.Dir(f.path), "?") {
		return nil
	}
	return os.MkdirAll(filepath.Dir(walPath(f.path)), 0o777)
}

// removeWALFolder removes what makeWALFolder made, unless a log is in it.
func (f *storeFile) removeWALFolder() {
	for dir := filepath.Dir(f.path); strings.Contains(dir, "?"); dir = filepath.Dir(dir) {
		_ = os.Remove(walPath(dir))
	}
}
