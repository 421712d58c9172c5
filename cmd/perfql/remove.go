package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
)

func (p *program) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove REPORT... --db FILE",
		Short: "Delete reports from a database",
		Long: `Deletes the reports from every table: all of them, or none if one is unknown.
Of a report with several versions, name one: NAME@1, NAME@2, NAME@prev or NAME@latest.`,
		Example: "  perfql remove nightly@latest --db runs.duckdb",
		Args:    argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, names []string) error {
			return p.withDatabase(ctx, engine.ReadWrite, nil, func() error {
				removed, err := p.DB.Remove(ctx, names...)
				if err != nil {
					return err
				}
				p.Say("removed %s", strings.Join(removed, ", "))
				return nil
			})
		}),
	}
}
