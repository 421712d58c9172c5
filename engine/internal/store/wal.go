package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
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

// commitToFile makes every commit a checkpoint, without the log. What is committed
// is then in the file itself, and a kill leaves no log that could reach another file.
const commitToFile = "SET checkpoint_threshold = '0 bytes'; SET auto_checkpoint_skip_wal_threshold = 0"

// setLogAside gives the log, if there is one, a name under which DuckDB neither applies nor deletes it.
func (f *storeFile) setLogAside() error {
	log := walPath(f.path)
	aside := log + ".stale-" + time.Now().Format("20060102-150405-") + rand.Text()[:4]
	// DuckDB has two more logs during a checkpoint and a recovery. The main one goes last, for it leads to them.
	for _, suffix := range []string{".checkpoint", ".recovery", ""} {
		from := log + suffix
		err := os.Rename(from, aside+suffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return fmt.Errorf("cannot set aside a log from another state of the file: %w", err)
		}
		f.notify(fmt.Sprintf("%s is from another state of %s, and was not applied; it is set aside as %s",
			from, f.name, aside+suffix))
	}
	return nil
}

// pathToAttach keeps a stale log from DuckDB. It needs the file's lock. A writer sets the
// log aside. A reader may not, and DuckDB cannot be told to ignore a log, so it gets the
// path of a temporary copy, which the caller removes as soon as that is open.
func (f *storeFile) pathToAttach(write bool) (string, error) {
	database := f.held.lock.File()
	stale, err := isStaleLog(walPath(f.path), database)
	switch {
	case err != nil || !stale:
		return f.path, err
	case write:
		return f.path, f.setLogAside()
	case f.readOnly && !f.toldOfLog:
		f.toldOfLog = true
		f.notify(fmt.Sprintf("%s is from another state of %s, and is not applied; the next load sets it aside",
			walPath(f.path), f.name))
	}
	return temporaryCopy(database)
}

func temporaryCopy(f *os.File) (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	duplicate, err := os.CreateTemp("", "perfql-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(duplicate, io.NewSectionReader(f, 0, info.Size()))
	closeErr := duplicate.Close()
	if err := cmp.Or(err, closeErr); err != nil {
		return "", errors.Join(err, os.Remove(duplicate.Name()))
	}
	return duplicate.Name(), nil
}
