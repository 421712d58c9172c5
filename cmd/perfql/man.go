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
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := io.WriteString(cmd.OutOrStdout(), manual(cmd.Root())); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

// environment has the variables that the program reads, with their meanings.
var environment = [][]string{
	{"PERFQL_DB", "The database file, if --db is not given."},
	{"PERFQL_QUERIES", "Folders of saved queries, separated by colons."},
	{"PERFQL_HISTORY", "The shell's history file, in place of ~/.local/state/perfql/history."},
	{"EDITOR, PAGER", "What .edit and .last start."},
	{"NO_COLOR", "If set, nothing is coloured."},
	{"TMPDIR", "Where large archives are unpacked and large queries spill."},
}

// manual makes one page, in roff, of the help of all commands, the shell's and the queries'.
func manual(root *cobra.Command) string {
	var page manPage
	fmt.Fprintf(&page, ".TH PERFQL 1 \"\" \"perfql %s\"\n", version)
	page.section("NAME")
	fmt.Fprintf(&page, "perfql \\- %s\n", roff(root.Short))
	page.section("SYNOPSIS")
	fmt.Fprint(&page, ".B perfql\n[COMMAND] [PATH...] [flags]\n")
	page.section("DESCRIPTION")
	page.command(root)
	page.section("COMMANDS")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			fmt.Fprintf(&page, ".SS \"perfql %s\"\n", roff(cmd.Use))
			page.command(cmd)
		}
	}
	page.section("QUERIES")
	for _, name := range queries.CannedNames() {
		page.item(name, queries.Canned(name).Question)
	}
	page.section("SHELL COMMANDS")
	for _, row := range shell.Help() {
		page.item(row[0], row[1])
	}
	page.section("ENVIRONMENT")
	for _, row := range environment {
		page.item(row[0], row[1])
	}
	return page.String()
}

// roff returns text that roff shows as it is, with a new paragraph at each empty line.
var roff = strings.NewReplacer(
	`\`, `\e`,
	"-", `\-`,
	"'", `\(aq`,
	`"`, `\(dq`,
	"\n\n", "\n.PP\n",
	"\n.", "\n\\&.",
).Replace

type manPage struct{ strings.Builder }

func (page *manPage) section(title string) { fmt.Fprintln(page, ".SH", title) }

func (page *manPage) item(name, meaning string) {
	fmt.Fprintf(page, ".TP\n.B \\&%s\n\\&%s\n", roff(name), roff(meaning))
}

// command describes a command with its flags and examples.
func (page *manPage) command(cmd *cobra.Command) {
	fmt.Fprintln(page, roff(cmp.Or(cmd.Long, cmd.Short+".")))
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// A flag that the program itself has is described once, there.
		ofRoot := cmd.Root().LocalFlags().Lookup(flag.Name)
		if cmd.HasParent() && ofRoot != nil && ofRoot.Usage == flag.Usage {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		page.item(name, usage)
	})
	fmt.Fprintf(page, ".PP\n.EX\n%s\n.EE\n", roff(cmd.Example))
}
