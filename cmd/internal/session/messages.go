package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
)

// hints has what to add to the engine's errors. The engine also serves Go programs, so it names no flag.
var hints = []struct {
	cause error
	hint  string
}{
	{engine.ErrReadOnly, "\nTo change the file, give --write. CREATE TEMP works without it."},
	{engine.ErrLocked, "; end that, or wait longer with --wait"},
	{engine.ErrNoDatabase, "; `perfql load PATH --db FILE` makes one"},
	{engine.ErrNotStored, "; for a stored report, give --db"},
}

func hintFor(err error) string {
	for _, h := range hints {
		if errors.Is(err, h.cause) {
			return h.hint
		}
	}
	return ""
}

// remarkWithHint does for the engine's remark on a result what hints does for its errors.
func remarkWithHint(remark string) string {
	if strings.HasSuffix(remark, "no report is loaded") {
		return remark + "; give a PATH or --db"
	}
	return remark
}

// Say writes a line to Stderr. It may quote a report, so control characters are spelt out.
func (s *Session) Say(format string, args ...any) {
	fmt.Fprintf(render.Guard(s.Stderr), format+"\n", args...)
}

// Complain writes an error to Stderr, with what to do about it. Each of several gets its own line.
func (s *Session) Complain(err error) {
	if several, ok := errors.AsType[*engine.LoadError](err); ok {
		for _, e := range several.Errors {
			s.Complain(e)
		}
		return
	}
	if errors.Is(err, context.Canceled) {
		s.Say("perfql: interrupted")
		return
	}
	s.Say("perfql: %v%s", err, hintFor(err))
}

// IsClosedPipe reports whether an error only means that the reader has seen enough.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
