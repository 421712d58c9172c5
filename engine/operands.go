package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/maruel/natural"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/compare"
	"github.com/perfql/perfql/internal/suggest"
)

// operands finds the one report that each argument means, and loads those that are paths.
func (db *DB) operands(ctx context.Context, options LoadOptions, args ...string) ([]compare.Operand, error) {
	known, err := catalog.Read(ctx, db.store)
	if err != nil {
		return nil, err
	}
	operands := make([]compare.Operand, len(args))
	for i, arg := range args {
		operands[i], err = compare.ParseOperand(known, arg)
		if err != nil {
			return nil, err
		}
	}
	reports, err := db.loadOperands(ctx, options, operands)
	if err != nil {
		return nil, err
	}
	for i, names := range reports {
		if len(names) != 1 {
			return nil, fmt.Errorf("%s holds %d reports (%s); give the path of one, or use compare",
				operands[i].Path, len(names), suggest.List(names))
		}
		operands[i].Report = names[0]
	}
	return operands, nil
}

// allOperands is like operands, but takes every report in a folder and every version of a name.
func (db *DB) allOperands(ctx context.Context, options LoadOptions, args []string) ([]compare.Operand, error) {
	known, err := catalog.Read(ctx, db.store)
	if err != nil {
		return nil, err
	}
	var given []compare.Operand
	for _, arg := range args {
		operand, err := compare.ParseOperand(known, arg)
		if ambiguous, ok := errors.AsType[*catalog.AmbiguousName](err); ok {
			given = append(given, everyVersion(known, ambiguous.Family(), arg)...)
			continue
		}
		if err != nil {
			return nil, err
		}
		given = append(given, operand)
	}
	reports, err := db.loadOperands(ctx, options, given)
	if err != nil {
		return nil, err
	}
	var operands []compare.Operand
	for i, names := range reports {
		slices.SortStableFunc(names, natural.Compare)
		for _, name := range names {
			operands = append(operands, compare.Operand{Report: name, Run: given[i].Run})
		}
	}
	return operands, nil
}

// everyVersion returns the versions of a family, each with the run that follows the family's name in an argument.
func everyVersion(known *catalog.Catalog, family, arg string) (operands []compare.Operand) {
	run := strings.TrimPrefix(arg[len(family):], ":")
	for _, version := range known.ByFamily[family] {
		operands = append(operands, compare.Operand{Report: version.Name, Run: run})
	}
	return operands
}

// loadOperands loads the operands that are paths, and returns the names of each operand's reports.
func (db *DB) loadOperands(ctx context.Context, options LoadOptions, operands []compare.Operand) ([][]string, error) {
	reports := make([][]string, len(operands))
	var paths []string
	var operandOfPath []int
	for i, operand := range operands {
		if operand.Path == "" {
			reports[i] = []string{operand.Report}
			continue
		}
		paths = append(paths, operand.Path)
		operandOfPath = append(operandOfPath, i)
	}
	options.Temporary = true
	summary, err := db.Load(ctx, options, paths...)
	if err != nil {
		return nil, err
	}
	for _, report := range summary.Reports {
		for _, position := range report.Args {
			i := operandOfPath[position]
			reports[i] = append(reports[i], report.Name)
		}
	}
	return reports, nil
}
