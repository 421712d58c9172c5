package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

func (p *program) diffCommand() *cobra.Command {
	var limit string
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two reports",
		Long: `Says what differs in the set-up, and then in the time of the run and of each
category, module, function, loop and region. OLD and NEW are paths, or reports in
the database; of several versions, name one, such as NAME@1 or NAME@latest.
REPORT:RUN chooses one run. Repeats are compared by their medians and a rank test.`,
		Example: `  perfql diff runs/gcc runs/clang
  perfql diff nightly@prev nightly@latest --db runs.duckdb --fail-above 5 -f markdown`,
		Args: needs(2, 2),
		RunE: action(func(ctx context.Context, args []string) error {
			percent, err := strconv.ParseFloat(strings.TrimSuffix(limit, "%"), 64)
			if limit != "" && (err != nil || percent < 0 || math.IsNaN(percent)) {
				return usageError{fmt.Errorf("--fail-above takes a percentage of 0 or more, not %q", limit)}
			}
			return p.with(ctx, engine.ReadOnly, nil, func() error {
				var c *engine.Comparison
				err := p.toOutput(func() (err error) {
					c, err = p.Diff(ctx, p.Loading, args[0], args[1])
					return err
				})
				if limit == "" || err != nil && !session.IsClosedPipe(err) {
					return err
				}
				return p.gate(c, percent)
			})
		}),
	}
	p.loadFlags(cmd)
	p.outputFlags(cmd)
	cmd.Flags().StringVar(&limit, "fail-above", "", "exit with status 3 if the run is slower by more than this `percentage`")
	return cmd
}

func (p *program) gate(c *engine.Comparison, percent float64) error {
	passed, verdicts, err := c.Gate(percent)
	if err != nil {
		return err
	}
	for _, verdict := range verdicts {
		p.Say("%s", verdict)
	}
	if !passed {
		p.Say("the gate fails")
		return errGate
	}
	p.Say("the gate passes")
	return nil
}
