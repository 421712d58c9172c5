package files

import (
	"encoding/binary"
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

// Stamp appends to record the name, size and times of each of names in a folder
// on the disk. They include the last change of status, which `cp -p` and `touch`
// cannot set back. ok is false if a file could not be seen.
func Stamp(record []byte, folder string, names []string) (_ []byte, ok bool) {
	dir, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return record, false
	}
	defer unix.Close(dir)
	for _, name := range names {
		var stat unix.Stat_t
		if err := unix.Fstatat(dir, name, &stat, 0); err != nil {
			return record, false
		}
		record = append(record, name...)
		for _, n := range [...]int64{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
			record = binary.LittleEndian.AppendUint64(record, uint64(n))
		}
	}
	return record, true
}
