package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/page"
	"github.com/perfql/perfql/internal/atomicfile"
)

func (p *program) reportCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "report [PATH...] -o FILE.html",
		Short: "Write one page of findings that works offline",
		Long: `Writes the findings, and then for each application its hotspots, functions with
their loops, scaling and load balance. It shows the latest version of each report,
and makes no outside request.`,
		Example: `  perfql report ~/runs -o runs.html
  perfql report --db runs.duckdb -p app=lulesh -o lulesh.html`,
		RunE: action(func(ctx context.Context, paths []string) error {
			if file == "" {
				return usageError{errors.New("give the page's name with -o FILE.html")}
			}
			return p.withReports(ctx, paths, func() error {
				if err := p.DB.CheckOutput(file); err != nil {
					return err
				}
				html, err := page.Build(ctx, p.DB, p.Params)
				if err != nil {
					return err
				}
				return atomicfile.Write(file, html)
			})
		}),
	}
	p.addLoadFlags(cmd)
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write")
	cmd.Flags().StringArrayVarP(&p.flags.params, "param", "p", nil,
		"`name=value` of the filters report and app, or versions=all")
	return cmd
}
