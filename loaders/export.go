package loaders

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

// exportFormat finds the folders that `perfql export` writes. They hold finished rows, which the engine
// copies with SQL.
type exportFormat struct{}

func (exportFormat) Name() string { return "perfql" }

func (exportFormat) Claim(c format.Candidate) (format.Claim, bool) {
	isExport := c.Has("_perfql.json") ||
		c.Has("reports.parquet") && c.Has("runs.parquet") ||
		c.Has("reports.csv") && c.Has("runs.csv") && c.Has("run_metrics.csv")
	isTable := func(entry string) bool { return schema.Lookup(strings.TrimSuffix(entry, path.Ext(entry))) != nil }
	return format.Claim{Owns: isTable, Collection: true}, isExport
}

func (exportFormat) NeedsBinary(name string, _ []byte) bool {
	return strings.HasSuffix(name, ".parquet") || strings.HasSuffix(name, ".csv")
}

func (exportFormat) Read(_ context.Context, input *format.Input) (*schema.Report, error) {
	return nil, fmt.Errorf("%s: an export is imported, and cannot be read as one report", input.Root)
}

// IsExport reports whether the source is a folder that `perfql export` wrote.
// Such a source is read with OpenExported and not with Load.
func (s *Source) IsExport() bool {
	_, ok := s.matches[0].Format.(exportFormat)
	return ok
}

// UnreadExport returns the error for an export with a file that is recognised and not read. The reason
// says what the file is, and what to give instead.
func (s *Source) UnreadExport(name, reason string) error {
	return s.turnAway(&format.UnreadError{Path: name, Reason: reason})
}

// OpenExported opens a file of an export.
func (s *Source) OpenExported(ctx context.Context, name string) (io.ReadCloser, error) {
	file, err := format.OpenContent(ctx, s.matches[0].Path.Join(name))
	if unread, ok := errors.AsType[*format.UnreadError](err); ok {
		return nil, s.UnreadExport(name, unread.Reason)
	}
	return file, err
}
