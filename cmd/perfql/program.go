package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/cmd/internal/shell"
	"github.com/perfql/perfql/engine"
)

// program is the flags that commands share, and the session that they set up.
type program struct {
	shell.Shell
	stdin io.Reader

	db, format, output string
	write              bool
	wait               time.Duration
	tags, params       []string

	partial bool // some report could not be loaded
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

// needs checks the number of arguments, and says what is missing.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func (p *program) loadFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.Loading.App, "app", "", "the application's `name`, in place of the one that the reports give")
	cmd.Flags().StringArrayVar(&p.tags, "tag", nil, "`key=value` to keep with each report; processes and threads override the report")
}

func (p *program) outputFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&p.format, "format", "f", "", "`format`: table (the default), csv, tsv, json, jsonl, markdown, line, parquet, xlsx, svg or png")
	flags.StringVarP(&p.output, "output", "o", "", "write to `file`, in the format of its extension")
	flags.BoolVar(&p.Raw, "raw", false, "in CSV and TSV, put no ' before text that a spreadsheet would run")
	flags.BoolVar(&p.NoHeader, "no-header", false, "leave out the names of columns in tables, CSV and TSV")
	flags.IntVar(&p.MaxRows, "max-rows", session.DefaultMaxRows, "`rows` of a table to show on a terminal; 0 for all")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(session.Formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (p *program) sqlFlags(cmd *cobra.Command) {
	p.loadFlags(cmd)
	p.outputFlags(cmd)
	cmd.Flags().StringArrayVarP(&p.params, "param", "p", nil, "`name=value` of a parameter, or of the filters report, app, run and top")
	cmd.Flags().BoolVar(&p.write, "write", false, "let the SQL change the database file")
}

// checkFlags reads the flags that take more than cobra's parsing.
func (p *program) checkFlags() (err error) {
	if p.format != "" {
		p.Format, err = session.ParseFormat(p.format)
	}
	tags, errTags := session.ParseParams(p.tags)
	params, errParams := session.ParseParams(p.params)
	p.Loading.Tags, p.Params = tags, params
	if err = cmp.Or(err, errTags, errParams); err == nil && p.output == "" {
		err = p.CheckFormat()
	}
	if info, _ := os.Stat(p.output); err == nil && p.format == "" && session.FormatOf(p.output) == "" && p.output != "" && p.output != "-" &&
		(info == nil || info.Mode().IsRegular()) && !strings.HasPrefix(p.output, "/dev/") {
		err = fmt.Errorf("the extension of %s names no format; give one with -f", p.output)
	}
	if err != nil {
		return usageError{err}
	}
	return nil
}

// with opens the database, loads paths beside it, and runs work.
func (p *program) with(ctx context.Context, mode engine.Mode, paths []string, work func() error) (err error) {
	if err := p.checkFlags(); err != nil {
		return err
	}
	if p.write {
		mode = engine.Create
	}
	p.Options = engine.Options{Path: cmp.Or(p.db, os.Getenv("PERFQL_DB")), Mode: mode, Wait: cmp.Or(p.wait, -1), Notify: func(message string) { p.Say("perfql: %s", message) }}
	if p.Options.Path == "" && mode != engine.ReadOnly {
		return usageError{errors.New("no database: give --db FILE, or set PERFQL_DB")}
	}
	if p.DB, err = engine.Open(ctx, p.Options); err != nil {
		return err
	}
	defer func() { p.Abandon(); err = cmp.Or(p.Close(ctx), err) }()

	if p.Loading.Stdin = p.input(ctx); len(paths) > 0 {
		options := p.Loading
		options.Temporary = true
		summary, err := p.Load(ctx, options, paths, false)
		if _, some := errors.AsType[*engine.LoadError](err); err != nil && (!some || len(summary.Reports) == 0) {
			return err // an answer from no data would mislead
		} else if some {
			p.Complain(err)
			p.partial = true
		}
	}
	return work()
}

// toOutput runs work with its results going where -o says.
func (p *program) toOutput(work func() error) error {
	if p.output == "" {
		return work()
	}
	return p.Aside(p.output, p.Format, work)
}

// input returns standard input such that Ctrl-C ends a wait for it.
func (p *program) input(ctx context.Context) io.Reader { return &cancelable{ctx: ctx, source: p.stdin} }

type cancelable struct {
	ctx    context.Context
	source io.Reader
	pipe   *io.PipeReader
}

func (c *cancelable) Read(b []byte) (int, error) {
	if c.pipe == nil {
		in, out := io.Pipe()
		c.pipe = in
		context.AfterFunc(c.ctx, func() { out.CloseWithError(c.ctx.Err()) })
		go func() {
			_, err := io.Copy(out, c.source)
			out.CloseWithError(err)
		}()
	}
	return c.pipe.Read(b)
}
