package vocab

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// A record is one row of a table, read for one run. Its methods take fields from
// the row, and provenance then collects the cells that none of them took.
type record struct {
	*Reader
	*layout
	file     string
	notation notation
	table    *Table

	row    grid.Row
	run    int
	values [fieldCount]schema.Float
	taken  [fieldCount]bool
}

// check refuses a row that does not fit the header.
func (r *record) check(row grid.Row) error {
	if len(row.Cells) > len(r.columns) && extentOf(row) > len(r.columns) {
		return grid.Errorf(r.file, row.Line,
			"the row has %d cells and the header %d; is a separator inside a name not quoted?",
			extentOf(row), len(r.columns))
	}
	if row.Cut {
		return cutShort(r.file, row)
	}
	if !row.Open {
		return nil
	}
	// The last line of a paste may lack its optional cells, but lprof always writes them all.
	for _, lacking := range r.columns[min(len(row.Cells), len(r.columns)):] {
		if !r.fromPage || !lacking.field.isOptional() {
			return cutShort(r.file, row)
		}
	}
	return nil
}

// load reads the numbers of a row for one run.
func (r *record) load(row grid.Row, run int) error {
	r.row = row
	r.run = run
	clear(r.taken[:])
	for _, f := range r.fields {
		if f.isText() || r.columnOf[run][f] == noColumn {
			r.values[f] = schema.Float{}
			continue
		}
		err := r.parse(f)
		if err != nil {
			return err
		}
	}
	return nil
}

// parse reads one field of the row into values.
func (r *record) parse(f field) error {
	// MAQAO's subtractions can leave a time a little below zero.
	const lowestRounded = -0.5
	value, err := parseNumber(r.peek(f), r.notation, f.isCount())
	switch {
	case err == nil:
		if value.V < lowestRounded && !f.mayBeNegative() {
			return r.cellError(f, errNegative)
		}
		if f.isCount() && !isWhole(value.V, 1e-6) {
			return r.cellError(f, errNotWhole)
		}
	case errors.Is(err, errNotFinite):
		r.cellNotice(f, "column %q: %q is stored as NULL")
	case errors.Is(err, errRange):
		r.cellNotice(f, "column %q: the lower end of the range %q is stored")
	default:
		return r.cellError(f, err)
	}
	r.values[f] = value
	return nil
}

func (r *record) column(f field) column { return r.columns[r.columnOf[r.run][f]] }

func (r *record) cellError(f field, err error) error {
	const longestQuoted = 80
	cell := r.peek(f)
	if len(cell) > longestQuoted {
		cell = strings.ToValidUTF8(cell[:longestQuoted], "") + "..."
	}
	return grid.Errorf(r.file, r.row.Line, "column %q: %q %v", r.column(f).header, cell, err)
}

// cellNotice notes something of a cell, only once if several runs share it.
// The format takes the header and the cell.
func (r *record) cellNotice(f field, format string) {
	c := r.column(f)
	if r.run > 0 && c.run == everyRun {
		return
	}
	notice := Noticef(schema.At(r.file, r.row.Line), format, c.header, r.peek(f))
	// Rankings rest on times and shares. MAQAO itself prints ranges and NaN among the other figures.
	notice.Warning = f.isCost() || f == fVagueTime || f == fRegionTime
	r.table.Notices = append(r.table.Notices, notice)
}

func (r *record) rowNotice(row grid.Row, format string, args ...any) {
	r.table.noticef(schema.At(r.file, row.Line), format, args...)
}

func (r *record) rowWarning(row grid.Row, format string, args ...any) {
	r.table.Notices = append(r.table.Notices, Warningf(schema.At(r.file, row.Line), format, args...))
}

// number takes the first of fields that the run has.
func (r *record) number(fields ...field) schema.Float {
	for _, f := range fields {
		if r.columnOf[r.run][f] != noColumn {
			r.taken[f] = true
			return r.values[f]
		}
	}
	return schema.Float{}
}

// count takes a whole number.
func (r *record) count(f field) schema.Int {
	value := r.number(f)
	return schema.Int{V: int64(math.Round(value.V)), Valid: value.Valid}
}

// speedup takes a ratio, for which MAQAO prints 0 when it has none.
func (r *record) speedup(f field) schema.Float {
	value := r.number(f)
	if value.V <= 0 {
		return schema.Float{}
	}
	return value
}

// peek returns a field's cell without taking it.
func (r *record) peek(f field) string { return r.row.Cell(r.columnOf[r.run][f]) }

// text takes a text, on one line. A name is never missing, since a function may be called "none".
func (r *record) text(f field) string {
	r.taken[f] = true
	cell := r.peek(f)
	if f != fName && isMissing(cell) {
		return ""
	}
	if strings.Contains(cell, "\n") {
		return singleSpaced(cell)
	}
	return cell
}

// integer reads text, which comes from the cell of f and must be a whole number.
func (r *record) integer(f field, text string) (schema.Int, error) {
	if text == "" {
		return schema.Int{}, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil {
		return schema.Of(n), nil
	}
	value, err := parseNumber(text, r.notation, true)
	if err != nil || !isWhole(value.V, 0) {
		return schema.Int{}, r.cellError(f, errNotWhole)
	}
	return schema.Int{V: int64(value.V), Valid: value.Valid}, nil
}

// isBlank reports whether the run has no measurement at all in this row.
func (r *record) isBlank() bool {
	for _, f := range r.fields {
		if f.isMeasured() && r.values[f].Valid {
			return false
		}
	}
	return true
}

// provenance returns the row's origin with every cell that was not taken, so it must be called last.
func (r *record) provenance() schema.Provenance {
	var extra schema.Map[string]
	keep := func(i int) {
		cell := r.row.Cell(i)
		if isMissing(cell) {
			return
		}
		if extra == nil {
			extra = make(schema.Map[string], 0, 5) // A row of lprof's leaves about this many.
		}
		extra = append(extra, schema.Entry[string]{Key: r.columns[i].key, Value: cell})
	}
	for _, f := range r.fields {
		if !r.taken[f] {
			keep(r.columnOf[r.run][f])
		}
	}
	for _, i := range r.extraColumns[r.run] {
		keep(i)
	}
	return schema.Provenance{Origin: schema.At(r.file, r.row.Line), Extra: extra}
}
