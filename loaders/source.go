package loaders

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/search"
	"github.com/perfql/perfql/schema"
)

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

	matches []search.Match  // There are several where the user gave several paths one name.
	inputs  []*format.Input // One for each match. They keep the listings from Stamp for Load.
}

// Place returns where the report is, the same however its path was spelt.
func (s *Source) Place() string { return strings.Join(s.Places(), "\n") }

// Places returns the files and folders that make up the report.
func (s *Source) Places() []string {
	places := make([]string, len(s.matches))
	for i, match := range s.matches {
		places[i] = files.ValidName(match.Place)
	}
	slices.Sort(places)
	return places
}

// Given reports whether the source is a PATH itself, and was not met in a search.
func (s *Source) Given() bool { return s.matches[0].Given }

// IsStream reports whether the source came through a pipe, so that its place says nothing of it.
func (s *Source) IsStream() bool {
	return slices.ContainsFunc(s.matches, func(match search.Match) bool { return match.Streamed })
}

// ArchiveDepth returns how many archives the source is in.
func (s *Source) ArchiveDepth() int { return s.matches[0].Archives }

// Stamp returns a hash of the names, sizes and times of the files that Load may read, without reading
// any. It returns "" where times cannot be trusted, as in an archive or an fs.FS.
func (s *Source) Stamp() string {
	s.inputs = s.newInputs()
	record := []byte{Version} // What other loaders stored is read again.
	for _, input := range s.inputs {
		var ok bool
		record, ok = input.AppendStamp(record)
		if !ok {
			return ""
		}
	}
	return fmt.Sprintf("%016x", xxh3.Hash(record))
}

// Forget frees what Stamp has learnt for Load, where that is not called.
func (s *Source) Forget() { s.inputs = nil }

func (s *Source) newInputs() []*format.Input {
	inputs := make([]*format.Input, len(s.matches))
	for i, match := range s.matches {
		inputs[i] = match.NewInput()
	}
	return inputs
}

// Load reads the report: whole, or not at all. The caller gives it its name.
func (s *Source) Load(ctx context.Context, o Options) (*schema.Report, error) {
	overrides, err := o.overrides()
	if err != nil {
		return nil, err
	}
	if s.inputs == nil {
		s.inputs = s.newInputs()
	}
	defer s.Forget()
	profiler := s.matches[0].Format
	parts := make([]*schema.Report, len(s.matches))
	for i, match := range s.matches {
		if match.Format.Name() != profiler.Name() {
			return nil, fmt.Errorf("%s is from %s and %s from %s; give each a name of its own",
				s.matches[0].Path, profiler.Name(), match.Path, match.Format.Name())
		}
		s.inputs[i].WithoutCalls = o.WithoutCalls
		parts[i], err = read(ctx, profiler, s.inputs[i])
		if unread, ok := errors.AsType[*format.UnreadError](err); ok {
			return nil, s.turnAway(unread)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report := join(profiler, parts)
	report.Info.Path = s.Place()
	report.Info.Tool = profiler.Name()
	report.Info.Tags = o.StoredTags()
	report.Info.LoaderVersion = schema.Of[int64](Version)

	for _, run := range report.Runs {
		if err := supplyUnit(run, o.Tags["unit"]); err != nil {
			return nil, fmt.Errorf("%s: %w", report.Info.Path, err)
		}
		derive.CountWorkers(run, overrides)
	}
	if completer, ok := profiler.(format.Completer); ok {
		completer.Complete(report)
	}
	derive.Finish(report, overrides)
	return report, nil
}

// turnAway returns the error for a source with a file that is recognised and not read. One that was met
// in a search is passed over.
func (s *Source) turnAway(unread *format.UnreadError) error {
	if s.Given() {
		return unread
	}
	return &AbortedError{Path: unread.Path, Reason: unread.Reason}
}

// read returns what one file or folder states, with its path and its hash.
func read(ctx context.Context, profiler format.Format, input *format.Input) (*schema.Report, error) {
	defer input.Close()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report, err := profiler.Read(ctx, input)
	if err != nil {
		return nil, err
	}
	if len(report.Runs) == 0 {
		return nil, fmt.Errorf("%s: %w", input.Root, ErrNoReport)
	}
	report.Info.Path = input.Root.String()
	report.Info.ContentHash, err = input.ContentHash(ctx)
	report.Info.FilesRead = schema.Of(int64(input.FilesRead()))
	return report, err
}

// join makes one report of the parts that the user gave one name. Their order does not change its hash.
func join(profiler format.Format, parts []*schema.Report) *schema.Report {
	report := parts[0]
	kinds := []string{report.Info.Format}
	hashes := []string{report.Info.ContentHash}
	for _, part := range parts[1:] {
		kinds = append(kinds, part.Info.Format)
		hashes = append(hashes, part.Info.ContentHash)
		report.Info.FilesRead.V += part.Info.FilesRead.V
		report.Info.ToolVersion = max(report.Info.ToolVersion, part.Info.ToolVersion)
		if joiner, ok := profiler.(format.Joiner); ok {
			joiner.Join(report, part)
			continue
		}
		report.Runs = append(report.Runs, part.Runs...)
		report.Notices = append(report.Notices, part.Notices...)
	}
	slices.Sort(kinds)
	slices.Sort(hashes)
	report.Info.Format = strings.Join(slices.Compact(kinds), "+")
	report.Info.ContentHash = strings.Join(hashes, "+")
	return report
}
