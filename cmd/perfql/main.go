// Command perfql loads MAQAO ONE View reports into DuckDB, and answers questions about them.
//
// This package has the flags and the wiring, with a file for each command; root.go lists them. The
// flags that commands share are in flags.go, and opening the database in program.go. The work itself
// is done by the packages in cmd/internal and by the engine. The program is the function run, of its
// arguments and three streams, so tests can call it without starting a process.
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

	"github.com/spf13/cobra"

	_ "github.com/perfql/perfql/cmd/internal/headstart"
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
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	// A closed pipe is then an error of the write, and files are cleaned up as usual.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// failure is an error of a command that has started. Any other error is cobra's, about the arguments.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usageError is wrong usage that only shows once a command runs.
type usageError struct{ error }

var errGate = errors.New("a gate or check failed")

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	p := &program{stdin: stdin}
	p.Session = &session.Session{
		Stdout:      stdout,
		Stderr:      stderr,
		MaxRows:     session.DefaultMaxRows,
		AllRowsHint: "--max-rows 0 shows all",
	}
	root := p.rootCommand()
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(protectComments(args))
	cmd, err := root.ExecuteContextC(ctx)

	gateFailed := errors.Is(err, errGate)
	if err != nil && !gateFailed && !session.IsClosedPipe(err) {
		return p.fail(ctx, cmd, err)
	}
	switch {
	case len(p.loadFailures) > 0:
		return statusError
	case gateFailed:
		return statusGate
	}
	return 0
}

// fail shows an error, and returns the exit status for it.
func (p *program) fail(ctx context.Context, cmd *cobra.Command, err error) int {
	if ctx.Err() != nil {
		p.Complain(ctx.Err())
		return statusInterrupted
	}
	p.Complain(err)
	_, started := errors.AsType[failure](err)
	_, misused := errors.AsType[usageError](err)
	if started && !misused {
		return statusError
	}
	p.Say("`%s --help` shows the usage", cmd.CommandPath())
	return statusUsage
}

// protectComments puts a space before SQL that starts with a comment, which would be read as a flag.
func protectComments(args []string) []string {
	protected := make([]string, len(args))
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \n") {
			arg = " " + arg
		}
		protected[i] = arg
	}
	return protected
}
