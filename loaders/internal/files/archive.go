package files

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/mholt/archives"
)

// Limits on one archive. Beyond FreeSize, it may unpack to at most MaxRatio times its own size.
const (
	MaxEntries  = 1_000_000
	MaxUnpacked = 64 << 30
	FreeSize    = 1 << 30
	MaxRatio    = 500
	MaxPathLen  = 4096
)

// Kind is what a file is, as far as its first bytes tell.
type Kind uint8

// The kinds of file.
const (
	Plain   Kind = iota // text or junk
	Archive             // unpacked to a folder
	Workbook
)

// ErrCutShort is the error for an archive that ends early.
var ErrCutShort = errors.New("the archive is cut short")

// IsPacked reports whether the first bytes of a file may be those of an archive or a compressed file.
func IsPacked(ctx context.Context, head []byte) bool {
	_, _, err := archives.Identify(ctx, "", bytes.NewReader(head))
	return !errors.Is(err, archives.NoMatch)
}

// Keep tells from the start of a file in an archive whether it could matter.
type Keep func(name string, head []byte) bool

// Unpack looks at the content of r. If it is an archive or compressed, it
// returns the folder that it unpacks to, with root as its Root; a lone
// compressed file is called name in there. Otherwise it returns a reader of all of r.
//
// After an error, the folder has what was unpacked before it.
func (s *Spool) Unpack(ctx context.Context, r io.Reader, size int64, root, name string, keep Keep) (Kind, Path, io.Reader, error) {
	u := unpacker{ctx: ctx, tree: newTree(s), keep: keep, packed: size}
	folder := Path{FS: u.tree, Name: ".", Root: root}
	format, r, err := archives.Identify(ctx, "", r)
	if err != nil && !errors.Is(err, archives.NoMatch) {
		return Archive, folder, nil, fmt.Errorf("%s: the archive is damaged: %w", root, err)
	}
	var compression archives.Decompressor
	switch f := format.(type) {
	case archives.Zip:
		var workbook bool
		if r, workbook, err = u.zip(r); workbook {
			return Workbook, Path{}, r, nil
		}
	case archives.Tar:
		err = u.tar(bufio.NewReaderSize(u.counted(r), 1<<16))
	case archives.CompressedArchive:
		compression = f.Compression
	case archives.Gz, archives.Bz2, archives.Xz, archives.Zstd:
		compression, _ = f.(archives.Decompressor)
	default:
		return Plain, Path{}, r, nil
	}
	if compression != nil {
		_, isArchive := format.(archives.CompressedArchive)
		err = u.compressed(compression, r, isArchive, name)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrCutShort
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", root, err)
	}
	return Archive, folder, nil, err
}

// Hold keeps all of a stream, as a file called name.
func (s *Spool) Hold(r io.Reader, name string) (Path, error) {
	u := unpacker{ctx: context.Background(), tree: newTree(s), keep: func(string, []byte) bool { return true }}
	p := Path{FS: u.tree, Name: name}
	return p, p.explain(u.stream(name, r))
}

type unpacker struct {
	ctx           context.Context
	tree          *tree
	keep          Keep
	packed        int64 // the archive's size or, for a stream, what has been read of it
	unpacked      int64
	entries       int
	data, scratch []byte
}

type counter struct {
	io.Reader
	n *int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.n += int64(n)
	return n, err
}

func (u *unpacker) counted(r io.Reader) io.Reader {
	if u.packed > 0 {
		return r
	}
	return counter{r, &u.packed}
}

// admit counts an entry against the limits, before any of it is unpacked.
func (u *unpacker) admit(name string, size int64) error {
	u.entries++
	u.unpacked += min(max(size, 0), MaxUnpacked+1)
	switch {
	case u.entries > MaxEntries || len(u.tree.nodes) > 2*MaxEntries:
		return fmt.Errorf("the archive has more than the limit of %d entries", MaxEntries)
	case len(name) > MaxPathLen:
		return fmt.Errorf("a path in the archive is longer than the limit of %d bytes", MaxPathLen)
	case u.unpacked > MaxUnpacked:
		return fmt.Errorf("the archive unpacks to more than the limit of %d GiB", MaxUnpacked>>30)
	case u.unpacked > FreeSize && u.unpacked/MaxRatio > u.packed:
		return fmt.Errorf("the archive unpacks to more than the limit of %d times its size", MaxRatio)
	}
	return u.ctx.Err()
}

