package cube

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const blockSize = 512

// member is a file in the archive.
type member struct {
	name    string
	content io.Reader
}

var errCutShort = errors.New("it is cut short")

// walk visits each member of a tar archive. Package archive/tar cannot be used, since it refuses the
// wrong checksums that some releases of Cube write.
func walk(stream io.Reader, visit func(member) error) error {
	archive := bufio.NewReaderSize(stream, 64<<10)
	header := make([]byte, blockSize)
	offset := int64(0)
	extendedSize := "" // A member of 8 GiB or more has its size in a header of its own before it.
	for {
		if _, err := io.ReadFull(archive, header); err != nil {
			return fmt.Errorf("at byte %d: %w", offset, plain(err))
		}
		if len(bytes.Trim(header, "\x00")) == 0 {
			_, err := io.Copy(io.Discard, archive)
			return err
		}
		size, ok := memberSize(header, extendedSize)
		if !ok || !isHeader(header) {
			return fmt.Errorf("at byte %d: the tar header is damaged", offset)
		}
		extendedSize = ""
		name := memberName(header)
		content := &io.LimitedReader{R: archive, N: size}
		var err error
		switch header[156] {
		case 'x':
			extendedSize, err = readExtendedSize(content)
		case '0', 0:
			err = visit(member{name, content})
		}
		padding := -size & (blockSize - 1)
		if err == nil {
			_, err = io.CopyN(io.Discard, archive, content.N+padding)
		}
		if err != nil {
			return fmt.Errorf("%q at byte %d: %w", name, offset, plain(err))
		}
		offset += blockSize + size + padding
	}
}

// plain puts an early end into the user's words.
func plain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func isHeader(block []byte) bool { return string(block[257:262]) == "ustar" }

func memberName(header []byte) string {
	name, _, _ := strings.Cut(string(header[:100]), "\x00")
	return strings.TrimPrefix(name, "./")
}

func memberSize(header []byte, extended string) (int64, bool) {
	const bits = 60 // Sums of such sizes do not overflow.
	size, err := strconv.ParseUint(strings.Trim(string(header[124:136]), " \x00"), 8, bits)
	if extended != "" {
		size, err = strconv.ParseUint(extended, 10, bits)
	}
	return int64(size), err == nil
}

// readExtendedSize returns the size in a pax header, or "" if it has none.
func readExtendedSize(content io.Reader) (string, error) {
	records, err := io.ReadAll(io.LimitReader(content, 64<<10))
	_, rest, _ := strings.Cut(string(records), " size=")
	size, _, _ := strings.Cut(rest, "\n")
	return size, err
}
