package maqao_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// expectation is all the rows that a table should have, in any order. It is
// written as a header and a line for each row:
//
//	loops where run=t4: loop_id | coverage_pct | origin_file
//	7                           | ~33.33       | *lprof_loops.csv
//
// A number is exact, unless ~ says that it is rounded. A text that starts with *
// need only be part of the value. Lines that start with # are comments.
type expectation struct {
	table   string
	where   map[string]string
	columns []string
	rows    [][]string
}

// parseExpectations reads expectations that have blank lines between them.
func parseExpectations(t testing.TB, text string) []*expectation {
	t.Helper()
	var all []*expectation
	var current *expectation
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "#"):
		case line == "":
			current = nil
		case current == nil:
			current = parseHeader(line)
			all = append(all, current)
		case len(splitCells(line)) != len(current.columns):
			t.Fatalf("the row %q does not fit the columns %q", line, current.columns)
		default:
			current.rows = append(current.rows, splitCells(line))
		}
	}
	if len(all) == 0 {
		t.Fatal("the test expects nothing")
	}
	return all
}

func parseHeader(line string) *expectation {
	subject, columns, _ := strings.Cut(line, ":")
	table, conditions, _ := strings.Cut(subject, " where ")
	e := &expectation{table: table, where: map[string]string{}, columns: splitCells(columns)}
	for condition := range strings.FieldsSeq(conditions) {
		column, value, _ := strings.Cut(condition, "=")
		e.where[column] = value
	}
	return e
}

func splitCells(line string) []string {
	cells := strings.Split(line, "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// want checks the report against the expectations in the lines.
func (l loaded) want(lines ...string) {
	l.t.Helper()
	for _, e := range parseExpectations(l.t, strings.Join(lines, "\n")) {
		got := l.selectRows(e)
		var missing [][]string
		for _, want := range e.rows {
			i := slices.IndexFunc(got, func(cells []string) bool { return slices.EqualFunc(cells, want, agree) })
			if i < 0 {
				missing = append(missing, want)
				continue
			}
			got = slices.Delete(got, i, i+1)
		}
		if len(missing)+len(got) > 0 {
			l.t.Errorf("%s %v: %s%s%s", e.table, e.where, strings.Join(e.columns, " | "),
				listRows("want", missing), listRows("got ", got))
		}
	}
}

// selectRows returns the cells that an expectation is about.
func (l loaded) selectRows(e *expectation) [][]string {
	l.t.Helper()
	var selected [][]string
	for _, r := range l.rows(e.table) {
		matches := true
		for column, value := range e.where {
			matches = matches && agree(l.cell(r, column), value)
		}
		if !matches {
			continue
		}
		var cells []string
		for _, column := range e.columns {
			cells = append(cells, l.cell(r, column))
		}
		selected = append(selected, cells)
	}
	return selected
}

func (l loaded) cell(r row, column string) string {
	l.t.Helper()
	name, _, _ := strings.Cut(column, "[")
	if _, ok := r[name]; !ok {
		l.t.Fatalf("there is no column %q", name)
	}
	if value, ok := r[column]; ok {
		return value
	}
	return null // The map lacks that key.
}

func listRows(label string, rows [][]string) string {
	var list strings.Builder
	for _, cells := range rows[:min(len(rows), 30)] {
		list.WriteString("\n" + label + " " + strings.Join(cells, " | "))
	}
	return list.String()
}

func agree(got, want string) bool {
	if part, ok := strings.CutPrefix(want, "*"); ok {
		return strings.Contains(got, part)
	}
	digits, rounded := strings.CutPrefix(want, "~")
	gotNumber, gotErr := strconv.ParseFloat(got, 64)
	wantNumber, wantErr := strconv.ParseFloat(digits, 64)
	if gotErr != nil || wantErr != nil {
		return got == want
	}
	tolerance := 1e-9
	if rounded {
		_, decimals, _ := strings.Cut(digits, ".")
		tolerance = 0.51 * math.Pow10(-len(decimals))
	}
	return math.Abs(gotNumber-wantNumber) <= tolerance
}

// wantSum checks how many rows the header of an expectation selects, and the sum of its one column.
func (l loaded) wantSum(header string, count int, sum string) {
	l.t.Helper()
	rows := l.selectRows(parseHeader(header))
	total := 0.0
	for _, cells := range rows {
		value, err := strconv.ParseFloat(cells[0], 64)
		if err != nil {
			l.t.Fatalf("%s: %v", header, err)
		}
		total += value
	}
	if len(rows) != count || !agree(strconv.FormatFloat(total, 'f', -1, 64), sum) {
		l.t.Errorf("%s: got %d rows with the sum %v, want %d with %s", header, len(rows), total, count, sum)
	}
}
