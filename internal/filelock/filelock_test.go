package filelock_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/filelock"
	"github.com/perfql/perfql/internal/fixture"
)

// A pinned lock is in the way of its own process too, so one process can play both sides.
func TestPinnedLock(t *testing.T) {
	type access struct{ holderWrites, otherWrites bool }
	for _, c := range []access{{false, false}, {false, true}, {true, false}, {true, true}} {
		path := fixture.File(t, "db", "content")
		holder, err := filelock.Take(path, c.holderWrites)
		if err != nil {
			t.Fatal(err)
		}
		if err := holder.Pin(); err != nil {
			t.Fatal(err)
		}
		// Closing another descriptor of the file would end a POSIX lock.
		fixture.Read(t, path)

		err = try(path, c.otherWrites)
		_, isHeld := errors.AsType[*filelock.HeldError](err)
		if isHeld != (c.holderWrites || c.otherWrites) {
			t.Errorf("%+v: got %v", c, err)
		}
		if isHeld && !strings.Contains(err.Error(), fmt.Sprint("PID ", os.Getpid())) {
			t.Errorf("%+v: the holder is not named in %q", c, err)
		}
		holder.Renew()
		holder.Release()
		if err := try(path, true); err != nil {
			t.Errorf("%+v: after Release: %v", c, err)
		}
	}
}

func try(path string, write bool) error {
	lock, err := filelock.Take(path, write)
	if err == nil {
		lock.Release()
	}
	return err
}

func TestLockMakesNoFile(t *testing.T) {
	if err := try(t.TempDir()+"/missing", true); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestLockedFileIsReadThroughTheLock(t *testing.T) {
	lock, err := filelock.Take(fixture.File(t, "db", "content"), true)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Release()
	if got, err := io.ReadAll(lock.File()); string(got) != "content" {
		t.Errorf("got %q, %v", got, err)
	}
}
