package loaders

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// Limits on a search.
const (
	// MaxArchiveDepth is how many archives deep it goes.
	MaxArchiveDepth = 3
	// SearchedSize is how much of a file met in a folder is searched for a header.
	SearchedSize = 16 << 20
)

// walker finds the reports below one argument.
type walker struct {
	ctx    context.Context
	search *Search
	spool  *files.Spool

	parts  []part
	errors []error
	notes  []string
}

// spot is a file or folder on the way.
type spot struct {
	path     files.Path
	place    string
	segments []string // Of the path, with each archive as the folder that it unpacks to.
	spelt    []string // The same with the archives' own names.
	streamed bool
	below    int  // how many of the segments are below the argument
	archives int  // how many it is in
	given    bool // it is the argument itself
}

func (s spot) child(name string) spot {
	s.path = s.path.Join(name)
	s.place = path.Join(s.place, name)
	s.segments = append(slices.Clip(s.segments), name)
	s.spelt = append(slices.Clip(s.spelt), name)
	s.below++
	s.given = false
	return s
}

func (w *walker) add(kind partKind, at spot) {
	w.parts = append(w.parts, newPart(kind, at))
}

// tree searches a folder to any depth. Links are followed last, so that a
// report is found under its own name if it has one in the tree.
func (w *walker) tree(root spot) {
	var candidates []spot
	visited := map[string]bool{}
	for queue := []spot{root}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if info, err := at.path.Stat(); err == nil && info.Mode().IsRegular() {
			candidates = append(candidates, at)
		} else if err == nil && info.IsDir() && (at.place == root.place || !within(root.place, at.place) && !within(at.place, root.place)) {
			w.folder(at, visited, &candidates, &queue)
		}
	}
	// Looking into files is the slow part of a search.
	results := make([]walker, len(candidates))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, at := range candidates {
		if visited[at.place] || at.place == w.search.Avoid {
			continue
		}
		visited[at.place], results[i] = true, walker{ctx: w.ctx, search: w.search, spool: w.spool}
		group.Go(func() error { results[i].file(at); return nil })
	}
	_ = group.Wait() // errors are in the results
	for _, r := range results {
		w.parts, w.errors, w.notes = append(w.parts, r.parts...), append(w.errors, r.errors...), append(w.notes, r.notes...)
	}
	slices.SortStableFunc(w.parts, func(a, b part) int { return slices.Compare(a.segments, b.segments) })
}

func within(place, folder string) bool {
	return strings.HasPrefix(place, strings.TrimSuffix(folder, "/")+"/")
}

func (w *walker) folder(at spot, visited map[string]bool, candidates, links *[]spot) {
	if visited[at.place] || w.ctx.Err() != nil {
		return
	}
	visited[at.place] = true
	entries, err := at.path.List()
	if err != nil {
		w.trouble(at, err)
		return
	}
	claimed := w.claim(at, entries)
	for _, e := range entries {
		// Hidden folders hold version control, caches and snapshots of the same reports.
		if e.Name[0] == '.' || e.Name == "__MACOSX" || claimed(e.Name) {
			continue
		}
		switch child := at.child(e.Name); {
		case e.Type.IsDir():
			w.folder(child, visited, candidates, links)
		case e.Type.IsRegular():
			*candidates = append(*candidates, child)
		case e.Type&fs.ModeSymlink != 0 && at.path.FS == nil:
			child.place = resolve(child.path)
			*links = append(*links, child)
		}
	}
}

// trouble notes what could not be read: an error if the user named it.
func (w *walker) trouble(at spot, err error) {
	if at.given {
		w.errors = append(w.errors, err)
	} else {
		w.notes = append(w.notes, err.Error()+"; passed over")
	}
}

// claim adds the report that a folder is, if any, and returns a test for the
// entries that belong to it.
func (w *walker) claim(at spot, entries []files.Entry) func(name string) bool {
	has := func(name string) bool { return files.Has(entries, name) }
	all := func(string) bool { return true }
	switch {
	case has("shared") && isExperiment(at.path):
		w.add(experiment, at)
		return all
	case isExport(entries):
		w.add(export, at)
		return func(name string) bool { return schema.Lookup(strings.TrimSuffix(name, path.Ext(name))) != nil }
	case has(functionsFile):
		w.add(profile, at)
		return func(name string) bool { return strings.HasPrefix(name, "lprof_") }
	case isPages(entries) && (has(treePage) || has(loopsPage) || looksLikeReport(at.path.Join(indexPage))):
		w.add(pages, at)
		return func(name string) bool { return strings.HasSuffix(name, ".html") || slices.Contains(pageAssets, name) }
	case path.Base(at.path.Name) == promptResults:
		w.add(prompt, at)
		return all
	}
	return func(string) bool { return false }
}

func isExperiment(dir files.Path) bool {
	shared, _ := dir.Join("shared").List() // if it is unreadable, the search says so on its way down
	for _, e := range shared {
		if m := runFolder.FindStringSubmatch(e.Name); m != nil && m[1] != "" {
			return true
		}
	}
	run, _ := dir.Join("shared/run_0").List()
	return slices.ContainsFunc(run, func(e files.Entry) bool {
		return slices.Contains([]string{"config.lua", "config.json", "content.lua", "content.json"}, e.Name)
	})
}

