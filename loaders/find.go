package loaders

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
)

// Search says where to look for reports.
type Search struct {
	// Args are PATH or NAME=PATH. A PATH is a file, a folder, an archive, or - for Stdin.
	Args  []string
	Stdin io.Reader
	// FS, if set, is where the paths are, in place of the disk.
	FS fs.FS
	// Avoid is a file that must not be opened: closing it would release the
	// process's lock on it. It is the database.
	Avoid string
}

// Found is the result of a search. Close it when its sources have been read.
type Found struct {
	Sources []*Source
	// Errors has, for each argument, what went wrong with it or below it.
	Errors [][]error
	// Notes tell of what could not be searched, and is no error.
	Notes []string

	spool files.Spool
}

// Close frees what was unpacked.
func (f *Found) Close() error { return f.spool.Close() }

// SplitArg returns the NAME and PATH of an argument. It has no NAME if all of it exists as a path.
func SplitArg(arg string) (name, file string) {
	return Search{}.split(arg)
}

func (s Search) split(arg string) (name, file string) {
	exists := func(name string) bool {
		_, err := files.Path{FS: s.FS, Name: name}.Stat()
		return name == "-" || err == nil
	}
	if exists(arg) {
		return "", arg
	}
	name, file, ok := strings.Cut(arg, "=")
	if !ok || name == "" {
		return "", arg
	}
	// No shell expands the tilde in NAME=~/runs.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") && !exists(file) {
		file = home + file[1:]
	}
	for rest := file; !exists(file); { // the NAME may have = in it
		_, after, ok := strings.Cut(rest, "=")
		if rest = after; !ok {
			break
		} else if exists(rest) {
			return arg[:len(arg)-len(rest)-1], rest
		}
	}
	return name, file
}

// Find returns one Source for each report at or below the arguments.
func Find(ctx context.Context, s Search) *Found {
	found := &Found{Errors: make([][]error, len(s.Args))}
	named, seen := map[string]*Source{}, map[string]*Source{}
	for i, arg := range s.Args {
		name, file := s.split(arg)
		w := walker{ctx: ctx, search: &s, spool: &found.spool}
		w.argument(file)
		found.Errors[i], found.Notes = w.errors, append(found.Notes, w.notes...)
		spellOutNamesakes(w.parts)
		for _, p := range w.parts {
			source := &Source{parts: []part{p}}
			if name != "" {
				source.giveName(name, len(w.parts) > 1)
			}
			single := source.Named && len(w.parts) == 1 && p.kind != export
			// The same place counts once, unless it is given under two names.
			switch earlier := named[name]; {
			case seen[name+"\x00"+p.place] != nil:
				source = seen[name+"\x00"+p.place]
			case single && earlier != nil:
				earlier.parts = append(earlier.parts, p)
				earlier.FolderName, earlier.Below = "", ""
				source = earlier
			case single:
				named[name] = source
				fallthrough
			default:
				found.Sources = append(found.Sources, source)
			}
			seen[name+"\x00"+p.place], source.Args = source, append(source.Args, i)
		}
	}
	found.Sources = withoutCovered(found.Sources)
	nameSources(found.Sources)
	return found
}

// withoutCovered drops each unnamed source that another one reads too, as with
// an experiment and its own pages.
func withoutCovered(sources []*Source) []*Source {
	owners := map[string]*Source{}
	for _, s := range sources {
		for _, p := range s.parts {
			if p.kind == experiment || s.Named {
				owners[p.place] = s
			}
		}
	}
	return slices.DeleteFunc(sources, func(s *Source) bool {
		place := s.parts[0].place
		for dir := place; !s.Named && len(dir) > 1; dir = path.Dir(dir) {
			below := place[len(dir):]
			if owner := owners[dir]; owner != nil && owner != s && (below == "" || strings.HasPrefix(below, "/RESULTS/") || strings.HasPrefix(below, "/shared/")) {
				owner.Args = append(owner.Args, s.Args...)
				return true
			}
		}
		return false
	})
}

// argument finds the reports at one PATH.
func (w *walker) argument(file string) {
	if file == "-" {
		if w.search.Stdin == nil {
			w.errors = append(w.errors, errors.New("-: standard input is in use"))
			return
		}
		w.stream(w.search.Stdin, "-", "stdin")
		return
	}
	at := spot{path: files.Path{FS: w.search.FS, Name: path.Clean(file)}, given: true}
	info, err := at.path.Stat()
	if err == nil && at.path.FS == nil {
		at.path.Name, err = filepath.Abs(file)
	}
	if err != nil {
		w.errors = append(w.errors, err)
		return
	}
	if at.path.FS != nil {
		at.path.Root = "fs:"
	}
	at.place, at.segments = resolve(at.path), strings.FieldsFunc(at.path.Name, func(r rune) bool { return r == '/' })
	if at.path.Name == "." {
		at.segments = []string{"report"} // all of an fs.FS has no name of its own
	}
	at.spelt = at.segments
	switch {
	case at.place == w.search.Avoid:
		w.errors = append(w.errors, fmt.Errorf("%s: this is the database, and no report", file))
	case info.IsDir():
		w.tree(at)
	case info.Mode().IsRegular():
		w.file(at)
	default: // a pipe
		f, err := at.path.Open()
		if err != nil {
			w.errors = append(w.errors, err)
			return
		}
		defer f.Close()
		w.stream(f, at.path.Name, path.Base(file))
	}
}

func resolve(p files.Path) string {
	if p.FS == nil {
		if resolved, err := filepath.EvalSymlinks(p.Name); err == nil {
			return resolved
		}
	}
	return p.String()
}
