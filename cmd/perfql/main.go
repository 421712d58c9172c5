// Command perfql loads MAQAO ONE View reports into DuckDB, and answers questions about them.
//
// This package has the flags and the wiring, a file for each command. The
// program is a function of its arguments and three streams.
package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/perfql/perfql/cmd/internal/session"
)

// The exit statuses. An error outranks a failed gate.
const (
	statusError       = 1
	statusUsage       = 2
	statusGate        = 3
	statusInterrupted = 130
)

// version is set by the release script, or else is what go build records of the checkout.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = cmp.Or(info.Main.Version, "(devel)")
	}
	// Parsing makes garbage fast and keeps little, so collecting less often costs little memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// A closed pipe is then an error of the write, and files are cleaned up as usual.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// failure is an error of a command that was used rightly.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usageError is wrong usage that only shows once a command runs.
type usageError struct{ error }

var errGate = errors.New("a gate or check failed")

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	p := &program{stdin: stdin}
	p.Session = &session.Session{Stdout: stdout, Stderr: stderr, MaxRows: session.DefaultMaxRows, AllRows: "--max-rows 0 shows all"}
	root := p.root()
	root.SetOut(stdout)
	root.SetErr(stderr)
	spaced := []string{}
	for _, arg := range args {
		// SQL may start with a comment, which is no flag.
		if flag, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "--") && strings.ContainsAny(flag, " \n") {
			arg = " " + arg
		}
		spaced = append(spaced, arg)
	}
	root.SetArgs(spaced)
	cmd, err := root.ExecuteContextC(ctx)
	_, ran := errors.AsType[failure](err)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil, session.IsClosedPipe(err):
	case errors.Is(err, errGate) && !p.partial:
		return statusGate
	case errors.Is(err, errGate):
	case ctx.Err() != nil:
		p.Complain(ctx.Err())
		return statusInterrupted
	case !ran || misused:
		p.Complain(err)
		p.Say("`%s --help` shows the usage", cmd.CommandPath())
		return statusUsage
	default:
		p.Complain(err)
		return statusError
	}
	if p.partial {
		return statusError
	}
	return 0
}
