package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
)

func (p *program) exportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "export DIR [PATH...]",
		Short: "Write the tables to a folder, or call paths for a viewer",
		Long: `Writes a file for each table. The folder is itself a PATH that gives the same rows back.
As folded or pprof, it writes a file for each run, with its call paths, for
speedscope or go tool pprof.`,
		Example: `  perfql export tables ~/runs
  perfql export tables --db runs.duckdb -f csv
  perfql export stacks ~/runs -f pprof`,
		Args: argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, args []string) error {
			if !slices.Contains([]string{"parquet", "csv", "folded", "pprof"}, format) {
				return usageError{fmt.Errorf("an export is parquet, csv, folded or pprof, not %q", format)}
			}
			dir, paths := args[0], args[1:]
			return p.withReports(ctx, paths, func() error {
				return p.DB.Export(ctx, dir, engine.Format(format), p.Raw)
			})
		}),
	}
	p.addLoadFlags(cmd)
	cmd.Flags().StringVarP(&format, "format", "f", "parquet", "`format`: parquet, csv, folded or pprof")
	cmd.Flags().BoolVar(&p.Raw, "raw", false, "in CSV, put no ' before text that a spreadsheet would run")
	return cmd
}
