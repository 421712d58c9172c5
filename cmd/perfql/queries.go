package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func (p *program) queriesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "queries [NAME]",
		Short: "List the canned and saved queries, or show one",
		Example: `  perfql queries
  perfql queries hotspots > mine.sql`,
		Args:              argsBetween(0, 1),
		ValidArgsFunction: completeQuery,
		RunE: action(func(_ context.Context, args []string) error {
			return p.Queries(strings.Join(args, ""))
		}),
	}
}
