// Package search turns the user's arguments into named reports. It walks folders, archives and streams,
// and offers what it meets to the formats that it is given. It knows no profiler.
//
// What a format claims is a [Match]. The matches that the user gives one name form a [Group], and any
// other match is a group by itself. Each group becomes one report.
package search

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
)

// Request says where to look, and for what.
type Request struct {
	// Formats are asked in this order.
	Formats []format.Format
	// Args are PATH or NAME=PATH. A PATH is a file, a folder, an archive, or - for Stdin.
	Args  []string
	Stdin io.Reader
	// FS, if set, is where the paths are, in place of the disk.
	FS fs.FS
	// Avoid is the database, which must not be opened.
	Avoid string
}

// Result is what a search found. Close it when the reports have been read.
type Result struct {
	Groups []*Group
	// Errors has, for each argument, what went wrong with it or below it.
	Errors [][]error
	// Notes tell of what could not be searched, and is no error.
	Notes []string

	spool files.Spool
	held  []*os.File // The temporary files that hold streams.
}

// Close frees what was unpacked or taken from a stream.
func (r *Result) Close() error {
	err := r.spool.Close()
	for _, file := range r.held {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Match is a file or folder that a format has claimed.
type Match struct {
	Location
	Format   format.Format
	Claim    format.Claim
	IsFolder bool
}

// NewInput returns the match's files, for its format to read.
func (m Match) NewInput() *format.Input { return format.NewInput(m.Path, m.IsFolder, m.Claim) }

// Group is the matches that make up one report.
type Group struct {
	Matches []Match
	// Names lists what the report may be called, the best first.
	Names []string
	// Named is set when the user gave the name.
	Named bool
	// FolderName and Below are set for a report that was found below the folder of NAME=FOLDER.
	FolderName, Below string
	// Args lists the positions of the arguments that led to it.
	Args []int
}

// Run returns a group for each report at or below the arguments.
func Run(ctx context.Context, request Request) *Result {
	result := &Result{Errors: make([][]error, len(request.Args))}
	groups := grouper{byName: map[string]*Group{}, byPlace: map[namedPlace]*Group{}}
	for i, arg := range request.Args {
		name, file := SplitArg(request.FS, arg)
		w := walker{ctx: ctx, request: &request, result: result}
		w.argument(file)
		result.Errors[i] = w.errors
		result.Notes = append(result.Notes, w.notes...)
		spellOutNamesakes(w.matches)
		for _, match := range w.matches {
			group := groups.add(match, name, len(w.matches) > 1)
			group.Args = append(group.Args, i)
		}
	}
	result.Groups = withoutCovered(groups.all)
	nameGroups(result.Groups)
	return result
}

// SplitArg returns the NAME and PATH of an argument. It has no NAME if all of it exists as a path.
func SplitArg(fsys fs.FS, arg string) (name, file string) {
	exists := func(name string) bool {
		_, err := files.Path{FS: fsys, Name: name}.Stat()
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
	home, err := os.UserHomeDir()
	if err == nil && strings.HasPrefix(file, "~/") && !exists(file) {
		file = home + file[1:]
	}
	if exists(file) {
		return name, file
	}
	// The NAME may itself have = in it.
	for i := len(name) + 1; i < len(arg); i++ {
		if arg[i] == '=' && exists(arg[i+1:]) {
			return arg[:i], arg[i+1:]
		}
	}
	return name, file
}

// grouper sorts matches into groups.
type grouper struct {
	all     []*Group
	byName  map[string]*Group // The groups that further matches of that NAME join.
	byPlace map[namedPlace]*Group
}

// namedPlace lets a place count once, unless it is given under two names.
type namedPlace struct{ name, place string }

// add returns the group of a match. amongOthers says that its argument led to several.
func (g *grouper) add(match Match, name string, amongOthers bool) *Group {
	key := namedPlace{name, match.Place}
	if group := g.byPlace[key]; group != nil {
		return group
	}
	joins := name != "" && !amongOthers && !match.Claim.Collection
	group := g.byName[name]
	if joins && group != nil {
		group.Matches = append(group.Matches, match)
		group.FolderName = ""
		group.Below = ""
	} else {
		group = &Group{Matches: []Match{match}}
		if name != "" {
			group.giveName(name, amongOthers)
		}
		g.all = append(g.all, group)
	}
	if joins {
		g.byName[name] = group
	}
	g.byPlace[key] = group
	return group
}

// withoutCovered drops each unnamed group that another one reads too.
func withoutCovered(groups []*Group) []*Group {
	type owner struct {
		group  *Group
		covers func(string) bool
	}
	owners := map[string]owner{}
	for _, group := range groups {
		for _, match := range group.Matches {
			if match.Claim.Covers != nil || group.Named {
				owners[match.Place] = owner{group, match.Claim.Covers}
			}
		}
	}
	ownerOf := func(group *Group) *Group {
		place := group.Matches[0].Place
		for folder := place; len(folder) > 1; folder = path.Dir(folder) {
			o, ok := owners[folder]
			if !ok || o.group == group {
				continue
			}
			if folder == place || o.covers != nil && o.covers(place[len(folder)+1:]) {
				return o.group
			}
		}
		return nil
	}
	return slices.DeleteFunc(groups, func(group *Group) bool {
		if group.Named {
			return false
		}
		owner := ownerOf(group)
		if owner != nil {
			owner.Args = append(owner.Args, group.Args...)
		}
		return owner != nil
	})
}
