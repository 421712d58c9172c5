package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perfql/perfql/cmd/internal/shell"
	"github.com/perfql/perfql/queries"
)

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man",
		Short:   "Print the manual page",
		Example: "  perfql man | man -l -",
		Args:    needs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := io.WriteString(cmd.OutOrStdout(), manual(cmd.Root())); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

// manual makes one page, in roff, of the help of all commands, the shell's and the queries'.
func manual(root *cobra.Command) string {
	var b strings.Builder
	text := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "\n\n", "\n.PP\n", "\n.", "\n\\&.").Replace
	item := func(name, meaning string) { fmt.Fprintf(&b, ".TP\n.B \\&%s\n\\&%s\n", text(name), text(meaning)) }
	describe := func(cmd *cobra.Command) {
		fmt.Fprintln(&b, text(cmp.Or(cmd.Long, cmd.Short+".")))
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(f)
			name := strings.TrimSpace("--" + f.Name + " " + value)
			if f.Shorthand != "" {
				name = "-" + f.Shorthand + ", " + name
			}
			// Flags that the program itself has are described once.
			if shared := root.LocalFlags().Lookup(f.Name); cmd == root || shared == nil || shared.Usage != f.Usage {
				item(name, usage)
			}
		})
		fmt.Fprintf(&b, ".PP\n.EX\n%s\n.EE\n", text(cmd.Example))
	}
	fmt.Fprintf(&b, ".TH PERFQL 1 \"\" \"perfql %s\"\n.SH NAME\nperfql \\- %s\n", version, text(root.Short))
	fmt.Fprint(&b, ".SH SYNOPSIS\n.B perfql\n[COMMAND] [PATH...] [flags]\n.SH DESCRIPTION\n")
	describe(root)
	fmt.Fprintln(&b, ".SH COMMANDS")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			fmt.Fprintf(&b, ".SS \"perfql %s\"\n", text(cmd.Use))
			describe(cmd)
		}
	}
	fmt.Fprintln(&b, ".SH QUERIES")
	for _, name := range queries.CannedNames() {
		item(name, queries.Canned(name).Question)
	}
	fmt.Fprintln(&b, ".SH SHELL COMMANDS")
	for _, row := range shell.Help() {
		item(row[0], row[1])
	}
	fmt.Fprintln(&b, ".SH ENVIRONMENT")
	item("PERFQL_DB", "The database file, if --db is not given.")
	item("PERFQL_QUERIES", "Folders of saved queries, separated by colons.")
	item("PERFQL_HISTORY", "The shell's history file, in place of ~/.local/state/perfql/history.")
	item("EDITOR, PAGER", "What .edit and .last start.")
	item("NO_COLOR", "If set, nothing is coloured.")
	item("TMPDIR", "Where large archives are unpacked and large queries spill.")
	return b.String()
}
