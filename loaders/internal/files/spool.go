package files

import (
	"fmt"
	"os"
	"sync"

	"github.com/klauspost/compress/s2"
)

// Spool holds what is unpacked from archives and read from streams, lightly
// compressed: the first part in memory, and the rest in a temporary file that
// has no name, so that nothing is left behind whatever happens.
type Spool struct {
	mutex    sync.Mutex
	inMemory int
	file     *os.File
	size     int64
}

const spoolMemory = 64 << 20

// blob is one file's content in a Spool.
type blob struct {
	packed       []byte
	offset, size int64 // in the file, if packed is nil
}

func (s *Spool) put(data, scratch []byte) (b blob, _ []byte, err error) {
	packed := s2.Encode(scratch[:cap(scratch)], data)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inMemory+len(packed) <= spoolMemory {
		s.inMemory += len(packed)
		return blob{packed: append([]byte(nil), packed...)}, packed, nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "perfql-"); err == nil {
			err = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		_, err = s.file.WriteAt(packed, s.size)
	}
	if err != nil {
		return b, nil, fmt.Errorf("no room to unpack it; set TMPDIR: %w", err)
	}
	b = blob{offset: s.size, size: int64(len(packed))}
	s.size += b.size
	return b, packed, nil
}

func (s *Spool) get(b blob) ([]byte, error) {
	if b.packed == nil {
		b.packed = make([]byte, b.size)
		if _, err := s.file.ReadAt(b.packed, b.offset); err != nil {
			return nil, err
		}
	}
	return s2.Decode(nil, b.packed)
}

// Close frees the spool. Paths into it can no longer be read.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
