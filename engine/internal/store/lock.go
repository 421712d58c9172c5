package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/perfql/perfql/internal/filelock"
)

// A POSIX lock belongs to the process, and so does not keep two DB values in
// one process apart. The process keeps its own count of who holds each file.
var process = struct {
	sync.Mutex
	files map[string]*holders
}{files: map[string]*holders{}}

// holders counts the DB values in this process that hold one file's lock.
type holders struct {
	count  int
	writer bool
	lock   *filelock.Lock
}

// lock takes the file's lock. If another holds it, the error is a *filelock.HeldError.
func (f *storeFile) lock(write bool) error {
	process.Lock()
	defer process.Unlock()
	h := process.files[f.path]
	if h != nil && (write || h.writer) {
		return &filelock.HeldError{Holder: "this program"}
	}
	if h == nil {
		lock, err := filelock.Take(f.path, write)
		if err != nil {
			return err
		}
		h = &holders{writer: write, lock: lock}
		process.files[f.path] = h
	}
	h.count++
	f.held = h
	return nil
}

// unlock lets go of the file's lock, if it is held.
func (f *storeFile) unlock() {
	process.Lock()
	defer process.Unlock()
	h := f.held
	if h == nil {
		return
	}
	f.held = nil
	h.count--
	if h.count > 0 {
		// DuckDB has closed a descriptor of the file, which ends a POSIX lock.
		h.lock.Renew()
		return
	}
	h.lock.Release()
	delete(process.files, f.path)
}

// whenUnlocked calls attach with the file's lock, which stays unless attach fails. Each
// new holder gets the full wait, so that a queue of jobs is served however long it is.
func (f *storeFile) whenUnlocked(ctx context.Context, write bool, attach func() error) error {
	var holder string
	var since time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := f.lock(write)
		if err == nil {
			err = attach()
		}
		if err == nil {
			return nil
		}
		f.unlock()
		current := lockHolder(err)
		if current == "" {
			return err
		}
		if holder == "" && f.wait > 0 {
			f.notify(fmt.Sprintf("%s is locked by %s; waiting up to %v", f.name, current, f.wait))
		}
		if current != holder {
			holder = current
			since = time.Now()
		}
		if time.Since(since) > f.wait {
			return fmt.Errorf("it is %w by %s", ErrLocked, holder)
		}
		// The pause is random, so that jobs which started together do not collide again.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
