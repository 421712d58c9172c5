package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
)

// Location is a file or folder, and how the search came to it.
type Location struct {
	Path files.Path
	// Place is the path with links resolved, or - for standard input.
	Place string
	// Given is set for an argument itself.
	Given bool
	// Streamed is set for what came through a pipe.
	Streamed bool
	// Archives is how many archives it is in.
	Archives int

	segments []string // The names in the path, with each archive as the folder that it unpacks to.
	spelt    []string // The same with their extensions.
	below    int      // How many of the segments are below the argument.
}

func (l Location) child(name string) Location {
	l.Path = l.Path.Join(name)
	l.Place = path.Join(l.Place, name)
	l.Given = false
	l.segments = append(slices.Clip(l.segments), name)
	l.spelt = append(slices.Clip(l.spelt), name)
	l.below++
	return l
}

// walker finds the reports below one argument.
type walker struct {
	ctx     context.Context
	request *Request
	result  *Result

	matches []Match
	errors  []error
	notes   []string
}

// branch returns a walker whose findings are kept apart until they are merged.
func (w *walker) branch() *walker {
	return &walker{ctx: w.ctx, request: w.request, result: w.result}
}

func (w *walker) merge(branch *walker) {
	w.matches = append(w.matches, branch.matches...)
	w.errors = append(w.errors, branch.errors...)
	w.notes = append(w.notes, branch.notes...)
}

func (w *walker) fail(err error) { w.errors = append(w.errors, err) }

// unreadable tells of what could not be read. It is an error only if the user named it.
func (w *walker) unreadable(at Location, err error) {
	if at.Given {
		w.fail(err)
		return
	}
	w.notes = append(w.notes, err.Error()+"; passed over")
}

// ask returns the first sure claim on a candidate, or else the first tentative one.
func (w *walker) ask(candidate format.Candidate) (match Match, ok bool) {
	for _, f := range w.request.Formats {
		claim, claimed := f.Claim(candidate)
		if !claimed || claim.Tentative && ok {
			continue
		}
		match = Match{Format: f, Claim: claim, IsFolder: candidate.IsFolder()}
		ok = true
		if !claim.Tentative {
			break
		}
	}
	return match, ok
}

// argument finds the reports at one PATH.
func (w *walker) argument(file string) {
	if file == "-" {
		if w.request.Stdin == nil {
			w.fail(errors.New("-: standard input is in use"))
			return
		}
		w.stream(w.request.Stdin, "-", "stdin")
		return
	}
	at, info, err := locate(w.request.FS, file)
	switch {
	case err != nil:
		w.fail(err)
	case at.Place == w.request.Avoid:
		w.fail(fmt.Errorf("%s: this is the database, and no report", file))
	case info.IsDir():
		w.tree(at)
	case info.Mode().IsRegular():
		w.file(at)
	default:
		w.pipe(at.Path, path.Base(file))
	}
}

func locate(fsys fs.FS, file string) (Location, fs.FileInfo, error) {
	at := Location{Path: files.Path{FS: fsys, Name: path.Clean(file)}, Given: true}
	info, err := at.Path.Stat()
	if err != nil {
		return at, nil, err
	}
	if fsys == nil {
		at.Path.Name, err = filepath.Abs(file)
	} else {
		at.Path.Root = "fs:"
	}
	at.Place = resolve(at.Path)
	at.segments = strings.FieldsFunc(at.Path.Name, func(r rune) bool { return r == '/' })
	if at.Path.Name == "." {
		at.segments = []string{unnamed}
	}
	at.spelt = at.segments
	return at, info, err
}

func resolve(p files.Path) string {
	if p.FS == nil {
		if resolved, err := filepath.EvalSymlinks(p.Name); err == nil {
			return resolved
		}
	}
	return p.String()
}

// traversal is the state of a walk through one tree of folders.
type traversal struct {
	root    Location
	visited map[string]bool
	files   []Location // They are looked into once all folders are known.
	pending []Location // The root and then the links, so that a report is found under its own name first.
}

