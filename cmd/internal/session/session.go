// Package session is the one path from a statement to its output, for the
// command line and the shell alike. Data goes to the Output, and everything
// else to Stderr.
package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// DefaultMaxRows is how many rows of a table a terminal gets.
const DefaultMaxRows = 40

// Session is a database with the settings for showing its results.
type Session struct {
	DB     *engine.DB
	Stdout io.Writer
	Stderr io.Writer

	// Format is that of Stdout, and of a file whose name tells none.
	Format   string
	Raw      bool
	NoHeader bool
	Null     *string // nil for each format's own
	MaxRows  int     // 0 for all
	Timer    bool
	// AllRows tells how to see the rows that a terminal did not get.
	AllRows string

	// Last is the last result shown.
	Last *engine.Result

	file *output // if set, results go there
}

// Columns returns the width of w if it is a terminal, and otherwise 0.
func Columns(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Colored reports whether w may get colours.
func Colored(w io.Writer) bool {
	return Columns(w) > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// IsClosedPipe reports whether an error only means that the reader has seen enough.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// Say writes a line to Stderr. It may quote a report, so control characters are spelt out.
func (s *Session) Say(format string, args ...any) {
	fmt.Fprintf(render.Guard(s.Stderr), format+"\n", args...)
}

// Complain writes an error to Stderr, each of several on its own line.
func (s *Session) Complain(err error) {
	if several, ok := errors.AsType[*engine.LoadError](err); ok {
		for _, e := range several.Errors {
			s.Complain(e)
		}
		return
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	s.Say("perfql: %v", err)
}

// Close closes the database, and says so if that undoes a transaction.
func (s *Session) Close(ctx context.Context) error {
	if s.DB.InTransaction(context.WithoutCancel(ctx)) {
		s.Say("perfql: the open transaction is rolled back, since there was no COMMIT")
	}
	return s.DB.Close()
}

// Execute runs a script and shows its results. It stops at the first error.
func (s *Session) Execute(ctx context.Context, script engine.Script) error {
	start := time.Now()
	err := s.DB.Execute(ctx, script, func(r *engine.Result) error { return s.Show(ctx, r) })
	if s.Timer {
		s.Say("time: %.3f s", time.Since(start).Seconds())
	}
	return err
}

// Show writes a result to the current output, and says what data it lacks.
func (s *Session) Show(ctx context.Context, r *engine.Result) error {
	out, empty := s.output(), false
	isChart := out.format == "svg" || out.format == "png"
	if (out.forPeople() || isChart) && r.Query.Needs.Source != "" {
		n, err := r.Count(ctx)
		if err != nil {
			return err
		}
		empty = n == 0
	}
	// People get the reason in place of an empty table; a program still gets its header.
	if !empty {
		if err := s.write(ctx, r, out, s.MaxRows); err != nil {
			return err
		}
	}
	if s.Last != nil && s.Last != r {
		s.Last.Discard()
	}
	s.Last = r
	remark, err := r.Explain(ctx)
	if empty && isChart && err == nil {
		out.failed = true
		return errors.New("there is nothing to draw: " + remark)
	}
	if remark != "" {
		s.Say("%s", remark)
	}
	return err
}

// ShowAll writes all rows of a result to w as they would look on Stdout.
func (s *Session) ShowAll(ctx context.Context, r *engine.Result, w io.Writer) error {
	out := s.output()
	if s.file == nil {
		out.w = w
	}
	return s.write(ctx, r, out, 0)
}

// Writer returns where plain text goes now.
func (s *Session) Writer() io.Writer { return render.Guard(s.output().w) }
