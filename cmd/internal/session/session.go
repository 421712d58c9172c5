// Package session is the one path from a statement to its output, for the command line and the
// shell alike. Results go to Stdout or to a file, and everything else to Stderr.
//
// Execute runs a script, and Show writes each result. Where a result goes is in output.go. How it is
// written is in formats.go, whose table also gives parsing, help and completion: a new format is one
// entry there and its writer. Messages go through messages.go, which adds the flag or command that
// helps with an error, since the engine knows none. load.go, diff.go and queries.go do the work of
// the commands that exist both on the command line and in the shell.
package session

import (
	"context"
	"errors"
	"io"
	"time"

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

	// Format is that of Stdout, and of a file whose name tells none. If it is nil, it is Table.
	Format   *Format
	Raw      bool
	NoHeader bool
	Null     *string // nil for each format's own
	MaxRows  int     // 0 for all
	Timer    bool
	// MaxRowsChosen is true if the user has set MaxRows, even to its default.
	MaxRowsChosen bool
	// AllRowsHint tells how to see the rows that a terminal did not get.
	AllRowsHint string

	// Last is the last result shown.
	Last *engine.Result

	// redirected is where results go in place of Stdout, or nil.
	redirected *output
	// compared is what Compare made last.
	compared comparison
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
	out := s.output()
	onlyRemark, err := remarkReplaces(ctx, r, out.format)
	if err != nil {
		return err
	}
	if !onlyRemark {
		if err := s.write(ctx, r, out, s.MaxRows); err != nil {
			return err
		}
	}
	s.setLast(r)

	remark, err := r.Explain(ctx)
	if err != nil {
		return err
	}
	remark = remarkWithHint(remark)
	if onlyRemark && out.format.Image {
		out.failed = true
		return errors.New("there is nothing to draw: " + remark)
	}
	if remark != "" {
		s.Say("%s", render.Wrap(remark, TerminalWidth(s.Stderr)))
	}
	return nil
}

func (s *Session) setLast(r *engine.Result) {
	if s.Last != nil && s.Last != r {
		s.Last.Discard()
	}
	s.Last = r
}

// remarkReplaces reports whether a result is empty and its query can say why. People then get the
// reason in place of an empty table, while a program still gets its header.
func remarkReplaces(ctx context.Context, r *engine.Result, format *Format) (bool, error) {
	if r.Query.Needs.Source == "" || !format.ForPeople && !format.Image {
		return false, nil
	}
	count, err := r.Count(ctx)
	return count == 0, err
}

// ShowAll writes all rows of a result to w as they would look on Stdout. If results go to a file
// now, so does this one.
func (s *Session) ShowAll(ctx context.Context, r *engine.Result, w io.Writer) error {
	out := s.output()
	if s.redirected == nil {
		out.w = w
	}
	return s.write(ctx, r, out, 0)
}

// Writer returns where plain text goes now.
func (s *Session) Writer() io.Writer { return render.Guard(s.output().w) }
