package session

import (
	"cmp"
	"fmt"
	"io"

	"github.com/perfql/perfql/internal/atomicfile"
)

// output is where results go.
type output struct {
	w      io.Writer
	format *Format
	width  int // a terminal's columns, and 0 for anything else
	color  bool
	isFile bool

	// pending is the file that appears at Restore, under the name path.
	pending *atomicfile.File
	path    string
	results int  // how many results have been written
	failed  bool // writing one of them failed
}

// output returns where results go now.
func (s *Session) output() *output {
	if s.redirected != nil {
		// The first use settles the format, so that a file never has two.
		s.redirected.format = cmp.Or(s.redirected.format, s.Format, Table)
		return s.redirected
	}
	return &output{
		w:      s.Stdout,
		format: cmp.Or(s.Format, Table),
		width:  TerminalWidth(s.Stdout),
		color:  Colored(s.Stdout),
		isFile: isRegularFile(s.Stdout),
	}
}

// OnTerminal reports whether results go to a terminal now.
func (s *Session) OnTerminal() bool { return s.output().width > 0 }

// CheckFormat refuses a binary format on a terminal.
func (s *Session) CheckFormat() error {
	out := s.output()
	if out.format.Binary && out.width > 0 {
		return fmt.Errorf("%s is binary and is not written to a terminal; send it to a file", out.format.Name)
	}
	return nil
}

// WriteDocument writes a whole document, such as a page, where results go.
func (s *Session) WriteDocument(document []byte) error {
	out := s.output()
	_, err := out.w.Write(document)
	out.results++
	out.failed = out.failed || err != nil
	return err
}

// Redirect sends results to a file until Restore. If format is nil, the file's extension tells it,
// or else it is the session's.
func (s *Session) Redirect(path string, format *Format) error {
	if err := s.Restore(); err != nil {
		return err
	}
	if err := s.DB.CheckOutput(path); err != nil {
		return err
	}
	if path == "/dev/stdout" || path == "-" {
		s.redirected = &output{w: s.Stdout, format: format, width: TerminalWidth(s.Stdout)}
		return nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	s.redirected = &output{
		w:       file.File,
		format:  cmp.Or(format, FormatOf(path)),
		width:   TerminalWidth(file.File),
		isFile:  true,
		pending: file,
		path:    path,
	}
	return nil
}

// Restore completes the file that results went to, and sends them to Stdout
// again. If writing a result failed, the file that was there before stays.
func (s *Session) Restore() error {
	out := s.redirected
	s.redirected = nil
	if out == nil || out.pending == nil {
		return nil
	}
	defer out.pending.Discard()
	switch {
	case out.failed:
		return fmt.Errorf("%s is not written, since a result for it failed", out.path)
	case out.results == 0 && out.format != nil && (out.format.Binary || out.format.Page):
		return fmt.Errorf("%s is not written: no statement gave rows", out.path)
	}
	return out.pending.Commit()
}

// Abandon sends results to Stdout again, and leaves the file as it was before Redirect.
func (s *Session) Abandon() {
	if s.redirected != nil && s.redirected.pending != nil {
		s.redirected.pending.Discard()
	}
	s.redirected = nil
}

// WithFile runs work with its results going to a file. Later results go where they went before.
func (s *Session) WithFile(path string, format *Format, work func() error) error {
	before := s.redirected
	s.redirected = nil
	defer func() {
		s.Abandon()
		s.redirected = before
	}()
	if err := s.Redirect(path, format); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return s.Restore()
}
