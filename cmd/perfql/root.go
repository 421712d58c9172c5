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

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "perfql [PATH...]",
		Short: "Ask the reports of MAQAO, perf and other profilers questions in SQL",
		Long: `perfql loads the reports of MAQAO ONE View, perf and other profilers into the
tables runs, functions, loops and regions, and answers questions across them.
Without a command it is a SQL shell, or runs standard input as a script if that
is no terminal.

A PATH is a file, a folder (searched to any depth), an archive, or - for standard
input. NAME=PATH names the report; files given the same NAME form one report.

Exit status: 0 fine, 1 error, 2 wrong usage, 3 a gate or check failed.`,
		Example: `  perfql ~/runs
  perfql why ~/runs
  perfql --db nightly.duckdb < script.sql`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          checkTypo,
		RunE:          action(p.shell),
	}
	p.addDatabaseFlags(root)
	p.addSQLFlags(root)
	root.AddCommand(
		p.whyCommand(),
		p.queryCommand(),
		p.runCommand(),
		p.queriesCommand(),
		p.loadCommand(),
		p.removeCommand(),
		p.exportCommand(),
		p.diffCommand(),
		p.compareCommand(),
		p.checkCommand(),
		p.reportCommand(),
		manCommand(),
	)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = `  source <(perfql completion bash)
  perfql completion fish > ~/.config/fish/completions/perfql.fish`
	}
	return root
}

// checkTypo tells a misspelt command from a PATH.
func checkTypo(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], "/=.") {
		return nil
	}
	word := args[0]
	if _, err := os.Stat(word); err == nil {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	if suggestion := suggest.Near(word, names); suggestion != "" {
		return fmt.Errorf("no command or path %q%s", word, suggestion)
	}
	if slices.Contains(queries.CannedNames(), word) {
		return fmt.Errorf("no command or path %q; did you mean `perfql run %[1]s`?", word)
	}
	return nil
}

func (p *program) shell(ctx context.Context, paths []string) error {
	if slices.ContainsFunc(paths, isStdinPath) {
		return usageError{errors.New(
			"the shell reads its commands from standard input, so - cannot be a PATH; use query or run")}
	}
	p.AllRowsHint = ".last shows all"
	return p.withDatabase(ctx, engine.ReadOnly, paths, func() error {
		if p.flags.output != "" {
			if err := p.Redirect(p.flags.output, p.Format); err != nil {
				return err
			}
		}
		if err := p.readCommands(ctx); err != nil {
			return err
		}
		return p.Restore()
	})
}

func isStdinPath(path string) bool { return path == "-" || strings.HasSuffix(path, "=-") }

// readCommands prompts if standard input is a terminal, and otherwise runs it as a script.
func (p *program) readCommands(ctx context.Context) error {
	if file, ok := p.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return p.Interact(ctx, file)
	}
	return p.Script(ctx, "stdin", p.Loading.Stdin)
}
