package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/perfql/perfql/cmd/internal/session"
)

const (
	prompt       = "perfql> "
	continuation = "   ...> "
)

// Interact prompts on a terminal until the user leaves. An error is shown, and the shell goes on.
func (sh *Shell) Interact(ctx context.Context, terminal *os.File) (err error) {
	// From here on, Ctrl-C ends a statement and not the program.
	signal.Reset(os.Interrupt)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	screen := sh.Stdout
	if session.Columns(screen) == 0 {
		screen = sh.Stderr
	}
	var in input
	complete := func(before, after string) ([]string, int) {
		if in.open {
			before = in.text.String() + before
		}
		return sh.complete(ctx, before, after)
	}
	colour := func(line string) string {
		if !in.open {
			return highlight("", line)
		}
		return highlight(in.text.String(), line)
	}
	if !session.Colored(screen) {
		colour = func(line string) string { return line }
	}
	sh.Say("%s", sh.greeting(ctx))
	if sh.editor, err = newEditor(terminal, screen, complete, colour); err != nil {
		return err
	}
	defer sh.editor.close()

	for ctx.Err() == nil {
		text := continuation
		if !in.open {
			text = prompt
			_ = sh.DB.Release() // an idle shell blocks no load, unless it is in a transaction
		}
		line, err := sh.editor.read(ctx, text)
		switch {
		case errors.Is(err, errInterrupt):
			in.open = false
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		// A line from the history may be several.
		for part := range strings.SplitSeq(line, "\n") {
			command, ready := in.add(part)
			if !ready {
				continue
			}
			sh.editor.remember(strings.TrimRight(command, "\n"))
			err = sh.interruptibly(ctx, interrupts, func(ctx context.Context) error { return sh.do(ctx, command, &in) })
			if errors.Is(err, errQuit) {
				return nil
			}
			if errors.Is(err, context.Canceled) {
				sh.editor.dropTypeahead()
				sh.Say("") // past the ^C
			}
			if err != nil {
				sh.Complain(err)
			}
		}
	}
	return ctx.Err()
}

func (sh *Shell) interruptibly(ctx context.Context, interrupts chan os.Signal, work func(context.Context) error) error {
	select {
	case <-interrupts: // one from before
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for {
			select {
			case <-interrupts:
				if !sh.editor.lent.Load() { // a pager or an editor has its own use for Ctrl-C
					cancel()
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return work(ctx)
}
