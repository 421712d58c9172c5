// Package hpctoolkit reads the databases that hpcprof writes in version 4 of their format.
//
// Two files suffice. meta.db has the tree of calling contexts and the names of the metrics, and
// profile.db has each thread's values for those contexts. FORMATS.md, in any database, specifies both.
package hpctoolkit

import (
	"bytes"
	"context"
	"io"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// Limits on a database. meta.db is read whole, up to files.MaxSize; profile.db may be of any size.
const (
	// MaxDepth limits how deep calls, loops and lines are nested.
	MaxDepth = 10_000
	// MaxBlock limits the list of threads, and the values of one thread, in bytes.
	MaxBlock = 1 << 30
	// MaxText limits a name or a path, in bytes.
	MaxText = 1 << 20
)

const (
	metaName     = "meta.db"
	profileName  = "profile.db"
	metaMagic    = "HPCTOOLKITmeta"
	profileMagic = "HPCTOOLKITprof"
)

// Format is HPCToolkit's database.
type Format struct{}

// Name implements format.Format.
func (Format) Name() string { return "hpctoolkit" }

// Claim takes a folder with all that is below it, since a database holds copies of the program's sources.
// One sound file is enough, so that the other's damage or absence is told.
func (Format) Claim(c format.Candidate) (format.Claim, bool) {
	isDatabase := c.Has(metaName) && startsWith(c.Folder.Join(metaName), metaMagic) ||
		c.Has(profileName) && startsWith(c.Folder.Join(profileName), profileMagic)
	reads := func(name string, isFolder bool) bool { return !isFolder && (name == metaName || name == profileName) }
	return format.Claim{Reads: reads}, isDatabase
}

func startsWith(path files.Path, magic string) bool {
	// Opening a pipe would wait for its writer.
	if info, err := path.Stat(); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := path.Open()
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(magic))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == magic
}

// NeedsBinary implements format.BinaryReader.
func (Format) NeedsBinary(_ string, head []byte) bool {
	return bytes.HasPrefix(head, []byte(metaMagic)) || bytes.HasPrefix(head, []byte(profileMagic))
}

// Read implements format.Format.
func (Format) Read(ctx context.Context, input *format.Input) (*schema.Report, error) {
	path := input.Root.Join(metaName)
	data, err := input.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	meta, err := readMeta(ctx, path.String(), data)
	if err != nil {
		return nil, err
	}
	sums := newTotals(meta)
	if err := readProfiles(ctx, input, meta, sums.add); err != nil {
		return nil, err
	}
	run := sums.run()
	if !run.Cost.Valid {
		return nil, &format.AbortedError{Path: input.Root.String(), Reason: "the database has no samples"}
	}
	return &schema.Report{Info: schema.Info{Format: "database"}, Runs: []*schema.Run{run}}, nil
}
