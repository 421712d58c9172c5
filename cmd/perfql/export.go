package main

import (
	"context"
	"errors"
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
		Args: needs(1, -1),
		RunE: action(func(ctx context.Context, args []string) error {
			if format != "parquet" && format != "csv" {
				return usageError{fmt.Errorf("an export is parquet or csv, not %q", format)}
			}
			return p.with(ctx, engine.ReadOnly, args[1:], func() error {
				if err := p.needsData(args[1:]); err != nil {
					return err
				}
				return p.DB.Export(ctx, args[0], engine.Format(format), p.Raw)
			})
		}),
	}
	p.loadFlags(cmd)
	cmd.Flags().StringVarP(&format, "format", "f", "parquet", "`format`: parquet or csv")
	cmd.Flags().BoolVar(&p.Raw, "raw", false, "in CSV, put no ' before text that a spreadsheet would run")
	return cmd
}

// needsData refuses a command that has neither a PATH nor a database to work on.
func (p *program) needsData(paths []string) error {
	if len(paths) == 0 && p.DB.Path() == "" {
		return usageError{errors.New("no reports: give a PATH or --db FILE")}
	}
	return nil
}
