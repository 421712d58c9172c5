package engine

import (
	"context"
	"database/sql"

	"github.com/perfql/perfql/engine/internal/compare"
	"github.com/perfql/perfql/internal/lists"
)

// Matrix is the code of several builds, side by side.
type Matrix struct {
	Sides []Side
	// Setup has what differs in how the sides were run.
	Setup []Fact
	// Notes tell where the reports hold too little for a full comparison.
	Notes []string
	// Rows has the run first, and then each kind by the spread between its sides.
	Rows   []Row
	Joined []Joined

	db *DB
}

// Side is one column of a Matrix: a report, or one configuration of a report that has several.
type Side struct {
	// Name is unique, and names the side's column.
	Name, Report string
	// Runs has the labels of its runs. Several are repeats.
	Runs []string
	// MedianRun is the one of them with the median wall time.
	MedianRun string
}

// Fact is a part of the set-up, such as the compiler, with its value on each side.
// Of the flags, a side shows those that some other side lacks.
type Fact struct {
	Name   string
	Values []string
}

// Row is one piece of code on every side.
type Row struct {
	// These are as in a Change.
	Kind, Name, Label, Within, Role, Inlined, Unit string
	// Status is differs, noise or same. It is partial where some sides lack the code and the others
	// do not differ, and unknown for the run if no side has a wall time.
	Status string
	Cells  []Cell
}

// Cell is a row's figure on one side.
type Cell = struct {
	// Value is the median over the repeats. It is NULL if the side lacks the code.
	Value sql.NullFloat64
	// Best marks the least figure of a row that differs, and any that is within noise of it.
	// None is marked if a side lacks the code while it has other rows of the kind.
	Best bool
}

// Compare sets two or more builds side by side. Each argument is as for Diff, or else stands for several
// reports: a folder for all that are in it, and a stored name for all its versions.
func (db *DB) Compare(ctx context.Context, options LoadOptions, reports ...string) (*Matrix, error) {
	operands, err := db.allOperands(ctx, options, reports)
	if err != nil {
		return nil, err
	}
	found, err := compare.Builds(ctx, db.session, operands)
	if err != nil {
		return nil, publicError(err)
	}
	return &Matrix{
		Sides:  lists.Map(found.Sides, func(s compare.Side) Side { return Side(s) }),
		Setup:  lists.Map(found.Setup, func(f compare.Fact) Fact { return Fact(f) }),
		Notes:  found.Notes,
		Rows:   lists.Map(found.Rows, func(r compare.Row) Row { return Row(r) }),
		Joined: found.Joined,
		db:     db,
	}, nil
}

// Result returns the rows with the columns kind, name, one for each side, best and status.
// best names the best sides of a row that differs. If any row is not in seconds, there is also unit.
func (m *Matrix) Result(ctx context.Context) (*Result, error) {
	inner := compare.Matrix{
		Sides: lists.Map(m.Sides, func(s Side) compare.Side { return compare.Side(s) }),
		Rows:  lists.Map(m.Rows, func(r Row) compare.Row { return compare.Row(r) }),
	}
	rows, err := inner.Result(ctx, m.db.session)
	if err != nil {
		return nil, publicError(err)
	}
	return publicResult(rows), nil
}
