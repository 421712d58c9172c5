// Package loaders finds MAQAO reports and reads them into schema.Report values.
// It knows no SQL.
//
// Data makes one pass. Find turns paths into sources, one for each report.
// Loading a source reads bytes into grids of cells (internal/grid), gives the
// cells their meaning by their headers (internal/vocab), and joins the tables
// into one report (internal/assemble). This package itself knows only where
// MAQAO puts its files.
package loaders

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// Version rises when the loaders would read the same files differently.
const Version = 1

// Error is a fault in a report, with its file and line.
type Error = grid.Error

// ErrNoReport is the error of a source that looked like a report and holds none.
var ErrNoReport = errors.New("no MAQAO report found")

// AbortedError is the error of an experiment that ended before it had a profile.
type AbortedError struct{ Path string }

func (e *AbortedError) Error() string {
	return e.Path + ": aborted experiment (no profile), passed over"
}

// A Source is one report, found and not yet read.
type Source struct {
	// Names lists what the report may be called, the best first. Each later one
	// has one more parent folder.
	Names []string
	// Named is set when the user gave the name.
	Named bool
	// FolderName and Below are set for a report that was found below the folder of
	// NAME=FOLDER. They are that NAME, and the report's path below the folder.
	FolderName, Below string
	// Args lists the positions of the arguments that led to it.
	Args []int

	parts    []part
	listings listings // from Stamp, for Load
}

type partKind uint8

const (
	loneFile   partKind = iota
	experiment          // a directory that MAQAO wrote
	profile             // a folder of lprof's files, taken out of one
	pages
	prompt // a folder of PrOMPT's results
	export // of perfql's own tables
)

// part is a file or folder that holds a report, or a part of one.
type part struct {
	kind  partKind
	path  files.Path
	place string // the path with links resolved
	given bool

	streamed bool // It came through a pipe.
	archives int  // How many archives it is in.

	segments []string // Of the path without extensions, for names.
	spelt    []string // The same with their extensions.
	below    int      // How many of the segments are below the argument.
}

// Place returns where the report is, the same however its path was spelt.
func (s *Source) Place() string { return strings.Join(s.Places(), "\n") }

// Places returns the files and folders that make up the report.
func (s *Source) Places() []string {
	places := make([]string, len(s.parts))
	for i, p := range s.parts {
		places[i] = strings.ToValidUTF8(p.place, "\ufffd")
	}
	slices.Sort(places)
	return places
}

// Given reports whether the source is a PATH itself, and was not met in a search.
func (s *Source) Given() bool { return s.parts[0].given }

// IsStream reports whether the source came through a pipe, so that its place says nothing of it.
func (s *Source) IsStream() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.streamed })
}

// ArchiveDepth returns how many archives the source is in.
func (s *Source) ArchiveDepth() int { return s.parts[0].archives }

// IsExport reports whether the source is a folder that `perfql export` wrote.
// Such a source is read with OpenExported and not with Load.
func (s *Source) IsExport() bool { return s.parts[0].kind == export }

// OpenExported opens a file of an export.
func (s *Source) OpenExported(name string) (io.ReadCloser, error) {
	return s.parts[0].path.Join(name).Open()
}

// Stamp returns a hash of the names, sizes and times of the files that Load may
// read, without reading any. It returns "" where times cannot be trusted, as in
// an archive or an fs.FS.
func (s *Source) Stamp() string {
	hash := xxh3.New()
	var record []byte
	s.listings = listings{}
	for _, p := range s.parts {
		if p.path.FS != nil {
			return ""
		}
		for folder, names := range p.relevant(s.listings) {
			var ok bool
			record = append(record[:0], folder[min(len(folder), len(p.path.Name)):]...)
			if record, ok = files.Stamp(record, folder, names); !ok {
				return ""
			}
			_, _ = hash.Write(record) // a hash never fails
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Forget frees what Stamp has learnt for Load, where that is not called.
func (s *Source) Forget() { s.listings = nil }

// Options are the user's word on the reports being loaded.
type Options struct {
	App  string
	Tags map[string]string
}

// Check reports whether the tags that override a report are sound.
func (o Options) Check() error {
	_, err := o.overrides()
	return err
}

func (o Options) overrides() (assemble.Overrides, error) {
	overrides := assemble.Overrides{App: o.App}
	for key, field := range map[string]*schema.Int{"processes": &overrides.Processes, "threads": &overrides.Threads} {
		if text := o.Tags[key]; text != "" {
			n, err := strconv.Atoi(text)
			if err != nil || n < 1 || n > vocab.MaxWorkers {
				return overrides, fmt.Errorf("the tag %s must be a positive whole number, not %q", key, text)
			}
			*field = schema.Of(int64(n))
		}
	}
	return overrides, nil
}

// CountsWorkersLike reports whether two sets of tags say the same of processes and threads.
func (o Options) CountsWorkersLike(other Options) bool {
	return o.Tags["processes"] == other.Tags["processes"] && o.Tags["threads"] == other.Tags["threads"]
}

// CountWorkers applies the tags processes and threads to the facts of a run that was read before.
func (o Options) CountWorkers(facts *schema.Facts) error {
	overrides, err := o.overrides()
	one := assemble.Builder{Report: schema.Report{Runs: []*schema.Run{{Facts: *facts}}}}
	*facts = one.Finish(overrides).Runs[0].Facts
	return err
}

// StoredTags returns the tags as a report keeps them, with secrets masked.
func (o Options) StoredTags() (tags schema.Map[string]) {
	for _, key := range slices.Sorted(maps.Keys(o.Tags)) {
		tags.Set(key, secret.Field(key, o.Tags[key]))
	}
	return tags
}

// Load reads the report: whole, or not at all. The caller gives it its name.
func (s *Source) Load(ctx context.Context, o Options) (report *schema.Report, err error) {
	overrides, err := o.overrides()
	if err != nil {
		return nil, err
	}
	defer s.Forget()
	var all *reading
	var formats, hashes []string
	for _, p := range s.parts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r, err := p.read(s.listings)
		if err != nil {
			return nil, err
		}
		sum := r.hash.Sum128().Bytes()
		formats, hashes = append(formats, r.Info.Format), append(hashes, hex.EncodeToString(sum[:]))
		if all == nil {
			all = r
			continue
		}
		all.AddByLabel(vocab.Table{Origin: schema.At(p.path.String(), 0), Runs: r.Runs, Notices: r.Notices})
		all.vocab.Version = max(all.vocab.Version, r.vocab.Version)
	}
	slices.Sort(formats)
	slices.Sort(hashes)
	report = all.Finish(overrides)
	report.Info = schema.Info{
		Path: s.Place(), Format: strings.Join(slices.Compact(formats), "+"), ToolVersion: all.vocab.Version,
		ContentHash: strings.Join(hashes, "+"), LoaderVersion: schema.Of[int64](Version),
	}
	report.Info.Tags = o.StoredTags()
	return report, nil
}

func (p part) read(known listings) (*reading, error) {
	r := &reading{root: p.path, hash: xxh3.New(), listings: known}
	r.buffer, _ = buffers.Get().(*[]byte)
	defer buffers.Put(r.buffer)
	var err error
	switch p.kind {
	case experiment:
		err = r.experiment()
	case profile:
		err = r.loneProfile()
	case pages:
		err = r.pages(p.path)
	case prompt:
		err = r.lonePrompt()
	default:
		err = r.lone(p.path)
	}
	if err == nil && len(r.Runs) == 0 {
		err = fmt.Errorf("%s: %w", p.path, ErrNoReport)
	}
	return r, err
}
