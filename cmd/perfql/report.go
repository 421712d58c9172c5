package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/page"
)

func (p *program) reportCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "report [PATH...] -o FILE.html",
		Short: "Write one page of findings that works offline",
		Long: `Writes a line for each application, most to gain first. Each leads to its diagnosis,
hotspots, loops, flame graph, scaling and load balance. The page shows the latest
version of each report, and makes no outside request.`,
		Example: `  perfql report ~/runs -o runs.html
  perfql report --db runs.duckdb -p app=lulesh -o lulesh.html`,
		RunE: action(func(ctx context.Context, paths []string) error {
			if file == "" {
				return usageError{errors.New("give the page's name with -o FILE.html")}
			}
			return p.withReports(ctx, paths, func() error { return p.report(ctx, file) })
		}),
	}
	p.addLoadFlags(cmd)
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().StringArrayVarP(&p.flags.params, "param", "p", nil,
		"`name=value` of report, app, run, top or versions, or of scaling's mode or pool")
	return cmd
}

func (p *program) report(ctx context.Context, file string) error {
	options := page.Options{Params: p.Params}
	for _, failure := range p.loadFailures {
		options.Failures = append(options.Failures, failure.Error())
	}
	return p.WithFile(file, nil, func() error {
		html, err := page.Findings(ctx, p.DB, options)
		if err != nil {
			return err
		}
		return p.WriteDocument(html)
	})
}