// inside returns an entry's path with whatever climbs out of the archive removed.
func inside(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}

func (u *unpacker) file(name string, size int64, r io.Reader) (err error) {
	if name = inside(name); name == "" {
		return nil
	}
	const headSize = 1024
	u.data = slices.Grow(u.data[:0], headSize)[:min(size, headSize)]
	if _, err := io.ReadFull(r, u.data); err != nil {
		return err
	}
	if !u.keep(name, u.data) {
		return nil
	}
	n := u.tree.add(name, false)
	if n.size = size; size > MaxSize {
		return nil // refused if it is ever opened
	}
	// The stated size is not trusted with memory until the bytes arrive.
	buffer := bytes.NewBuffer(u.data)
	if _, err := buffer.ReadFrom(r); err != nil {
		return err
	}
	u.data = buffer.Bytes()
	n.blob, u.scratch, err = u.tree.spool.put(u.data, u.scratch)
	return err
}

func (u *unpacker) stream(name string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return err
	}
	if len(data) > MaxSize {
		return ErrTooLarge
	}
	n := u.tree.add(name, false)
	n.size = int64(len(data))
	n.blob, _, err = u.tree.spool.put(data, nil)
	return err
}

func (u *unpacker) compressed(compression archives.Decompressor, r io.Reader, isArchive bool, name string) error {
	plain, err := compression.OpenReader(u.counted(r))
	if err != nil {
		return err
	}
	defer plain.Close()
	buffered := bufio.NewReaderSize(plain, 1<<16)
	head, _ := buffered.Peek(1024)
	if isArchive && !bytes.HasPrefix(head, []byte("PK")) {
		return u.tar(buffered)
	}
	if !u.keep(name, head) {
		return nil
	}
	return u.stream(name, buffered)
}

func (u *unpacker) tar(r io.Reader) error {
	var offset, end int64 // now, and after the last entry
	for entries := tar.NewReader(counter{r, &offset}); ; {
		h, err := entries.Next()
		if errors.Is(err, io.EOF) {
			if offset < end+512 { // no closing block
				return io.ErrUnexpectedEOF
			}
			// A checksum is only verified at the end of the compressed stream.
			_, err = io.Copy(io.Discard, io.LimitReader(r, MaxSize))
			return err
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := u.admit(h.Name, h.Size); err != nil {
			return err
		}
		end = offset
		switch target := u.tree.nodes[inside(h.Linkname)]; {
		case h.Typeflag == tar.TypeReg:
			end += (h.Size + 511) / 512 * 512
			err = u.file(h.Name, h.Size, entries)
		case h.Typeflag == tar.TypeLink && target != nil && !target.dir && inside(h.Name) != "":
			n := u.tree.add(inside(h.Name), false)
			n.size, n.blob = target.size, target.blob
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
	}
}

// zip unpacks a zip file, unless it is a workbook: then it returns its content.
func (u *unpacker) zip(r io.Reader) (content io.Reader, workbook bool, err error) {
	at, ok := r.(io.ReaderAt)
	if !ok || u.packed == 0 { // a stream; the directory is at the end
		data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
		if err != nil || len(data) > MaxSize {
			return nil, false, cmp.Or(err, ErrTooLarge)
		}
		at, u.packed = bytes.NewReader(data), int64(len(data))
	}
	directory, err := zip.NewReader(at, u.packed)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, false, fmt.Errorf("%w or damaged: %w", ErrCutShort, err)
	}
	for _, f := range directory.File {
		if f.Name == "xl/workbook.xml" {
			return io.NewSectionReader(at, 0, u.packed), true, nil
		}
		if err := u.admit(f.Name, int64(min(f.UncompressedSize64, MaxUnpacked+1))); err != nil {
			return nil, false, err
		}
	}
	for _, f := range directory.File {
		if !f.Mode().IsRegular() {
			continue
		}
		entry, err := f.Open()
		if err == nil {
			err = errors.Join(u.ctx.Err(), u.file(f.Name, int64(min(f.UncompressedSize64, MaxUnpacked)), entry), entry.Close())
		}
		if err != nil {
			return nil, false, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil, false, nil
}
