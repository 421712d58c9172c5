// Package filelock locks a file against DuckDB in other processes, in a way that lasts.
//
// DuckDB takes a POSIX lock on the whole file. A process loses such a lock when
// it closes any descriptor of the file, as SQL or Go code that reads it does. The
// lock of an open file description (OFD) has no such flaw, and other processes
// meet it as they do a POSIX lock, also on NFS and Lustre. But it conflicts with
// the POSIX lock of its own process too. So a Lock starts as a POSIX lock, which
// DuckDB can share, and Pin then turns one byte of it into an OFD lock.
package filelock

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// The pinned byte is at firstPin plus the holder's PID, since the system tells no
// PID for an OFD lock. That is far beyond the end of any file.
const firstPin = 1 << 60

// Unknown stands for a holder that the system does not name.
const Unknown = "another process"

// HeldError says that a lock is in the way.
type HeldError struct{ Holder string }

func (e *HeldError) Error() string { return "locked by " + e.Holder }

// Lock is a lock on a file, shared by readers or held by one writer.
type Lock struct {
	file *os.File
	kind int16
}

// Take locks a file without waiting. It changes nothing, and a reader needs no right to write.
func Take(path string, write bool) (*Lock, error) {
	l := &Lock{kind: unix.F_RDLCK}
	access := os.O_RDONLY
	if write {
		l.kind = unix.F_WRLCK
		access = os.O_RDWR
	}
	file, err := os.OpenFile(path, access, 0)
	if err != nil {
		return nil, err
	}
	l.file = file
	err = l.set(unix.F_SETLK, unix.Flock_t{Type: l.kind})
	if !write && errors.Is(err, errors.ErrUnsupported) {
		// A file system without locks can have no writer, so reading is safe.
		return l, nil
	}
	if err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

// File returns the open file, for reading. Closing another descriptor before Pin would drop the lock.
func (l *Lock) File() *os.File { return l.file }

// Pin makes the lock last until Release, whatever else the process opens and closes.
// A writer calls it after DuckDB has opened the file, which it could not do afterwards.
func (l *Lock) Pin() error {
	pin := unix.Flock_t{Type: l.kind, Start: firstPin + int64(os.Getpid()), Len: 1}
	if l.kind == unix.F_WRLCK {
		// The rest of the POSIX lock keeps others out meanwhile.
		if err := l.set(unix.F_SETLK, unix.Flock_t{Type: unix.F_UNLCK, Start: firstPin}); err != nil {
			return err
		}
	}
	err := l.set(setOFDLock, pin)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		// A system without OFD locks keeps the POSIX lock alone.
		return nil
	}
	return err
}

// Renew takes the POSIX lock again, for a system on which Pin can do nothing.
func (l *Lock) Renew() {
	_ = l.set(unix.F_SETLK, unix.Flock_t{Type: l.kind, Len: firstPin}) // If this fails, nothing can be done.
}

// Release ends the lock.
func (l *Lock) Release() {
	// A child process that is just starting shares the description, and would keep the pin.
	_ = l.set(setOFDLock, unix.Flock_t{Type: unix.F_UNLCK})
	_ = l.file.Close() // Nothing was written through it.
}

func (l *Lock) set(command int, lock unix.Flock_t) error {
	err := unix.FcntlFlock(l.file.Fd(), command, &lock)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES):
		return &HeldError{Holder: l.holder()}
	}
	return fmt.Errorf("the file system refuses a lock: %w", err)
}

// holder names the process whose lock is in the way.
func (l *Lock) holder() string {
	other := unix.Flock_t{Type: l.kind}
	err := unix.FcntlFlock(l.file.Fd(), unix.F_GETLK, &other)
	if err != nil || other.Type == unix.F_UNLCK {
		return Unknown
	}
	pid := int64(other.Pid)
	if other.Start > firstPin {
		pid = other.Start - firstPin
	}
	if pid <= 0 {
		return Unknown
	}
	name, err := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	if err != nil {
		// Only Linux tells the name, and only of a process on this machine.
		return fmt.Sprint("PID ", pid)
	}
	return fmt.Sprintf("%s (PID %d)", strings.TrimSpace(string(name)), pid)
}
