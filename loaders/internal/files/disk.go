package files

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/sys/unix"
)

// readDisk is os.ReadFile with four system calls in place of ten: a report is
// thousands of small files. It never blocks on a pipe.
func readDisk(name string, buffer []byte) ([]byte, error) {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	for errors.Is(err, unix.EINTR) {
		fd, err = unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	}
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	switch err := unix.Fstat(fd, &stat); {
	case err != nil:
		return nil, err
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return nil, errors.New("not a regular file")
	case stat.Size > MaxSize:
		return nil, ErrTooLarge
	}
	data := slices.Grow(buffer[:0], int(stat.Size))[:stat.Size]
	for done := 0; done < len(data); {
		switch n, err := unix.Read(fd, data[done:]); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return nil, err
		case n == 0:
			return nil, io.ErrUnexpectedEOF
		default:
			done += n
		}
	}
	return data, nil
}

// stampDisk includes the time of the last change of status, which `cp -p` and
// `touch` cannot set back.
func stampDisk(name string) ([3]int64, bool) {
	var stat unix.Stat_t
	err := unix.Stat(name, &stat)
	return [3]int64{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}, err == nil
}
