package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/progress"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
)

// MaxArchiveDepth is how many archives deep a search goes.
const MaxArchiveDepth = 3

// file looks into a file: a report by itself, an archive, or neither.
func (w *walker) file(at Location) {
	if w.ctx.Err() != nil {
		return
	}
	opened, err := at.Path.Open()
	if err != nil {
		w.unreadable(at, err)
		return
	}
	defer opened.Close()
	content := &lookahead{source: opened}
	candidate := content.candidate(at)
	if w.turnsAway(at, candidate) {
		return
	}
	match, claimed := w.ask(candidate)
	if isUnsure(match, claimed) && mayBePacked(content.head()) {
		if inner, ok := w.askDecompressed(at, content); ok {
			w.addDecompressed(inner, at)
			return
		}
		whole, size := content.rewound()
		watched, done := progress.Watch(w.ctx, whole, size)
		defer done()
		if kind, _ := w.unpack(at, watched, size); kind == files.Archive {
			return
		}
	}
	if claimed {
		w.add(match, at)
	}
}

func (w *walker) pipe(file files.Path, name string) {
	opened, err := file.Open()
	if err != nil {
		w.fail(err)
		return
	}
	defer opened.Close()
	// A search that was cancelled may be left waiting here, and must take nothing that is meant for the next one.
	if w.ctx.Err() != nil {
		return
	}
	stop := context.AfterFunc(w.ctx, func() { _ = opened.Close() }) // The read that this ends gives the error.
	defer stop()
	w.stream(opened, file.Name, name)
}

// stream is file for standard input or a pipe. That can be read only once, so what is claimed is kept.
func (w *walker) stream(r io.Reader, place, name string) {
	at := Location{Path: files.Path{Name: name}, Place: place, Given: true, Streamed: true}
	at.segments = []string{name}
	at.spelt = at.segments
	watched, done := progress.Watch(w.ctx, r, progress.UnknownSize)
	defer done()
	content := &lookahead{source: watched}
	candidate := content.candidate(at)
	if w.turnsAway(at, candidate) {
		return
	}
	match, claimed := w.ask(candidate)
	rest := content.whole()
	var err error
	if isUnsure(match, claimed) && mayBePacked(content.head()) {
		if inner, ok := w.askDecompressed(at, content); ok {
			at.Path, err = w.holdOnDisk(content.whole(), name)
			if err != nil {
				w.fail(err)
				return
			}
			w.addDecompressed(inner, at)
			return
		}
		var kind files.Kind
		kind, rest = w.unpack(at, content.whole(), 0)
		if kind == files.Archive {
			return
		}
	}
	switch {
	case !claimed:
		return
	case match.Claim.Streams:
		at.Path, err = w.holdOnDisk(rest, name)
	default:
		at.Path, err = w.result.spool.Hold(w.ctx, rest, name)
	}
	if err != nil {
		w.fail(err)
		return
	}
	w.add(match, at)
}

func isUnsure(match Match, claimed bool) bool { return !claimed || match.Claim.Tentative }

// mayBePacked reports whether a file is not text. A short gzip, zstd or bzip2 file may have no zero byte.
func mayBePacked(head []byte) bool {
	return !grid.IsText(head) || files.DecompressorFor(head) != nil
}

// unpack searches an archive as if it were a folder with the archive's name less its extensions.
// If the content is no archive, it returns a reader of all of it.
func (w *walker) unpack(at Location, content io.Reader, size int64) (files.Kind, io.Reader) {
	root, innerName := unpackedAt(at)
	kind, folder, rest, err := w.result.spool.Unpack(w.ctx, content, size, at.Path.String(), innerName, w.keeps)
	if kind != files.Archive {
		return kind, rest
	}
	if encrypted, ok := errors.AsType[*files.EncryptedError](err); ok {
		w.turnAwayEncrypted(at, encrypted)
		return kind, nil
	}
	if at.Archives == MaxArchiveDepth {
		w.fail(fmt.Errorf("%s: archives are nested deeper than the limit of %d", at.Path, MaxArchiveDepth))
		return kind, nil
	}
	root.Path = folder
	root.Given = false
	// An archive of one folder or file is usually named after it.
	entries, _ := folder.List() // The root always exists.
	entries = slices.DeleteFunc(entries, func(entry files.Entry) bool { return isHidden(entry) || isLink(entry) })
	if len(entries) == 1 && (entries[0].Name == innerName || entries[0].Name == root.lastSegment()) {
		root.Path = folder.Join(entries[0].Name)
		root.Given = at.Given && !entries[0].Type.IsDir()
	}
	inside := w.branch()
	if root.Given && err == nil {
		inside.file(root)
	} else {
		inside.tree(root)
	}
	switch {
	case err == nil:
		w.merge(inside)
	case len(inside.matches) > 0 || errors.Is(err, files.ErrCutShort):
		w.fail(err)
	default: // It is damaged or past a limit, and there is no sign that it holds reports.
		w.unreadable(at, err)
	}
	return kind, nil
}

// unpackedAt returns the location of an archive's content, and the name of a lone compressed file in it.
func unpackedAt(archive Location) (root Location, innerName string) {
	base := archive.lastSegment()
	stem, _ := ArchiveStem(base)
	root = archive
	root.segments = append(slices.Clone(archive.segments[:len(archive.segments)-1]), stem)
	root.Archives++
	return root, strings.TrimSuffix(base, extension(base))
}

// keeps tells whether a file in an archive could matter. Programs and their data are left packed.
func (w *walker) keeps(name string, head []byte) bool {
	for _, skipper := range formatsThatAre[format.Skipper](w.request.Formats) {
		if skipper.Skips(name) {
			return false
		}
	}
	if grid.IsText(head) || files.IsPacked(head) {
		return true
	}
	for _, reader := range formatsThatAre[format.BinaryReader](w.request.Formats) {
		if reader.NeedsBinary(name, head) {
			return true
		}
	}
	content := &lookahead{source: bytes.NewReader(head)}
	_, claimed := w.ask(content.candidate(Location{segments: strings.Split(path.Clean(name), "/")}))
	return claimed
}
