package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/shell"
	"github.com/perfql/perfql/engine"
)

// program is the flags that commands share, and the session that they set up.
type program struct {
	shell.Shell
	stdin io.Reader
	flags flags

	// loadFailures has the reports that could not be loaded, if the command went on without them.
	loadFailures []error
}

// action makes the function that runs a command.
func action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := run(cmd.Context(), args); err != nil {
			return failure{err}
		}
		return nil
	}
}

// withDatabase opens the database, loads paths beside it for this command only, and runs work.
func (p *program) withDatabase(ctx context.Context, mode engine.Mode, paths []string, work func() error) (err error) {
	if err := p.applyFlags(); err != nil {
		return usageError{err}
	}
	if err := p.open(ctx, mode); err != nil {
		return err
	}
	defer func() {
		p.Abandon()
		err = cmp.Or(p.Close(ctx), err)
	}()
	p.Loading.Stdin = &cancelableReader{ctx: ctx, reader: p.stdin}
	if len(paths) > 0 {
		if err := p.loadTemporarily(ctx, paths); err != nil {
			return err
		}
	}
	return work()
}

// withReports is withDatabase for a command that only reads, and makes no sense without reports.
func (p *program) withReports(ctx context.Context, paths []string, work func() error) error {
	return p.withDatabase(ctx, engine.ReadOnly, paths, func() error {
		if len(paths) == 0 && p.DB.Path() == "" {
			return usageError{errors.New("no reports: give a PATH or --db FILE")}
		}
		return work()
	})
}

func (p *program) open(ctx context.Context, mode engine.Mode) (err error) {
	// To the engine, a wait of 0 means its default.
	const noWait = -1
	if p.flags.write {
		mode = engine.Create
	}
	p.Options = engine.Options{
		Path:   cmp.Or(p.flags.db, os.Getenv("PERFQL_DB")),
		Mode:   mode,
		Wait:   cmp.Or(p.flags.wait, noWait),
		Notify: func(message string) { p.Say("perfql: %s", message) },
	}
	if p.Options.Path == "" && mode != engine.ReadOnly {
		return usageError{errors.New("no database: give --db FILE, or set PERFQL_DB")}
	}
	p.DB, err = engine.Open(ctx, p.Options)
	return err
}

// loadTemporarily goes on without the reports that fail, unless all do: an answer from no data would mislead.
func (p *program) loadTemporarily(ctx context.Context, paths []string) error {
	options := p.Loading
	options.Temporary = true
	summary, err := p.LoadQuietly(ctx, options, paths)
	failed, reportsFailed := errors.AsType[*engine.LoadError](err)
	if !reportsFailed || len(summary.Reports) == 0 {
		return err
	}
	p.Complain(err)
	p.loadFailures = failed.Errors
	return nil
}

// toOutput runs work with its results going where -o says.
func (p *program) toOutput(work func() error) error {
	if p.flags.output == "" {
		return work()
	}
	return p.WithFile(p.flags.output, p.Format, work)
}

// cancelableReader reads standard input such that Ctrl-C ends a wait for it. It starts at the first
// Read, so that it takes nothing from SQL that reads /dev/stdin itself.
type cancelableReader struct {
	ctx    context.Context
	reader io.Reader
	pipe   *io.PipeReader
}

func (c *cancelableReader) Read(b []byte) (int, error) {
	if c.pipe == nil {
		c.start()
	}
	return c.pipe.Read(b)
}

func (c *cancelableReader) start() {
	readEnd, writeEnd := io.Pipe()
	c.pipe = readEnd
	context.AfterFunc(c.ctx, func() { writeEnd.CloseWithError(c.ctx.Err()) })
	go func() {
		_, err := io.Copy(writeEnd, c.reader)
		writeEnd.CloseWithError(err)
	}()
}
