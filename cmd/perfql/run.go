package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

func (p *program) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME|FILE.sql [PATH...]",
		Short: "Run a canned or saved query",
		Long: `Runs a canned query, one saved in $PERFQL_QUERIES or your configuration folder,
or a file of statements. "perfql queries" lists them. Besides its own parameters,
every query takes the filters report, app, run and top. Most canned queries see
only the latest version of each report; -p versions=all gives the rest.`,
		Example: `  perfql run hotspots ~/runs -p top=10
  perfql run scaling --db nightly.duckdb -p app=lulesh -o scaling.svg
  perfql run mine.sql ~/runs -p least=0.5 -f csv`,
		Args:              argsBetween(1, unlimited),
		ValidArgsFunction: completeQuery,
		RunE: action(func(ctx context.Context, args []string) error {
			q, err := queries.Find(args[0])
			if err != nil {
				return err
			}
			p.Loading.WithoutCalls = q.IgnoresCalls && !slices.ContainsFunc(p.flags.params, choosesFunction)
			return p.withDatabase(ctx, engine.ReadOnly, args[1:], func() error {
				// This comes first, so that -o cannot name the query's own file.
				p.DB.Protect(q.File)
				err := p.toOutput(func() error { return p.RunQuery(ctx, q, p.Params) })
				if err != nil {
					return err
				}
				return p.Restore() // the file may have used .output
			})
		}),
	}
	p.addSQLFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("param", completeParam) // it fails only for an unknown flag
	return cmd
}

// choosesFunction reports whether a -p is the filter function, which knows an outlined body by its callers.
func choosesFunction(param string) bool {
	name, _, _ := strings.Cut(param, "=")
	return strings.EqualFold(strings.TrimSpace(name), "function")
}

func completeQuery(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return queries.Names(), cobra.ShellCompDirectiveDefault
}

func completeParam(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	params := queries.Filters
	if len(args) > 0 {
		if q, err := queries.Find(args[0]); err == nil {
			params = slices.Concat(q.Params, params)
		}
	}
	var names []string
	for _, param := range params {
		names = append(names, param.Name+"=\t"+param.Doc)
	}
	return names, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
