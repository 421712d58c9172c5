package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/s2"
)

const (
	// spoolMemory is how many compressed bytes a Spool keeps in memory.
	spoolMemory = 64 << 20
	// blockSize is how much of a file is compressed at once, and so how much a reader of it holds.
	blockSize = 1 << 20
)

// Spool holds what is unpacked from archives and read from streams, lightly
// compressed: the first part in memory, and the rest in a temporary file that
// has no name, so that nothing is left behind whatever happens.
// Its zero value is ready for use, by several goroutines at once.
type Spool struct {
	mutex    sync.Mutex
	inMemory int
	file     *os.File
	fileSize int64
}

// content is one file in a Spool. Each of its blocks but the last has blockSize bytes.
type content struct {
	blocks []block
	size   int64
}

// A block is compressed by itself, so that any part of a file can be read without the rest.
type block struct {
	packed       []byte
	offset, size int64 // in the spool's file, if packed is nil
}

// spoolWriter puts files into a Spool, with the same buffers for all of them.
type spoolWriter struct {
	spool  *Spool
	plain  bytes.Buffer
	packed []byte
}

// write keeps all that r has. After each block it calls admit with the block's size, which may stop it.
func (w *spoolWriter) write(r io.Reader, admit func(size int64) error) (content, error) {
	var written content
	for {
		w.plain.Reset()
		size, err := w.plain.ReadFrom(io.LimitReader(r, blockSize))
		if err != nil || size == 0 {
			return written, err
		}
		err = admit(size)
		if err != nil {
			return written, err
		}
		w.packed = s2.Encode(w.packed[:cap(w.packed)], w.plain.Bytes())
		b, err := w.spool.put(w.packed)
		if err != nil {
			return written, fmt.Errorf("no room to unpack it; set TMPDIR: %w", err)
		}
		written.blocks = append(written.blocks, b)
		written.size += size
		if size < blockSize {
			return written, nil
		}
	}
}

func (s *Spool) put(packed []byte) (block, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inMemory+len(packed) <= spoolMemory {
		s.inMemory += len(packed)
		return block{packed: bytes.Clone(packed)}, nil
	}
	if s.file == nil {
		file, err := createUnnamed()
		if err != nil {
			return block{}, err
		}
		s.file = file
	}
	_, err := s.file.WriteAt(packed, s.fileSize)
	if err != nil {
		return block{}, err
	}
	b := block{offset: s.fileSize, size: int64(len(packed))}
	s.fileSize += b.size
	return b, nil
}

func createUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "perfql-")
	if err != nil {
		return nil, err
	}
	err = os.Remove(file.Name())
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// get returns a block's bytes, in buffer if that has room.
func (s *Spool) get(b block, buffer []byte) ([]byte, error) {
	if b.packed == nil {
		b.packed = make([]byte, b.size)
		_, err := s.file.ReadAt(b.packed, b.offset)
		if err != nil {
			return nil, err
		}
	}
	return s2.Decode(buffer[:cap(buffer)], b.packed)
}

func (s *Spool) open(c content) *io.SectionReader {
	return io.NewSectionReader(&blockReader{spool: s, blocks: c.blocks}, 0, c.size)
}

// blockReader reads a file in a Spool, and keeps the block that it read last.
// The io.SectionReader around it keeps every read within the file.
type blockReader struct {
	spool  *Spool
	blocks []block

	mutex sync.Mutex // An io.ReaderAt must allow parallel calls.
	index int64      // of the block in plain
	plain []byte     // nil if there is none
}

func (r *blockReader) ReadAt(p []byte, offset int64) (done int, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for done < len(p) {
		at := offset + int64(done)
		if r.plain == nil || r.index != at/blockSize {
			r.index = at / blockSize
			r.plain, err = r.spool.get(r.blocks[r.index], r.plain)
			if err != nil {
				return done, err
			}
		}
		done += copy(p[done:], r.plain[at%blockSize:])
	}
	return done, nil
}

// Close frees the spool. Paths into it can no longer be read.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