func isPages(entries []files.Entry) bool {
	has := func(name string) bool { return files.Has(entries, name) }
	return has(treePage) || has(loopsPage) || has(indexPage) && (has("functions.html") || has("loops.html") || has("application.html"))
}

func isExport(entries []files.Entry) bool {
	has := func(name string) bool { return files.Has(entries, name) }
	return has("_perfql.json") || has("reports.parquet") && has("runs.parquet") ||
		has("reports.csv") && has("runs.csv") && has("run_metrics.csv")
}

// looksLikeReport searches the start of a text file for a header.
func looksLikeReport(file files.Path) bool {
	f, err := file.Open()
	if err != nil {
		return false
	}
	defer f.Close()
	return hasHeader(f)
}

func hasHeader(r io.Reader) bool {
	data, _ := io.ReadAll(io.LimitReader(r, SearchedSize)) // loading reports what cannot be read
	text := grid.Text(data)
	if grid.IsHTML(text) {
		return vocab.MayBePage(text)
	}
	return len(vocab.Separated(text)) > 0
}

// file looks into a file: a report by itself, an archive, or neither.
func (w *walker) file(at spot) {
	if w.ctx.Err() != nil {
		return
	}
	f, err := at.path.Open()
	if err != nil {
		w.trouble(at, err)
		return
	}
	defer f.Close()
	head := make([]byte, 1024)
	n, _ := io.ReadFull(f, head) // a short file is no error
	content := io.MultiReader(bytes.NewReader(head[:n]), f)
	if !mayBePacked(head[:n]) {
		if at.given || hasHeader(content) {
			w.add(loneFile, at)
		}
		return
	}
	var size int64
	if seeker, ok := f.(io.Seeker); ok {
		size, _ = seeker.Seek(0, io.SeekEnd) // 0 makes it a stream
		if _, err := seeker.Seek(0, io.SeekStart); err == nil {
			content = f
		}
	}
	if kind, _ := w.unpack(at, content, size); kind == files.Workbook || kind == files.Plain && at.given {
		w.add(loneFile, at)
	}
}

// mayBePacked reports whether a file is not text. A short compressed file may have no zero byte.
func mayBePacked(head []byte) bool {
	return !grid.IsText(head) || len(head) > 3 && (head[0] == 0x1f || head[1] == 0xb5 || bytes.HasPrefix(head, []byte("BZh")))
}

// stream reads standard input or a pipe.
func (w *walker) stream(r io.Reader, place, name string) {
	at := spot{path: files.Path{Name: name}, place: place, segments: []string{name}, given: true}
	at.spelt = at.segments
	at.streamed = true
	buffered := bufio.NewReader(r)
	content := io.Reader(buffered)
	if head, _ := buffered.Peek(1024); mayBePacked(head) {
		var kind files.Kind
		if kind, content = w.unpack(at, buffered, 0); kind == files.Archive {
			return
		}
	}
	var err error
	if at.path, err = w.spool.Hold(content, name); err != nil {
		w.errors = append(w.errors, err)
		return
	}
	w.add(loneFile, at)
}

// unpack searches an archive as if it were a folder with the archive's name less its extensions.
func (w *walker) unpack(at spot, content io.Reader, size int64) (files.Kind, io.Reader) {
	base := at.segments[len(at.segments)-1]
	keep := func(name string, head []byte) bool {
		return grid.IsText(head) || files.IsPacked(w.ctx, head) || strings.HasSuffix(name, ".parquet") || strings.HasSuffix(name, ".csv")
	}
	inner := strings.TrimSuffix(base, extension(base))
	kind, folder, rest, err := w.spool.Unpack(w.ctx, content, size, at.path.String(), inner, keep)
	if kind != files.Archive {
		return kind, rest
	}
	if at.archives == MaxArchiveDepth {
		w.errors = append(w.errors, fmt.Errorf("%s: archives are nested deeper than the limit of %d", at.path, MaxArchiveDepth))
		return kind, nil
	}
	stem, _ := ArchiveStem(base)
	root := at
	root.path = folder
	root.segments = append(slices.Clone(at.segments[:len(at.segments)-1]), stem)
	root.archives++
	root.given = false
	// An archive of one folder or file is usually named after it.
	entries, _ := folder.List() // the root always exists
	entries = slices.DeleteFunc(entries, func(e files.Entry) bool { return e.Name[0] == '.' || e.Name == "__MACOSX" })
	if len(entries) == 1 && (entries[0].Name == inner || entries[0].Name == stem) {
		root.path, root.given = folder.Join(entries[0].Name), at.given && !entries[0].Type.IsDir()
	}
	inside := walker{ctx: w.ctx, search: w.search, spool: w.spool}
	if root.given && err == nil {
		inside.file(root)
	} else {
		inside.tree(root)
	}
	switch {
	case err == nil:
		w.parts, w.errors, w.notes = append(w.parts, inside.parts...), append(w.errors, inside.errors...), append(w.notes, inside.notes...)
	case len(inside.parts) > 0 || errors.Is(err, files.ErrCutShort):
		w.errors = append(w.errors, err)
	default: // damaged or past a limit, and no sign that it holds reports
		w.trouble(at, err)
	}
	return kind, nil
}
