package files

import (
	"archive/tar"
	"errors"
	"io"
	"sync/atomic"
)

// A tar pads each file to whole blocks of this size, and ends in empty ones.
const tarBlock = 512

// unpackTar keeps the regular files of a tar, and the hard links to them.
func (u *unpacker) unpackTar(r io.Reader) error {
	var offset atomic.Int64
	var entriesEnd int64 // the offset after the last entry and its padding
	entries := tar.NewReader(countingReader{reader: r, count: &offset})
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		// A path that climbs out does no harm here, since nothing is written under it.
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		err = u.admitEntry(header.Name, header.Size)
		if err != nil {
			return err
		}
		entriesEnd = offset.Load()
		switch header.Typeflag {
		case tar.TypeReg:
			entriesEnd += (header.Size + tarBlock - 1) / tarBlock * tarBlock
			err = u.addEntry(header.Name, header.Size, entries)
		case tar.TypeLink:
			u.addHardLink(pathInside(header.Name), pathInside(header.Linkname))
		}
		if err != nil {
			return err
		}
	}
	// The library takes a cut between two entries for the end, but then no empty block was read.
	if offset.Load() < entriesEnd+tarBlock {
		return io.ErrUnexpectedEOF
	}
	// A checksum is only verified at the end of the compressed stream.
	_, err := io.Copy(io.Discard, io.LimitReader(r, MaxSize))
	return err
}

func (u *unpacker) addHardLink(name, targetName string) {
	target := u.tree.nodes[targetName]
	if name == "" || target == nil || target.isFolder {
		return
	}
	u.tree.add(name, false).content = target.content
}
