package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

func (p *program) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Audit reports against themselves",
		Long: `Exits with status 3 on a contradiction beyond rounding, such as coverage above the
whole or loops above their function. It warns where MAQAO's overhead or efficiency
is off its formula, and of runs too short to trust.`,
		Example: `  perfql check ~/runs
  perfql check --db runs.duckdb -f csv`,
		RunE: action(func(ctx context.Context, paths []string) error {
			return p.withReports(ctx, paths, func() error { return p.check(ctx) })
		}),
	}
	p.addLoadFlags(cmd)
	p.addOutputFlags(cmd)
	return cmd
}

func (p *program) check(ctx context.Context) error {
	err := p.DB.Execute(ctx, engine.Script{Query: queries.Canned("audit")}, func(r *engine.Result) error {
		// The rows are needed twice: to show them, and for the exit status.
		if err := r.Keep(ctx); err != nil {
			return err
		}
		return p.toOutput(func() error { return p.Show(ctx, r) })
	})
	// The status must be right even if the reader has stopped early.
	if err != nil && !session.IsClosedPipe(err) {
		return err
	}
	contradictions, err := p.DB.Strings(ctx, "SELECT problem FROM "+engine.KeptTable+" WHERE severity = 'error'")
	if err != nil {
		return err
	}
	if len(contradictions) > 0 {
		p.Say("the check fails: %s", render.Count(len(contradictions), "contradiction"))
		return errGate
	}
	return nil
}
