package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/perfql/perfql/cmd/internal/session"
	"github.com/perfql/perfql/engine"
)

func (p *program) diffCommand() *cobra.Command {
	var limits engine.Limits
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two reports",
		Long: `Says what changed in the time of the run and of each category, module, function,
loop and region, and what differs in the set-up. OLD and NEW are paths, or reports in
the database; of several versions, name one, such as NAME@1 or NAME@latest.
REPORT:RUN chooses one run. Repeats are compared by their medians and a rank test.
NAME@prev of a name with one version passes, with nothing to compare.`,
		Example: `  perfql diff runs/gcc runs/clang
  perfql diff runs/gcc runs/clang -o changes.html
  perfql diff nightly@prev nightly@latest --db runs.duckdb --fail-above 5 -f markdown`,
		Args: argsBetween(2, 2),
	}
	cmd.RunE = action(func(ctx context.Context, args []string) (err error) {
		limits.Run, err = parseLimit(cmd, "fail-above")
		if err != nil {
			return err
		}
		limits.Code, err = parseLimit(cmd, "fail-code-above")
		if err != nil {
			return err
		}
		return p.withDatabase(ctx, engine.ReadOnly, nil, func() error {
			return p.diff(ctx, args[0], args[1], limits)
		})
	})
	p.addLoadFlags(cmd)
	p.addOutputFlags(cmd)
	cmd.Flags().String("fail-above", "", "exit with status 3 if the run is slower by more than this `percentage`")
	cmd.Flags().String("fail-code-above", "",
		"exit with status 3 if one function grows by more than this `percentage` of the run")
	return cmd
}

// parseLimit reads the percentage of a flag. An empty one is refused, since an unset variable must not open the gate.
func parseLimit(cmd *cobra.Command, name string) (sql.NullFloat64, error) {
	flag := cmd.Flag(name)
	if !flag.Changed {
		return sql.NullFloat64{}, nil
	}
	text := flag.Value.String()
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || percent < 0 || math.IsNaN(percent) {
		return sql.NullFloat64{}, usageError{fmt.Errorf("--%s takes a percentage of 0 or more, not %q", name, text)}
	}
	return sql.NullFloat64{Float64: percent, Valid: true}, nil
}

func (p *program) diff(ctx context.Context, old, next string, limits engine.Limits) error {
	var verdict *engine.Verdict
	err := p.toOutput(func() (err error) {
		verdict, err = p.Diff(ctx, p.Loading, old, next, limits)
		if errors.Is(err, engine.ErrNoEarlierVersion) {
			return p.FirstNight(ctx, p.Loading, old, next, limits)
		}
		return err
	})
	// The verdict stands even if the reader has stopped early.
	if err != nil && !session.IsClosedPipe(err) {
		return err
	}
	if verdict == nil {
		return nil
	}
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
