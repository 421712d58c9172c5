package files

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zip"
)

// unpackZip unpacks a zip file, unless it is an xlsx workbook: then it returns a reader of that.
func (u *unpacker) unpackZip(r io.Reader) (workbook io.Reader, err error) {
	archive, err := u.randomAccess(r)
	if err != nil {
		return nil, err
	}
	directory, err := zip.NewReader(archive, archive.Size())
	// A path that climbs out does no harm here, since nothing is written under it.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%w or damaged: %w", ErrCutShort, err)
	}
	for _, entry := range directory.File {
		if entry.Name == "xl/workbook.xml" {
			return archive, nil
		}
		err = u.admitEntry(entry.Name, statedSize(entry))
		if err != nil {
			return nil, err
		}
	}
	for _, entry := range directory.File {
		err = u.addZipEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil, nil
}

// randomAccess spools a stream first, because a zip's directory is at its end.
func (u *unpacker) randomAccess(r io.Reader) (*io.SectionReader, error) {
	file, isFile := r.(io.ReaderAt)
	if isFile && u.packed.Load() > 0 {
		return io.NewSectionReader(file, 0, u.packed.Load()), nil
	}
	written, err := u.writer.write(u.counted(r), u.admitBytes)
	if err != nil {
		return nil, err
	}
	u.unpacked = 0 // Those bytes were still packed.
	return u.tree.spool.open(written), nil
}

// statedSize returns an entry's size. The library refuses to unpack more than that.
func statedSize(entry *zip.File) int64 {
	return int64(min(entry.UncompressedSize64, MaxUnpacked+1))
}

func (u *unpacker) addZipEntry(entry *zip.File) error {
	if !entry.Mode().IsRegular() {
		return nil
	}
	r, err := entry.Open()
	if err != nil {
		return err
	}
	err = u.addEntry(entry.Name, statedSize(entry), r)
	return errors.Join(err, r.Close(), u.ctx.Err())
}
