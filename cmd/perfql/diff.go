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
	var failAbove string
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two reports",
		Long: `Says what differs in the set-up, and then in the time of the run and of each
category, module, function, loop and region. OLD and NEW are paths, or reports in
the database; of several versions, name one, such as NAME@1 or NAME@latest.
REPORT:RUN chooses one run. Repeats are compared by their medians and a rank test.`,
		Example: `  perfql diff runs/gcc runs/clang
  perfql diff nightly@prev nightly@latest --db runs.duckdb --fail-above 5 -f markdown`,
		Args: argsBetween(2, 2),
		RunE: action(func(ctx context.Context, args []string) error {
			limit, err := parseLimit(failAbove)
			if err != nil {
				return err
			}
			return p.withDatabase(ctx, engine.ReadOnly, nil, func() error {
				return p.diff(ctx, args[0], args[1], limit)
			})
		}),
	}
	p.addLoadFlags(cmd)
	p.addOutputFlags(cmd)
	cmd.Flags().StringVar(&failAbove, "fail-above", "",
		"exit with status 3 if the run is slower by more than this `percentage`")
	return cmd
}

// parseLimit reads the percentage of --fail-above. It returns nil if there is none.
func parseLimit(text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || percent < 0 || math.IsNaN(percent) {
		return nil, usageError{fmt.Errorf("--fail-above takes a percentage of 0 or more, not %q", text)}
	}
	return &percent, nil
}

func (p *program) diff(ctx context.Context, old, next string, limit *float64) error {
	var limits engine.Limits
	if limit != nil {
		limits.Run.Float64 = *limit
		limits.Run.Valid = true
	}
	var verdict *engine.Verdict
	err := p.toOutput(func() (err error) {
		verdict, err = p.Diff(ctx, p.Loading, old, next, limits)
		return err
	})
	// The gate must judge even if the reader has stopped early.
	if err != nil && !session.IsClosedPipe(err) {
		return err
	}
	if verdict == nil {
		return nil
	}
	return p.gate(*verdict)
}

func (p *program) gate(verdict engine.Verdict) error {
	for _, reason := range verdict.Reasons {
		p.Say("%s", reason)
	}
	if !verdict.Passed {
		p.Say("the gate fails")
		return errGate
	}
	p.Say("the gate passes")
	return nil
}
