package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync/atomic"

	"github.com/mholt/archives"
)

// Kind is what a file is, as far as its first bytes tell.
type Kind uint8

// The kinds of file.
const (
	Plain   Kind = iota // text or junk
	Archive             // unpacked to a folder
	Workbook
)

const (
	headSize   = 1024     // how much of a file Keep sees
	bufferSize = 64 << 10 // for reading a tar, whose headers are small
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

// Unpack looks at the content of r, whose size is 0 if it is a stream. If it is an archive or
// compressed, it returns the folder that it unpacks to, with root as its Root; a lone
// compressed file is called name in there. Otherwise it returns a reader of all of r.
//
// After an error, the folder has what was unpacked before it.
func (s *Spool) Unpack(
	ctx context.Context, r io.Reader, size int64, root, name string, keep Keep,
) (Kind, Path, io.Reader, error) {
	u := s.newUnpacker(ctx, keep)
	u.packed.Store(size)
	folder := Path{FS: u.tree, Name: ".", Root: root}
	// The name is not given to Identify, since a file called .tar.xz may be a plain tar.
	format, r, err := archives.Identify(ctx, "", r)
	if err != nil && !errors.Is(err, archives.NoMatch) {
		return Archive, folder, nil, fmt.Errorf("%s: the archive is damaged: %w", root, err)
	}
	switch format := format.(type) {
	case archives.Zip:
		var workbook io.Reader
		workbook, err = u.unpackZip(r)
		if workbook != nil {
			return Workbook, Path{}, workbook, nil
		}
	case archives.Tar:
		err = u.unpackTar(bufio.NewReaderSize(u.counted(r), bufferSize))
	case archives.CompressedArchive:
		err = u.decompress(format.Compression, r, true, name)
	case archives.Gz, archives.Bz2, archives.Xz, archives.Zstd:
		compression, _ := format.(archives.Decompressor)
		err = u.decompress(compression, r, false, name)
	default:
		return Plain, Path{}, r, nil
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
	u := s.newUnpacker(context.Background(), nil)
	file := Path{FS: u.tree, Name: name}
	err := u.addStream(name, u.counted(r))
	return file, file.explain(err)
}

// unpacker fills a tree from one archive or stream.
type unpacker struct {
	ctx    context.Context
	keep   Keep
	tree   *tree
	writer spoolWriter
	head   [headSize]byte

	packed   atomic.Int64 // the archive's size or, for a stream, what has been read of it
	unpacked int64
	entries  int
}

func (s *Spool) newUnpacker(ctx context.Context, keep Keep) *unpacker {
	return &unpacker{ctx: ctx, keep: keep, tree: newTree(s), writer: spoolWriter{spool: s}}
}

// pathInside returns an entry's path with whatever climbs out of the archive removed.
func pathInside(name string) string {
	rooted := path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
	return strings.TrimPrefix(rooted, "/")
}

// addEntry keeps a file of an archive, if it could matter. Its size has been admitted.
func (u *unpacker) addEntry(name string, size int64, r io.Reader) error {
	name = pathInside(name)
	if name == "" {
		return nil
	}
	head := u.head[:min(size, headSize)]
	_, err := io.ReadFull(r, head)
	if err != nil {
		return err
	}
	if !u.keep(name, head) {
		return nil
	}
	// A file that turns out to be damaged is still listed, which shows what the archive was.
	file := u.tree.add(name, false)
	stillWanted := func(int64) error { return u.ctx.Err() }
	file.content, err = u.writer.write(io.MultiReader(bytes.NewReader(head), r), stillWanted)
	return err
}

// addStream keeps a file whose size is not known before its end.
func (u *unpacker) addStream(name string, r io.Reader) error {
	written, err := u.writer.write(r, u.admitBytes)
	if err != nil {
		return err
	}
	u.tree.add(name, false).content = written
	return nil
}

// decompress unpacks a compressed tar, or keeps any other compressed file under name.
func (u *unpacker) decompress(compression archives.Decompressor, r io.Reader, isArchive bool, name string) error {
	plain, err := compression.OpenReader(u.counted(r))
	if err != nil {
		return err
	}
	defer plain.Close()
	buffered := bufio.NewReaderSize(plain, bufferSize)
	head, _ := buffered.Peek(headSize) // An error comes again when the file is read.
	// A zip is read from its end, so a compressed one is kept as a file and unpacked in its turn.
	isZip := bytes.HasPrefix(head, []byte("PK"))
	if isArchive && !isZip {
		return u.unpackTar(buffered)
	}
	if !u.keep(name, head) {
		return nil
	}
	return u.addStream(name, buffered)
}
