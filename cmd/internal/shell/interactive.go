package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/suggest"
)

const (
	firstPrompt        = "perfql> "
	continuationPrompt = "   ...> "
)

// Interact prompts on a terminal until the user leaves. An error is shown, and the shell goes on.
func (sh *Shell) Interact(ctx context.Context, terminal *os.File) error {
	// From here on, Ctrl-C ends a statement and not the program.
	signal.Reset(os.Interrupt)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	sh.Say("%s", sh.greeting(ctx))
	in := &input{}
	if err := sh.startEditor(ctx, terminal, in); err != nil {
		return err
	}
	defer sh.editor.close()

	for ctx.Err() == nil {
		prompt := continuationPrompt
		if !in.unfinished {
			prompt = firstPrompt
			sh.releaseLock()
		}
		entry, err := sh.editor.read(ctx, prompt)
		if err == nil {
			err = sh.enter(ctx, entry, in, interrupts)
		}
		switch {
		case errors.Is(err, errInterrupt):
			in.unfinished = false
		case errors.Is(err, io.EOF), errors.Is(err, errQuit):
			return nil
		case err != nil:
			return err
		}
	}
	return ctx.Err()
}

// startEditor makes the line editor. Completion and colours see the earlier lines of a statement too.
func (sh *Shell) startEditor(ctx context.Context, terminal *os.File, in *input) (err error) {
	screen := sh.Stdout
	if session.TerminalWidth(screen) == 0 {
		screen = sh.Stderr
	}
	complete := func(before, after string) ([]string, int) { return sh.complete(ctx, in.pending()+before, after) }
	paint := func(line string) string { return line }
	if session.Colored(screen) {
		paint = func(line string) string { return highlight(in.pending(), line) }
	}
	sh.editor, err = newEditor(terminal, screen, complete, paint)
	return err
}

// enter runs the commands that an entry completes, and shows their errors. An entry from the history
// may have several lines. The only error that it returns is errQuit.
func (sh *Shell) enter(ctx context.Context, entry string, in *input, interrupts <-chan os.Signal) error {
	for line := range strings.SplitSeq(entry, "\n") {
		command, ready := in.add(line)
		if !ready {
			continue
		}
		sh.editor.remember(strings.TrimRight(command, "\n"))
		commandCtx, stop := sh.untilInterrupt(ctx, interrupts)
		err := sh.do(commandCtx, command, in)
		stop()
		if errors.Is(err, errQuit) {
			return err
		}
		if errors.Is(err, context.Canceled) {
			sh.editor.dropTypeahead()
			sh.Say("") // the message goes on the line after the ^C
		}
		if err != nil {
			sh.Complain(err)
		}
	}
	return nil
}

// untilInterrupt returns a context that the next Ctrl-C cancels.
func (sh *Shell) untilInterrupt(ctx context.Context, interrupts <-chan os.Signal) (context.Context, func()) {
	select {
	case <-interrupts: // this one was meant for an earlier command
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-interrupts:
				// A pager or an editor has its own use for Ctrl-C.
				if !sh.editor.suspended.Load() {
					cancel()
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}

const (
	emptyGreeting = `Nothing is loaded. Load reports with .load PATH (a folder, file or archive).
Type .help for commands, and Ctrl-D to leave.`
	firstSteps = `Try .run overview, .run opportunities, or SQL on runs, functions, loops and
regions. Tab completes, .help lists commands, Ctrl-D leaves.`
)

// greeting says what is loaded and what to try first.
func (sh *Shell) greeting(ctx context.Context) string {
	reports := sh.values(ctx, "SELECT report FROM reports ORDER BY 1")
	if len(reports) == 0 {
		return emptyGreeting
	}
	runs := sh.values(ctx, "SELECT run FROM runs")
	place := "memory"
	if sh.DB.Path() != "" {
		place = sh.DB.Path()
	}
	if sh.isFileReadOnly() {
		place += " (read-only)"
	}
	counts := render.Count(len(reports), "report") + " with " + render.Count(len(runs), "run")
	return fmt.Sprintf("%s in %s: %s\n%s", counts, place, suggest.List(reports), firstSteps)
}

func (sh *Shell) isFileReadOnly() bool {
	return sh.DB.Path() != "" && sh.Options.Mode == engine.ReadOnly
}
