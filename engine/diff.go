package engine

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/engine/internal/catalog"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/queries"
)

// Comparison is what changed between two reports.
type Comparison struct {
	Old, New string // the reports' names
	// Setup says what differs in how they were run, a line each.
	Setup []string
	// Notes tell where the reports hold too little for a full comparison.
	Notes []string
	// Changes has the runs first, and then each kind by the size of its change.
	Changes []Change

	db    *DB
	pairs int
}

// Change is one row of a Comparison. Times are medians over repeats.
type Change struct {
	Kind string // run, category, module, function, loop or region
	Name string
	// Status is slower, faster, same, noise (too small a change to tell), minor
	// (significant, but under 2% of the code or 0.1% of the run), added or removed;
	// or unknown, for a run without a wall time.
	Status   string
	Old, New sql.NullFloat64
	// P is the rank test's p-value; NULL with too few repeats for it ever to be significant.
	P sql.NullFloat64
	// Runs names the pair of runs compared.
	Runs string
}

// Delta returns the change in seconds. Code that one side lacks took no time there.
func (c Change) Delta() float64 { return c.New.Float64 - c.Old.Float64 }

// Percent returns the change against the old time, if there are both times.
func (c Change) Percent() (float64, bool) {
	if c.Status == "same" {
		return 0, true
	}
	return 100 * c.Delta() / c.Old.Float64, c.Old.Float64 > 0 && c.New.Valid
}

// Diff compares two reports. Each is a path, which is loaded for the purpose, or
// the name of a report in the database; either may end in :RUN to choose one run.
func (db *DB) Diff(ctx context.Context, options LoadOptions, old, next string) (*Comparison, error) {
	reports, runs, err := db.sides(ctx, options, [2]string{old, next})
	if err != nil {
		return nil, err
	}
	var configs [2][]*config
	for i := range configs {
		if configs[i], err = db.configs(ctx, reports[i], runs[i]); err != nil {
			return nil, err
		}
	}
	pairs, err := pairConfigs(configs[0], configs[1])
	if err != nil {
		return nil, err
	}
	c := &Comparison{Old: reports[0], New: reports[1], db: db, pairs: len(pairs)}
	for _, p := range pairs {
		if slices.ContainsFunc(p[:], func(c *config) bool { return c != nil && c.estimated }) {
			c.note("a wall time is an estimate from a table's rows")
		}
		for _, line := range p.setup() {
			if !slices.Contains(c.Setup, line) {
				c.Setup = append(c.Setup, line)
			}
		}
	}
	if err := c.compare(ctx, pairs); err != nil {
		return nil, err
	}
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		if a.Kind == "run" && b.Kind == "run" {
			return 0
		}
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(math.Abs(b.Delta()), math.Abs(a.Delta())), cmp.Compare(a.Name, b.Name))
	})
	return c, nil
}

