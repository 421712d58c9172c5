package vocab

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// record is one row of a table, read for one run.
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

// notationOf tells from a table's figures how it writes numbers.
func notationOf(g *grid.Grid, l *layout, rows []grid.Row) notation {
	found := undecided
	if g.DecimalComma {
		found = decimalComma
	}
	for _, row := range rows {
		for i, c := range l.columns {
			if c.field == unknown || c.field.isText() {
				continue
			}
			// One decimal comma is proof: a point beside it may be a number pasted as text.
			switch evidence(row.Cell(i)) {
			case decimalComma:
				return decimalComma
			case decimalPoint:
				found = decimalPoint
			case undecided:
			}
		}
		if found == decimalPoint && !l.page {
			break // a program wrote it, and every row is alike
		}
	}
	return found
}

// isOptional reports whether a sound row may end before the field.
func isOptional(f field) bool {
	return f == unknown || f.isText() || f == fEfficiency || f == fPotential || f.isStatic()
}

// check refuses a row that does not fit the header.
func (r *record) check(row grid.Row) error {
	if len(row.Cells) > len(r.columns) && extentOf(row) > len(r.columns) {
		return grid.Errorf(r.file, row.Line, "the row has %d cells and the header %d; is a separator inside a name not quoted?", extentOf(row), len(r.columns))
	}
	cut := row.Cut
	for _, c := range r.columns[min(len(row.Cells), len(r.columns)):] {
		cut = cut || row.Open && (!isOptional(c.field) || !r.page)
	}
	if cut {
		return grid.Errorf(r.file, row.Line, "the file is cut short in the middle of this row")
	}
	return nil
}

// load reads the numbers of a row for one run.
func (r *record) load(row grid.Row, run int) error {
	r.row, r.run = row, run
	clear(r.taken[:])
	for _, f := range r.fields {
		if f.isText() || r.at[run][f] < 0 {
			r.values[f] = schema.Float{}
		} else if err := r.parse(f); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) parse(f field) error {
	i := r.at[r.run][f]
	cell := r.row.Cell(i)
	v, err := parseNumber(cell, r.notation, f.isCount())
	switch {
	case err == nil && v.V < -0.5 && f != fFunctionID && f != fAncestor && f != fPotential:
		err = errors.New("is negative")
	case err == nil && f.isCount() && (math.Abs(v.V) > 1<<53 || math.Abs(v.V-math.Round(v.V)) > 1e-6):
		err = errors.New("is not a whole number")
	case err == nil:
	case errors.Is(err, errNotFinite):
		err = nil
		r.noticeOnce(i, "column %q: %q is stored as NULL", cell)
	case errors.Is(err, errRange):
		err = nil
		r.noticeOnce(i, "column %q: the lower end of the range %q is stored", cell)
	}
	if err != nil {
		return r.errorAt(i, err)
	}
	r.values[f] = v
	return nil
}

func (r *record) errorAt(i int, err error) error {
	cell := r.row.Cell(i)
	if len(cell) > 80 {
		cell = strings.ToValidUTF8(cell[:80], "") + "..."
	}
	return grid.Errorf(r.file, r.row.Line, "column %q: %q %v", r.columns[i].header, cell, err)
}

// noticeOnce notes something of a cell, which several runs may share.
func (r *record) noticeOnce(i int, format, cell string) {
	if r.run == 0 || r.columns[i].run != everyRun {
		r.table.Notices = append(r.table.Notices, Noticef(r.origin(), format, r.columns[i].header, cell))
	}
}

func (r *record) origin() schema.Origin { return schema.At(r.file, r.row.Line) }

// number takes the first of fields that the table has.
func (r *record) number(fields ...field) schema.Float {
	for _, f := range fields {
		if r.at[r.run][f] >= 0 {
			r.taken[f] = true
			return r.values[f]
		}
	}
	return schema.Float{}
}

func (r *record) count(f field) schema.Int {
	v := r.number(f)
	return schema.Int{V: int64(math.Round(v.V)), Valid: v.Valid}
}

// speedup takes a ratio, for which MAQAO prints 0 when it has none.
func (r *record) speedup(f field) schema.Float {
	if v := r.number(f); v.V > 0 {
		return v
	}
	return schema.Float{}
}

func (r *record) peek(f field) string { return r.row.Cell(r.at[r.run][f]) }

func (r *record) text(f field) string {
	r.taken[f] = true
	cell := r.peek(f)
	if f != fName && isMissing(cell) {
		return ""
	}
	if strings.IndexByte(cell, '\n') >= 0 {
		return strings.Join(strings.Fields(cell), " ")
	}
	return cell
}

// integer takes a text field that must hold a whole number.
func (r *record) integer(f field, text string) (schema.Int, error) {
	if text == "" {
		return schema.Int{}, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return schema.Of(n), nil
	}
	v, err := parseNumber(text, r.notation, true)
	if err != nil || v.V != math.Trunc(v.V) || math.Abs(v.V) > 1<<53 {
		return schema.Int{}, r.errorAt(r.at[r.run][f], errors.New("is not a whole number"))
	}
	return schema.Int{V: int64(v.V), Valid: v.Valid}, nil
}

// isBlank reports whether the run has no figure at all in this row.
func (r *record) isBlank() bool {
	for _, f := range r.fields {
		if f >= fCoverage && r.values[f].Valid {
			return false
		}
	}
	return true
}

// provenance returns the row's origin with every cell that was not taken.
func (r *record) provenance() schema.Provenance {
	p := schema.Provenance{Origin: r.origin()}
	keep := func(i int) {
		if cell := r.row.Cell(i); !isMissing(cell) {
			if p.Extra == nil {
				p.Extra = make(schema.Map[string], 0, 5)
			}
			p.Extra = append(p.Extra, schema.Entry[string]{Key: r.columns[i].key, Value: cell})
		}
	}
	for _, f := range r.fields {
		if i := r.at[r.run][f]; i >= 0 && !r.taken[f] {
			keep(i)
		}
	}
	for _, i := range r.others[r.run] {
		keep(i)
	}
	return p
}
