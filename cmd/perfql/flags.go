package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

// flags holds the shared flags as they were given. Those that need no parsing go straight into the session.
type flags struct {
	db     string
	wait   time.Duration
	write  bool
	format string
	output string
	tags   []string
	params []string
}

// unlimited is the most arguments of a command that takes any number.
const unlimited = -1

// argsBetween checks the number of arguments, and shows what the command takes if it is wrong.
func argsBetween(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most != unlimited && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func (p *program) addDatabaseFlags(root *cobra.Command) {
	set := root.PersistentFlags()
	set.StringVar(&p.flags.db, "db", "", "the database `file` (default $PERFQL_DB, or else in memory)")
	set.DurationVar(&p.flags.wait, "wait", engine.DefaultWait, "how long to wait for one holder of the database's lock")
}

func (p *program) addLoadFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&p.Loading.App, "app", "", "the application's `name`, in place of the one that the reports give")
	set.StringArrayVar(&p.flags.tags, "tag", nil,
		"`key=value` to keep with each report; processes and threads override the report")
}

func (p *program) addOutputFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVarP(&p.flags.format, "format", "f", "", formatUsage())
	set.StringVarP(&p.flags.output, "output", "o", "", "write to `file`, in the format of its extension")
	set.BoolVar(&p.Raw, "raw", false, "in CSV and TSV, put no ' before text that a spreadsheet would run")
	set.BoolVar(&p.NoHeader, "no-header", false, "leave out the names of columns in tables, CSV and TSV")
	set.Var(maxRowsFlag{p}, "max-rows", "`rows` of a table to show on a terminal; 0 for all")
	complete := cobra.FixedCompletions(session.FormatNames(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("format", complete) // it fails only for an unknown flag
}

// maxRowsFlag also notes that it was given, since diff shows fewer rows than the default unless asked.
type maxRowsFlag struct{ p *program }

func (f maxRowsFlag) Type() string   { return "int" }
func (f maxRowsFlag) String() string { return strconv.Itoa(f.p.MaxRows) }

func (f maxRowsFlag) Set(text string) (err error) {
	f.p.MaxRowsChosen = true
	f.p.MaxRows, err = strconv.Atoi(text)
	return err
}

func formatUsage() string {
	names := session.FormatNames()
	last := len(names) - 1
	return fmt.Sprintf("`format`: %s (the default), %s or %s", names[0], strings.Join(names[1:last], ", "), names[last])
}

// addSQLFlags adds all flags of a command that runs the user's SQL.
func (p *program) addSQLFlags(cmd *cobra.Command) {
	p.addLoadFlags(cmd)
	p.addOutputFlags(cmd)
	set := cmd.Flags()
	set.StringArrayVarP(&p.flags.params, "param", "p", nil,
		"`name=value` of a parameter, or of the filters report, app, run and top")
	set.BoolVar(&p.flags.write, "write", false, "let the SQL change the database file")
}

// applyFlags parses the flags that cobra leaves as text, and puts them into the session.
func (p *program) applyFlags() (err error) {
	if p.flags.format != "" {
		p.Format, err = session.ParseFormat(p.flags.format)
		if err != nil {
			return err
		}
	}
	p.Loading.Tags, err = session.ParseParams(p.flags.tags)
	if err != nil {
		return err
	}
	p.Params, err = session.ParseParams(p.flags.params)
	if err != nil {
		return err
	}
	output := p.flags.output
	if output == "" {
		return p.CheckFormat()
	}
	if p.Format == nil && session.FormatOf(output) == nil && !isStream(output) {
		return fmt.Errorf("the extension of %s names no format; give one with -f", output)
	}
	return nil
}

// isStream reports whether a path is standard output, a device or a pipe, whose name need tell no format.
func isStream(path string) bool {
	if path == "-" || strings.HasPrefix(path, "/dev/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
