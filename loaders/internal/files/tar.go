package files

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strings"
)

// A tar pads each file to whole blocks of this size, and ends in empty ones.
const tarBlock = 512

// tarMagicOffset is where a header of any but the oldest kind says "ustar".
const tarMagicOffset = 257

func isTar(start []byte) bool {
	_, err := tar.NewReader(bytes.NewReader(start)).Next()
	return err == nil || errors.Is(err, tar.ErrInsecurePath)
}

// unpackTar keeps the files, folders and links of a tar.
func (u *unpacker) unpackTar(r io.Reader) error {
	stream := &tarStream{reader: r, unpacker: u}
	var entriesEnd int64 // the offset after the last entry and its padding, unless that is sparse
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		// A path that climbs out does no harm here, since nothing is written under it.
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		stream.inSparse = isSparse(header)
		entriesEnd = stream.offset
		if header.Typeflag == tar.TypeReg {
			entriesEnd += (header.Size + tarBlock - 1) / tarBlock * tarBlock
		}
		err = u.addTarEntry(header, entries)
		if err != nil {
			return err
		}
	}
	// The library takes a cut between two entries for the end. It asks for nothing after the two empty
	// blocks of a whole archive, but some programs write only one.
	hasEmptyBlock := !stream.inSparse && stream.offset >= entriesEnd+tarBlock
	if stream.exhausted && !hasEmptyBlock {
		return io.ErrUnexpectedEOF
	}
	// A checksum is only verified at the end of the compressed stream.
	_, err := io.Copy(io.Discard, io.LimitReader(r, MaxSize))
	return err
}

func (u *unpacker) addTarEntry(header *tar.Header, content io.Reader) error {
	if isSparse(header) {
		// Its holes take neither time nor room unless it is kept, so they count only then.
		err := u.admitEntry(header.Name, 0)
		if err != nil {
			return err
		}
		return u.addEntry(header.Name, header.Size, content, u.admitBytes)
	}
	err := u.admitEntry(header.Name, header.Size)
	if err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeReg:
		return u.addEntry(header.Name, header.Size, content, u.stillWanted)
	case tar.TypeDir:
		u.noteFolder(pathInside(header.Name))
	case tar.TypeSymlink:
		u.tree.addLink(pathInside(header.Name), header.Linkname)
	case tar.TypeLink:
		u.addHardLink(pathInside(header.Name), pathInside(header.Linkname))
	}
	return nil
}

// isSparse reports whether an entry's size includes holes that the archive does not store.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}

func (u *unpacker) addHardLink(name, targetName string) {
	target := u.tree.nodes[targetName]
	if name == "" || name == targetName || target == nil || target.isFolder {
		return
	}
	file := u.tree.addFile(name)
	file.content = target.content
	file.link = target.link
}

// tarStream watches what the library reads of a tar.
type tarStream struct {
	reader   io.Reader
	unpacker *unpacker

	offset    int64
	exhausted bool // More was asked for than there is.
	inSparse  bool // The library does not tell how much of such an entry is stored, so it is admitted here.
}

func (s *tarStream) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	s.offset += int64(n)
	s.exhausted = n < len(p) && errors.Is(err, io.EOF)
	if s.inSparse && err == nil {
		err = s.unpacker.admitBytes(int64(n))
	}
	return n, err
}
