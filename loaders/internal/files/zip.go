package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zip"
)

// encryptedFlag is the bit that marks an entry as encrypted, by any method.
const encryptedFlag = 1

// EncryptedError is the error for a zip file that needs a password.
type EncryptedError struct {
	Names []string // Of the entries that are encrypted.
}

func (*EncryptedError) Error() string {
	return "this zip file is encrypted; unpack it with its password, and give the folder"
}

// isZip knows the start of a zip file with entries, an empty one, and one that was to be split.
func isZip(head []byte) bool {
	signature := string(head[:min(len(head), 4)])
	return signature == "PK\x03\x04" || signature == "PK\x05\x06" || signature == "PK\x07\x08"
}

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
	var encrypted []string
	for _, entry := range directory.File {
		if entry.Flags&encryptedFlag != 0 {
			encrypted = append(encrypted, entry.Name)
			continue
		}
		if entry.Name == "xl/workbook.xml" {
			return archive, nil
		}
		err = u.admitEntry(entry.Name, statedSize(entry))
		if err != nil {
			return nil, err
		}
	}
	if len(encrypted) > 0 {
		return nil, &EncryptedError{Names: encrypted}
	}
	for _, entry := range directory.File {
		err = u.addZipEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ValidName(entry.Name), err)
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
	mode := entry.Mode()
	if mode.IsDir() {
		u.noteFolder(pathInside(entry.Name))
	}
	isLink := mode.Type() == fs.ModeSymlink
	if !mode.IsRegular() && !isLink {
		return nil
	}
	r, err := entry.Open()
	if err != nil {
		return err
	}
	if isLink {
		var target []byte
		target, err = io.ReadAll(io.LimitReader(r, MaxPathLen+1))
		u.tree.addLink(pathInside(entry.Name), string(target))
	} else {
		err = u.addEntry(entry.Name, statedSize(entry), r, u.stillWanted)
	}
	return errors.Join(err, r.Close(), u.ctx.Err())
}
