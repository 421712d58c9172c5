package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
)

func (p *program) loadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load PATH... --db FILE",
		Short: "Store reports in a database",
		Long: `Stores each report whole or not at all, and makes the database if there is none.
A report that is already stored is left as it is. New content from the same
place, or under a stored NAME, goes beside the old as NAME@2.`,
		Example: `  perfql load ~/runs --db runs.duckdb
  perfql load nightly=/scratch/last --db runs.duckdb --tag commit=3f2a1c`,
		Args: argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, paths []string) error {
			return p.withDatabase(ctx, engine.Create, nil, func() error {
				_, err := p.Load(ctx, p.Loading, paths)
				return err
			})
		}),
	}
	p.addLoadFlags(cmd)
	cmd.Flags().BoolVar(&p.Loading.Replace, "replace", false,
		"read each report again: stored content updates its own version, new content replaces the latest")
	return cmd
}
