// Package loaders finds profiles and reads them into schema.Report values. It knows no SQL.
//
// Data makes one pass:
//
//	search -> a format claims -> it reads -> derive
//
// [Find] walks the paths (internal/search) and offers each folder and file to the formats. Each report
// that is claimed becomes a [Source]. Loading a source has its format read the files, and then adds what
// follows for every profiler (internal/derive).
//
// A new profiler is a package that implements the interface in internal/format, and a line in formats.
package loaders

import (
	"context"
	"io"
	"io/fs"

	"github.com/perfql/perfql/loaders/internal/caliper"
	"github.com/perfql/perfql/loaders/internal/callgrind"
	"github.com/perfql/perfql/loaders/internal/cube"
	"github.com/perfql/perfql/loaders/internal/folded"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/gprof"
	"github.com/perfql/perfql/loaders/internal/gpu"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/hpctoolkit"
	"github.com/perfql/perfql/loaders/internal/maqao"
	"github.com/perfql/perfql/loaders/internal/perf"
	"github.com/perfql/perfql/loaders/internal/pprof"
	"github.com/perfql/perfql/loaders/internal/search"
	"github.com/perfql/perfql/loaders/internal/tau"
)

// formats are asked in this order. MAQAO searches any text for a table, so a format that can tell its
// files by their first bytes goes before it.
var formats = []format.Format{
	pprof.Format{},
	gpu.Nsys{},
	gpu.Rocprof{},
	cube.Format{},
	tau.Format{},
	caliper.Format{},
	callgrind.Format{},
	gprof.Format{},
	perf.Format{},
	folded.Format{},
	hpctoolkit.Format{},
	maqao.Format{},
	exportFormat{},
}

// Version rises when the loaders would read the same files differently.
const Version = 2

// Limits on a search.
const (
	// MaxArchiveDepth is how many archives deep it goes.
	MaxArchiveDepth = search.MaxArchiveDepth
	// SearchedSize is how much of a file met in a folder is searched for a header.
	SearchedSize = maqao.SearchedSize
)

// Error is a fault in a report, with its file and line.
type Error = grid.Error

// ErrNoReport is the error of a source that looked like a report and holds none.
var ErrNoReport = format.ErrNoReport

// AbortedError is the error of a source that is passed over with a notice, and is no failure.
type AbortedError = format.AbortedError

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

	result *search.Result
}

// Close frees what was unpacked.
func (f *Found) Close() error { return f.result.Close() }

// Find returns one Source for each report at or below the arguments.
func Find(ctx context.Context, s Search) *Found { return findAmong(ctx, formats, s) }

func findAmong(ctx context.Context, formats []format.Format, s Search) *Found {
	result := search.Run(ctx, search.Request{Formats: formats, Args: s.Args, Stdin: s.Stdin, FS: s.FS, Avoid: s.Avoid})
	found := &Found{Errors: result.Errors, Notes: result.Notes, result: result}
	for _, group := range result.Groups {
		found.Sources = append(found.Sources, &Source{
			Names:      group.Names,
			Named:      group.Named,
			FolderName: group.FolderName,
			Below:      group.Below,
			Args:       group.Args,
			matches:    group.Matches,
		})
	}
	return found
}

// SplitArg returns the NAME and PATH of an argument. It has no NAME if all of it exists as a path.
func SplitArg(arg string) (name, file string) { return search.SplitArg(nil, arg) }

// ArchiveStem returns the name of the folder that an archive unpacks to, or of the file in a compressed one.
// It also tells whether the name has an extension that archives have.
func ArchiveStem(name string) (stem string, ok bool) { return search.ArchiveStem(name) }
