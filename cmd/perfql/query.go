package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

func (p *program) queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query SQL [PATH...]",
		Short: "Run SQL on reports",
		Long: `Runs one or more statements of DuckDB's SQL, and stops at the first error.
Each canned query is a table macro, with _ for -: FROM hot_loops().`,
		Example: `  perfql query "SELECT report, run, wall_s FROM runs" ~/runs
  perfql query "FROM opportunities() WHERE kind = 'sync'" --db nightly.duckdb
  perfql query 'FROM loops WHERE max_thread_s > $least' -p least=1 ~/runs -o loops.parquet`,
		Args: argsBetween(1, unlimited),
		RunE: action(func(ctx context.Context, args []string) error {
			if statements, _ := sqltext.Split(args[0]); len(statements) == 0 {
				return usageError{errors.New("the SQL is empty")}
			}
			return p.withDatabase(ctx, engine.ReadOnly, args[1:], func() error {
				return p.toOutput(func() error {
					return p.Execute(ctx, engine.Script{Query: queries.Plain("", args[0]), Params: p.Params})
				})
			})
		}),
	}
	p.addSQLFlags(cmd)
	return cmd
}
