package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// DuckDB guards a file with a POSIX lock, which belongs to the process: it does
// not keep two DB values in one process apart, and closing any descriptor of the
// file drops it. So the process keeps its own count of who holds each file.
var process struct {
	sync.Mutex
	files map[string]*holders
}

type holders struct {
	count  int
	writer bool
	keeper *os.File // restores the lock of the readers that remain
}

var errHeldHere = errors.New("Could not set lock: Conflicting lock is held in this program") //nolint:staticcheck // worded as DuckDB's

func (f *storeFile) lock(write bool) error {
	process.Lock()
	defer process.Unlock()
	h := process.files[f.path]
	if h != nil && (write || h.writer) {
		return errHeldHere
	}
	if process.files == nil {
		process.files = map[string]*holders{}
	}
	f.held = cmp.Or(h, &holders{writer: write})
	f.held.count++
	process.files[f.path] = f.held
	return nil
}

func (f *storeFile) unlock() {
	process.Lock()
	defer process.Unlock()
	h := f.held
	if f.held = nil; h == nil {
		return
	}
	if h.count--; h.count == 0 {
		_ = h.keeper.Close() // it may be nil, and was never written
		delete(process.files, f.path)
		return
	}
	if h.keeper == nil {
		h.keeper, _ = os.Open(f.path) // if it is gone, so is the need for a lock
	}
	_ = unix.FcntlFlock(h.keeper.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK})
}

// whenUnlocked calls attach until it no longer meets a lock. Each new holder
// gets the full wait, so that a queue of jobs is served however long it is.
func (db *DB) whenUnlocked(ctx context.Context, write bool, attach func() error) error {
	var holder string
	var since time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := db.file.lock(write)
		if err == nil {
			if err = attach(); err != nil {
				db.file.unlock()
			}
		}
		if err == nil || !strings.Contains(err.Error(), "Could not set lock") {
			return err
		}
		if now := lockHolder(err); now != holder {
			if holder == "" && db.options.Wait > 0 {
				db.notify(fmt.Sprintf("%s is locked by %s; waiting up to %v", db.options.Path, now, db.options.Wait))
			}
			holder, since = now, time.Now()
		}
		if time.Since(since) > db.options.Wait {
			return fmt.Errorf("it is still locked by %s; end that, or wait longer with --wait", holder)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}

func lockHolder(err error) string {
	if m := regexp.MustCompile(`held in (.*?(?:\(PID \d+\)|PID \d+|this program)(?: by user [\w-]+)?)`).FindStringSubmatch(err.Error()); m != nil {
		return m[1]
	}
	return "another process"
}
