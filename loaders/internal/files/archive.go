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
	peekSize   = 16 << 10 // enough for the first header of a tar
	bufferSize = 64 << 10 // for reading a tar, whose headers are small
)

// ErrCutShort is the error for an archive that ends early.
var ErrCutShort = errors.New("the archive is cut short")

// IsPacked reports whether the first bytes of a file may be those of an archive or a compressed file.
func IsPacked(head []byte) bool {
	// The first header of a tar may go on beyond the head, with a long name or extended attributes.
	hasTarMagic := len(head) > tarMagicOffset && bytes.HasPrefix(head[tarMagicOffset:], []byte("ustar"))
	return DecompressorFor(head) != nil || isZip(head) || hasTarMagic || isTar(head)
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
	// The name is not asked, since a file called .tar.xz may be a plain tar.
	start, r, err := peek(r, size)
	decompressor := DecompressorFor(start)
	switch {
	case err != nil:
	case isTar(start):
		err = u.unpackTar(bufio.NewReaderSize(u.counted(r), bufferSize))
	case isZip(start):
		var workbook io.Reader
		workbook, err = u.unpackZip(r)
		if workbook != nil {
			return Workbook, Path{}, workbook, nil
		}
	case decompressor != nil:
		err = u.decompress(decompressor, r, name)
	default:
		return Plain, Path{}, r, nil
	}
	u.addEmptyFolders()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrCutShort
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", root, err)
	}
	return Archive, folder, nil, err
}

// peek returns the start of r, and a reader of all of it. That of a file, which has a size, is the file itself.
func peek(r io.Reader, size int64) (start []byte, whole io.Reader, err error) {
	if file, ok := r.(io.ReaderAt); ok && size > 0 {
		start, err = io.ReadAll(io.NewSectionReader(file, 0, min(size, peekSize)))
		return start, r, err
	}
	start, err = io.ReadAll(io.LimitReader(r, peekSize))
	return start, io.MultiReader(bytes.NewReader(start), r), err
}

// Hold keeps all of a stream, as a file called name.
func (s *Spool) Hold(ctx context.Context, r io.Reader, name string) (Path, error) {
	u := s.newUnpacker(ctx, nil)
	file := Path{FS: u.tree, Name: name}
	err := u.addStream(name, u.counted(r))
	return file, file.explain(err)
}

// unpacker fills a tree from one archive or stream.
type unpacker struct {
	ctx     context.Context
	keep    Keep
	tree    *tree
	writer  spoolWriter
	head    [headSize]byte
	folders map[string]bool // Those that the archive names, which may get no file.

	packed   atomic.Int64 // the archive's size or, for a stream, what has been read of it
	unpacked int64
	entries  int
}

func (s *Spool) newUnpacker(ctx context.Context, keep Keep) *unpacker {
	return &unpacker{ctx: ctx, keep: keep, tree: newTree(s), writer: spoolWriter{spool: s}, folders: map[string]bool{}}
}

// pathInside returns an entry's path with whatever climbs out of the archive removed.
func pathInside(name string) string {
	rooted := path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
	return strings.TrimPrefix(rooted, "/")
}

// addEntry keeps a file of an archive, if it could matter. It calls admit as spoolWriter.write does.
func (u *unpacker) addEntry(name string, size int64, r io.Reader, admit func(int64) error) error {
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
		u.noteFolder(path.Dir(name))
		return nil
	}
	// A file that turns out to be damaged is still listed, which shows what the archive was.
	file := u.tree.addFile(name)
	file.content, err = u.writer.write(io.MultiReader(bytes.NewReader(head), r), admit)
	return err
}

// stillWanted admits the bytes of an entry whose size has been admitted before.
func (u *unpacker) stillWanted(int64) error { return u.ctx.Err() }

func (u *unpacker) noteFolder(name string) { u.folders[name] = true }

// addEmptyFolders lists the folders of which nothing is kept, because a format may go by their names.
// It adds none at the top, where a folder of programs would change what the reports beside it are called.
func (u *unpacker) addEmptyFolders() {
	for name := range u.folders {
		top, _, _ := strings.Cut(name, "/")
		if u.tree.nodes[top] != nil && len(u.tree.nodes) <= maxNodes {
			u.tree.add(name, true)
		}
	}
}

// addStream keeps a file whose size is not known before its end.
func (u *unpacker) addStream(name string, r io.Reader) error {
	written, err := u.writer.write(r, u.admitBytes)
	if err != nil {
		return err
	}
	u.tree.addFile(name).content = written
	return nil
}

// decompress unpacks a compressed tar, or keeps any other compressed file under name.
func (u *unpacker) decompress(decompressor Decompressor, r io.Reader, name string) error {
	plain, err := decompressor(u.counted(r))
	if err != nil {
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	defer plain.Close()
	start, whole, err := peek(plain, 0)
	if err != nil {
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	if isTar(start) {
		return u.unpackTar(bufio.NewReaderSize(whole, bufferSize))
	}
	// A zip is read from its end, so a compressed one is kept as a file and unpacked in its turn.
	if !u.keep(name, start[:min(len(start), headSize)]) {
		return nil
	}
	return u.addStream(name, whole)
}
