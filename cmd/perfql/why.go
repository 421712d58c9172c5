package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

func (p *program) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why [PATH...]",
		Short: "Say where the time goes, and what to change",
		Long: `For one report, says on one screen what makes the measurement doubtful, how the
wall time divides, and what costs most: where it is, why, what to try, and the
most that this could gain. Several reports get a short entry each, most to gain
first. -p function=NAME or -p loop=ID tells all that is known of that code.`,
		Example: `  perfql why ~/runs/lulesh
  perfql why ~/runs/lulesh -p function=CalcForceForNodes
  perfql why --db nightly.duckdb -p app=lulesh -o why.md`,
		RunE: action(func(ctx context.Context, paths []string) error {
			if err := session.CheckWhyFormat(cmp.Or(p.Format, session.FormatOf(p.flags.output))); err != nil {
				return usageError{err}
			}
			return p.withReports(ctx, paths, func() error {
				return p.toOutput(func() error { return p.Why(ctx, p.Params) })
			})
		}),
	}
	p.addLoadFlags(cmd)
	set := cmd.Flags()
	set.StringVarP(&p.flags.format, "format", "f", "", "`format`: table (the default), markdown or json")
	set.StringVarP(&p.flags.output, "output", "o", "", "write to `file`, in the format of its extension")
	set.StringArrayVarP(&p.flags.params, "param", "p", nil,
		"`name=value` of function, loop, report, app, run, top or versions")

	var params []string
	for _, param := range engine.WhyParams() {
		params = append(params, param.Name+"=\t"+param.Doc)
	}
	const noFile = cobra.ShellCompDirectiveNoFileComp
	// These fail only for an unknown flag.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(session.WhyFormats, noFile))
	_ = cmd.RegisterFlagCompletionFunc("param", cobra.FixedCompletions(params, noFile|cobra.ShellCompDirectiveNoSpace))
	return cmd
}
