// Package format is the contract between a profiler's package and the rest of the loaders.
//
// The search offers each folder and file to every [Format] as a [Candidate]. A format that knows it
// answers with a [Claim], which says what belongs to the report and which files may be read. Later the
// format reads the report through an [Input]. The input holds it to its claim, and works out the two
// hashes of a report: the stamp, which tells that no file has changed, and the content hash, which is
// its identity.
package format

import (
	"context"
	"errors"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/schema"
)

// Format finds and reads the reports of one profiler. Its methods are called from several goroutines.
type Format interface {
	// Name returns the value of reports.tool.
	Name() string
	// Claim says whether a folder or file holds a report. A file is offered as it is first, and only
	// then unpacked, so a format may itself be an archive or compressed.
	Claim(Candidate) (Claim, bool)
	// Read returns what the files state. What follows for every profiler is left to package derive.
	Read(context.Context, *Input) (*schema.Report, error)
}

// Joiner is a Format whose files can describe one run together. Without it, the files that the user
// gives one name keep their runs apart.
type Joiner interface {
	// Join adds part to report. Info.Path says where the part is.
	Join(report, part *schema.Report)
}

// Completer is a Format with figures that can only be worked out once all the parts of a report are
// joined and its workers are counted.
type Completer interface {
	Complete(*schema.Report)
}

// BinaryReader is a Format whose folders hold binary files. Of an archive, the search otherwise keeps
// only text, archives, and the files that a format claims by themselves.
type BinaryReader interface {
	// NeedsBinary tells by a file's path in an archive and its first bytes whether it must be kept.
	NeedsBinary(name string, head []byte) bool
}

// Skipper is a Format whose reports have much text that is never read, and need not be unpacked.
type Skipper interface {
	// Skips tells by a file's path in an archive that it is such a part of a report.
	Skips(name string) bool
}

// HeadSize is how much of a file a Candidate shows in Head.
const HeadSize = 1024

// Candidate is a folder with its listing, or a file with its first bytes.
type Candidate struct {
	// Segments are the names in its path, with each archive as the folder that it unpacks to.
	Segments []string
	// Given is set if the user named it, and it was not met in a search.
	Given bool

	// Folder is where it is, and Entries what it holds that nobody has claimed. Both are unset for a file.
	Folder  files.Path
	Entries []files.Entry

	// Head is the first HeadSize bytes of a file.
	Head []byte
	// Start returns the first n bytes of a file, or as many as can be had. It is nil for a folder.
	// For a binary file within an archive, the first question has no more than Head to go by.
	Start func(n int) []byte
}

// IsFolder reports whether the candidate is a folder.
func (c Candidate) IsFolder() bool { return c.Start == nil }

// Name returns the last name in the candidate's path.
func (c Candidate) Name() string {
	if len(c.Segments) == 0 {
		return ""
	}
	return c.Segments[len(c.Segments)-1]
}

// Has reports whether a folder has an entry of that name.
func (c Candidate) Has(name string) bool { return files.Has(c.Entries, name) }

// Rule selects files below a folder by their paths, such as "a/b.csv". It is asked about each folder on
// the way too, and nothing is selected below a folder that it turns down.
type Rule func(name string, isFolder bool) bool

// Claim is a format's word that a candidate holds one report. The zero Claim takes a whole file, or a
// folder with all that is below it.
type Claim struct {
	// Kind is for the format itself, which gets the claim back with its Input.
	Kind string
	// NamedAbove is set if the report takes its name from a folder that many levels further up.
	NamedAbove int

	// Tentative marks a claim on a file that only holds if no format is sure of it, and it is no archive.
	Tentative bool
	// Streams is set if the format reads the file with Input.Open. It may then be of any size, also when
	// it is compressed or comes through a pipe.
	Streams bool

	// Owns tells which entries of a folder belong to the report; nil stands for all. The search goes on
	// among the others.
	Owns func(entry string) bool
	// Main is for a folder that may hold several reports, each of several files. It is the entry that
	// gives this report its name and place. The entries that are left are offered again.
	Main string
	// Covers tells whether a path below the folder is part of the report, so that it does not count a
	// second time when the user names it too.
	Covers func(name string) bool
	// Collection marks a folder of many reports that bring their own names.
	Collection bool

	// Reads selects every file that reading may open; nil stands for all that the claim owns. The stamp
	// covers these files, and the Input opens no others.
	Reads Rule
	// Identity returns the paths of the files that tell this measurement from any other; nil stands for
	// all that Reads selects. The set must never change once a format is released, or stored reports
	// would come back as new versions. So a format that may come to read more files states it.
	Identity func(*Input) ([]string, error)
}

// ErrNoReport is the error for something that looked like a report and holds none.
var ErrNoReport = errors.New("no report found")

// AbortedError is the error for what is passed over with a notice, and is no failure.
type AbortedError struct {
	Path string
	// Reason is empty for an experiment that ended before it had a profile.
	Reason string
}

func (e *AbortedError) Error() string {
	if e.Reason != "" {
		return e.Path + ": " + e.Reason + "; passed over"
	}
	return e.Path + ": aborted experiment (no profile), passed over"
}
