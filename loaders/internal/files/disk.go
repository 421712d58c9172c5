package files

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// descriptor is an open file on the disk. A report has thousands of small files, and an os.File, which is
// offered to the runtime's poller and watched by the collector, costs as much as reading one of them.
type descriptor int

// openOnDisk does not wait for a named pipe to get a writer.
func openOnDisk(name string) (wholeFile, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Open(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return wholeFile{}, err
	}
	var status unix.Stat_t
	_, err = uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &status) })
	if err != nil {
		return wholeFile{}, errors.Join(err, unix.Close(fd))
	}
	return wholeFile{descriptor(fd), status.Size, status.Mode&unix.S_IFMT == unix.S_IFREG}, nil
}

func (d descriptor) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(d), p) })
	if err != nil {
		return 0, err
	}
	if n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

// uninterrupted repeats a system call that a signal has ended, as one may on a network's file system.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		n, err := call()
		if !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