func (c *Comparison) note(text string) {
	if !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

var kinds = []string{"run", "category", "module", "function", "loop", "region"}

// sides turns the two arguments into reports, and the labels of runs if they have one.
func (db *DB) sides(ctx context.Context, options LoadOptions, args [2]string) (reports, runs [2]string, err error) {
	known, err := catalog.Read(ctx, db.store)
	if err != nil {
		return reports, runs, err
	}
	var paths []string
	var sideOf []int
	for i, arg := range args {
		for name := arg; ; {
			_, file := loaders.SplitArg(name)
			_, notPath := os.Stat(file)
			stored, notStored := known.Resolve(name)
			_, ambiguous := errors.AsType[*catalog.AmbiguousName](notStored)
			colon := strings.LastIndexByte(name, ':')
			switch {
			case notPath == nil || file == "-":
				paths, sideOf = append(paths, name), append(sideOf, i)
			case notStored == nil:
				reports[i] = stored
			case ambiguous:
				return reports, runs, notStored
			case colon > 0:
				name = name[:colon]
				continue
			case len(known.Names) == 0:
				return reports, runs, fmt.Errorf("%s: %w", arg, ErrNotStored)
			default:
				return reports, runs, notStored
			}
			runs[i] = strings.TrimPrefix(arg[len(name):], ":")
			break
		}
	}
	options.Temporary = true
	summary, err := db.Load(ctx, options, paths...)
	if err != nil {
		return reports, runs, err
	}
	for n, side := range sideOf {
		var names []string
		for _, r := range summary.Reports {
			if slices.Contains(r.Args, n) {
				names = append(names, r.Name)
			}
		}
		if len(names) != 1 {
			return reports, runs, fmt.Errorf("%s holds %d reports (%s); give the path of one", paths[n], len(names), suggest.List(names))
		}
		reports[side] = names[0]
	}
	return reports, runs, nil
}

// Result returns the changes as rows: kind, name, status, old_s, new_s, delta_s,
// delta_pct, p_value and, if several pairs of runs were compared, runs.
func (c *Comparison) Result(ctx context.Context) (*Result, error) {
	// Times come from samples, and have far fewer digits than a float shows.
	figure := func(v float64, valid bool) any {
		if !valid {
			return nil
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64)
		return rounded
	}
	const columns = "kind VARCHAR, name VARCHAR, status VARCHAR, old_s DOUBLE, new_s DOUBLE, delta_s DOUBLE, delta_pct DOUBLE, p_value DOUBLE, runs VARCHAR"
	err := c.db.session.Spool(ctx, columns, func(add func([]any) error) error {
		for _, h := range c.Changes {
			known := h.Old.Valid && h.New.Valid || h.Status == "added" || h.Status == "removed"
			err := add([]any{h.Kind, h.Name, h.Status, figure(h.Old.Float64, h.Old.Valid), figure(h.New.Float64, h.New.Valid),
				figure(h.Delta(), known), figure(h.Percent()), figure(h.P.Float64, h.P.Valid), h.Runs})
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	q := &queries.Query{
		Question: "What changed from " + c.Old + " to " + c.New + "?", Optional: []string{"old_s", "p_value"},
		Chart: queries.Chart{Kind: "bar", X: "kind,name", Y: "delta_s"},
	}
	source := "SELECT * EXCLUDE (runs) FROM " + script.SpoolTable
	if c.pairs > 1 {
		source = "FROM " + script.SpoolTable
	}
	r := publicResult(c.db.session.ResultOf(q, source))
	return r, r.Keep(ctx)
}

// Gate reports whether no run is slower by more than percent, with a line on
// each pair of runs. Where there are enough repeats to tell, a slowdown must
// also be significant; with fewer, the threshold alone decides.
func (c *Comparison) Gate(percent float64) (passed bool, verdicts []string, err error) {
	passed = true
	for _, run := range c.Changes {
		if run.Kind != "run" || run.Status == "added" || run.Status == "removed" {
			continue
		}
		change, ok := run.Percent()
		if !ok {
			return false, nil, errors.New("the gate needs both wall times, and " + run.Name + " lacks one")
		}
		over := change > percent+1e-9
		verdict := fmt.Sprintf("%s is %+.1f%%, within the limit of %g%%", run.Name, change, percent)
		if over {
			verdict = fmt.Sprintf("%s is %+.1f%%, above the limit of %g%%", run.Name, change, percent)
		}
		switch {
		case !run.P.Valid:
			verdict += "; there are too few repeats to test significance, so the threshold alone decides"
		case over && run.P.Float64 >= alpha:
			over, verdict = false, verdict+fmt.Sprintf(", but not significantly (p = %.2g)", run.P.Float64)
		default:
			verdict += fmt.Sprintf(" (p = %.2g)", run.P.Float64)
		}
		passed, verdicts = passed && !over, append(verdicts, verdict)
	}
	return passed, verdicts, nil
}