// tree searches a folder to any depth.
func (w *walker) tree(root Location) {
	t := &traversal{root: root, visited: map[string]bool{}, pending: []Location{root}}
	for len(t.pending) > 0 {
		at := t.pending[0]
		t.pending = t.pending[1:]
		info, err := at.Path.Stat()
		switch {
		case err != nil: // A link to nothing is passed over.
		case info.Mode().IsRegular():
			t.files = append(t.files, at)
		case info.IsDir() && !within(root.Place, at.Place) && !within(at.Place, root.Place):
			w.folder(at, t)
		case info.IsDir() && at.Place == root.Place:
			w.folder(at, t)
		}
	}
	w.lookIntoFiles(t)
	slices.SortStableFunc(w.matches, func(a, b Match) int { return slices.Compare(a.segments, b.segments) })
}

func within(place, folder string) bool {
	return strings.HasPrefix(place, strings.TrimSuffix(folder, "/")+"/")
}

// lookIntoFiles uses all cores, since it is the slow part of a search.
func (w *walker) lookIntoFiles(t *traversal) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var branches []*walker
	for _, at := range t.files {
		if t.visited[at.Place] || at.Place == w.request.Avoid {
			continue
		}
		t.visited[at.Place] = true
		branch := w.branch()
		branches = append(branches, branch)
		group.Go(func() error {
			branch.file(at)
			return nil
		})
	}
	_ = group.Wait() // The errors are in the branches.
	for _, branch := range branches {
		w.merge(branch)
	}
}

func (w *walker) folder(at Location, t *traversal) {
	if t.visited[at.Place] || w.ctx.Err() != nil {
		return
	}
	t.visited[at.Place] = true
	entries, err := at.Path.List()
	if err != nil {
		w.unreadable(at, err)
		return
	}
	for _, entry := range w.offerFolder(at, entries) {
		if isHidden(entry) {
			continue
		}
		child := at.child(entry.Name)
		switch {
		case entry.Type.IsDir():
			w.folder(child, t)
		case entry.Type.IsRegular():
			t.files = append(t.files, child)
		case isLink(entry):
			t.follow(child)
		}
	}
}

// follow queues a link on the disk or in an archive, with the place of its target.
func (t *traversal) follow(link Location) {
	target, inArchive := link.Path.TargetInArchive()
	switch {
	case link.Path.FS == nil:
		link.Place = resolve(link.Path)
	case inArchive:
		// The one folder of an archive may have the place of the archive itself.
		below := strings.TrimPrefix(target+"/", t.root.Path.Name+"/")
		link.Place = path.Join(t.root.Place, below)
	default:
		return
	}
	t.pending = append(t.pending, link)
}

func isLink(entry files.Entry) bool { return entry.Type&fs.ModeSymlink != 0 }

// isHidden picks out what holds version control, caches and snapshots of the same reports.
func isHidden(entry files.Entry) bool {
	return strings.HasPrefix(entry.Name, ".") || entry.Name == "__MACOSX"
}

// offerFolder adds the reports that a folder holds, and returns the entries that belong to none of them.
func (w *walker) offerFolder(at Location, entries []files.Entry) []files.Entry {
	for {
		match, ok := w.ask(format.Candidate{Segments: at.segments, Given: at.Given, Folder: at.Path, Entries: entries})
		if !ok {
			return entries
		}
		claim := match.Claim
		isOneOfSeveral := files.Has(entries, claim.Main)
		if isOneOfSeveral {
			main := at.child(claim.Main)
			main.Path = at.Path
			w.add(match, main)
		} else {
			w.add(match, at)
		}
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry files.Entry) bool {
			return claim.Owns == nil || claim.Owns(entry.Name) || entry.Name == claim.Main
		})
		if !isOneOfSeveral {
			return entries
		}
	}
}
