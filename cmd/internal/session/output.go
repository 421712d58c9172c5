package session

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/suggest"
)

// Formats lists the output formats.
var Formats = []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "line", "parquet", "xlsx", "svg", "png"}

// aliases are other names for formats: file extensions, and sqlite3's and DuckDB's modes.
var aliases = map[string]string{
	"txt": "table", "box": "table", "duckbox": "table", "column": "table", "md": "markdown",
	"tabs": "tsv", "ndjson": "jsonl", "jsonlines": "jsonl", "lines": "line",
}

// ParseFormat returns the format with a name.
func ParseFormat(name string) (string, error) {
	name = strings.ToLower(name)
	if format := cmp.Or(aliases[name], name); slices.Contains(Formats, format) {
		return format, nil
	}
	return "", fmt.Errorf("no format %q%s the formats are %s", name, cmp.Or(suggest.Near(name, Formats), ";"), strings.Join(Formats, ", "))
}

// FormatOf returns the format that a file's extension names, or "".
func FormatOf(file string) string {
	format, _ := ParseFormat(strings.TrimPrefix(filepath.Ext(file), "."))
	return format
}

// output is where results go.
type output struct {
	w       io.Writer
	format  string
	columns int  // of a terminal, else 0
	color   bool // may be used
	toFile  bool
	pending *atomicfile.File
	name    string
	results int
	failed  bool
}

func (o *output) isBinary() bool {
	return o.format == "parquet" || o.format == "xlsx" || o.format == "png"
}

func (o *output) forPeople() bool {
	return slices.Contains([]string{"table", "line", "markdown"}, o.format)
}

func (s *Session) output() *output {
	if s.file != nil {
		s.file.format = cmp.Or(s.file.format, s.Format, "table")
		return s.file
	}
	o := &output{w: s.Stdout, format: cmp.Or(s.Format, "table"), columns: Columns(s.Stdout), color: Colored(s.Stdout)}
	if f, ok := s.Stdout.(*os.File); ok {
		info, err := f.Stat()
		o.toFile = err == nil && info.Mode().IsRegular()
	}
	return o
}

// CheckFormat refuses a binary format on a terminal.
func (s *Session) CheckFormat() error {
	if o := s.output(); o.isBinary() && o.columns > 0 {
		return fmt.Errorf("%s is binary and is not written to a terminal; send it to a file", o.format)
	}
	return nil
}

// Redirect sends results to a file until Restore. With no format, the file's
// extension tells it or else the session's does.
func (s *Session) Redirect(file, format string) error {
	if err := cmp.Or(s.Restore(), s.DB.CheckOutput(file)); err != nil {
		return err
	}
	if file == "/dev/stdout" || file == "-" {
		s.file = &output{w: s.Stdout, format: format, columns: Columns(s.Stdout)}
		return nil
	}
	f, err := atomicfile.Create(file)
	if err != nil {
		return err
	}
	s.file = &output{w: f.File, format: cmp.Or(format, FormatOf(file)), columns: Columns(f.File), toFile: true, pending: f, name: file}
	return nil
}

// Restore completes the file that results went to, and sends them to Stdout
// again. If writing a result failed, the file that was there before stays.
func (s *Session) Restore() error {
	o := s.file
	if s.file = nil; o == nil || o.pending == nil {
		return nil
	}
	defer o.pending.Discard()
	switch {
	case o.failed:
		return fmt.Errorf("%s is not written, since a result for it failed", o.name)
	case o.results == 0 && o.isBinary():
		return fmt.Errorf("%s is not written: no statement gave rows", o.name)
	}
	return o.pending.Commit()
}

// Abandon sends results to Stdout again, and leaves the file as it was before Redirect.
func (s *Session) Abandon() {
	if s.file != nil && s.file.pending != nil {
		s.file.pending.Discard()
	}
	s.file = nil
}

// Aside runs work with its results going to a file, and then goes on as before.
func (s *Session) Aside(file, format string, work func() error) error {
	before := s.file
	s.file = nil
	defer func() { s.Abandon(); s.file = before }()
	if err := s.Redirect(file, format); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return s.Restore()
}

// OnTerminal reports whether results go to a terminal now.
func (s *Session) OnTerminal() bool { return s.output().columns > 0 }
