package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
)

func (p *program) exportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "export DIR [PATH...]",
		Short: "Write every table to a folder, as Parquet or CSV",
		Long:  "Writes a file for each table. The folder is itself a PATH that gives the same rows back.",
		Example: `  perfql export tables ~/runs
  perfql export tables --db runs.duckdb -f csv`,
		Args: argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, args []string) error {
			if format != "parquet" && format != "csv" {
				return usageError{fmt.Errorf("an export is parquet or csv, not %q", format)}
			}
			dir, paths := args[0], args[1:]
			return p.withReports(ctx, paths, func() error {
				return p.DB.Export(ctx, dir, engine.Format(format), p.Raw)
			})
		}),
	}
	p.addLoadFlags(cmd)
	cmd.Flags().StringVarP(&format, "format", "f", "parquet", "`format`: parquet or csv")
	cmd.Flags().BoolVar(&p.Raw, "raw", false, "in CSV, put no ' before text that a spreadsheet would run")
	return cmd
}
