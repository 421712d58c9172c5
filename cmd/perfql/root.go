package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

func (p *program) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "perfql [PATH...]",
		Short: "Ask MAQAO ONE View reports questions in SQL",
		Long: `perfql loads MAQAO ONE View reports into the tables runs, functions, loops and
regions, and answers questions across them. Without a command it is a SQL shell,
or runs standard input as a script if that is no terminal.

A PATH is a file, a folder (searched to any depth), an archive, or - for standard
input. NAME=PATH names the report; files given the same NAME form one report.

Exit status: 0 fine, 1 error, 2 wrong usage, 3 a gate or check failed.`,
		Example: `  perfql ~/runs
  perfql run opportunities ~/runs
  perfql --db nightly.duckdb < script.sql`,
		Version: version, SilenceErrors: true, SilenceUsage: true,
		RunE: action(p.shell),
	}
	root.Args = func(_ *cobra.Command, args []string) error { return checkTypo(root, args) }
	root.PersistentFlags().StringVar(&p.db, "db", "", "the database `file` (default $PERFQL_DB, or else in memory)")
	root.PersistentFlags().DurationVar(&p.wait, "wait", engine.DefaultWait, "how long to wait for one holder of the database's lock")
	p.sqlFlags(root)
	root.AddCommand(p.queryCommand(), p.runCommand(), p.queriesCommand(), p.loadCommand(), p.removeCommand(),
		p.exportCommand(), p.diffCommand(), p.checkCommand(), p.reportCommand(), manCommand())
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(perfql completion bash)\n  perfql completion fish > ~/.config/fish/completions/perfql.fish"
	}
	return root
}

// checkTypo tells a misspelt command from a PATH.
func checkTypo(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], "/=.") {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	_, err := os.Stat(args[0])
	if near := suggest.Near(args[0], names); err != nil && near != "" {
		return fmt.Errorf("no command or path %q%s", args[0], near)
	}
	if q := queries.Canned(args[0]); err != nil && q != nil {
		return fmt.Errorf("no command or path %q; did you mean `perfql run %[1]s`?", args[0])
	}
	return nil
}

func (p *program) shell(ctx context.Context, paths []string) error {
	terminal, _ := p.stdin.(*os.File)
	if slices.ContainsFunc(paths, func(path string) bool { return path == "-" || strings.HasSuffix(path, "=-") }) {
		return usageError{errors.New("the shell reads its commands from standard input, so - cannot be a PATH; use query or run")}
	}
	return p.with(ctx, engine.ReadOnly, paths, func() (err error) {
		if p.output != "" {
			if err := p.Redirect(p.output, p.Format); err != nil {
				return err
			}
		}
		p.AllRows = ".last shows all"
		if terminal != nil && term.IsTerminal(int(terminal.Fd())) {
			err = p.Interact(ctx, terminal)
		} else {
			err = p.Script(ctx, "stdin", p.Loading.Stdin)
		}
		if err != nil {
			return err
		}
		return p.Restore()
	})
}
