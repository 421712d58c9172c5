package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

func (p *program) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare REPORT...",
		Short: "Compare several builds side by side",
		Long: `Says what differs in the set-ups and which side is best, and then shows the code
down the side and the builds across. A REPORT is a path, a folder of reports, or a
report in the database; a name with versions stands for all of them. REPORT:RUN
chooses one run. Each configuration is a side, and its repeats are its samples.

A table and Markdown show the code that differs most; with --max-rows 0 they have
every row, as the formats for programs do. An svg or png file gets a chart,
and an html file a page with flame graphs.`,
		Example: `  perfql compare runs/gcc runs/clang runs/icx
  perfql compare runs -o builds.png
  perfql compare nightly --db runs.duckdb -f csv`,
		Args: argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, reports []string) error {
			return p.withDatabase(ctx, engine.ReadOnly, nil, func() error {
				if err := session.CheckCompareFormat(cmp.Or(p.Format, session.FormatOf(p.flags.output))); err != nil {
					return usageError{err}
				}
				return p.toOutput(func() error { return p.Compare(ctx, p.Loading, reports, "--max-rows 0") })
			})
		}),
	}
	p.addLoadFlags(cmd)
	p.addOutputFlags(cmd)
	cmd.Flags().Lookup("max-rows").Usage = "`rows` of code in a table or Markdown; 0 for all, and the whole set-up"
	return cmd
}
