package queries_test

import (
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
)

// database is a DB in memory with shorthands that fail the test.
type database struct {
	*engine.DB
	t *testing.T
}

// loaded returns a database with the reports at paths.
func loaded(t *testing.T, paths ...string) database {
	t.Helper()
	db, err := engine.Open(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Load(t.Context(), engine.LoadOptions{}, paths...); err != nil {
		t.Fatal(err)
	}
	return database{db, t}
}

// experiments returns a database with each experiment under its name.
func experiments(t *testing.T, all map[string]madeup.Experiment) database {
	t.Helper()
	var paths []string
	for name, e := range all {
		paths = append(paths, name+"="+fixture.Write(t, e.Directory()))
	}
	return loaded(t, paths...)
}

// repeats returns an experiment in which main takes the whole of each wall time.
func repeats(walls ...float64) madeup.Experiment {
	e := madeup.Experiment{App: "app"}
	for i, wall := range walls {
		e.Runs = append(e.Runs, madeup.Run{
			Label: fmt.Sprint("r", i), Config: "base", Processes: 1, Threads: 1, Wall: wall,
			Functions: []madeup.Function{{Name: "main", Times: []float64{wall}}},
		})
	}
	return e
}

// blank returns a database with one report, r, that has no rows yet.
func blank(t *testing.T) database {
	t.Helper()
	db := loaded(t)
	db.rows("INSERT INTO reports (report, family, version, tags) VALUES ('r', 'r', 1, MAP {})")
	return db
}

// given replaces the rows of a table of the report r. Each row is the SQL for the values of the columns.
// The run is called a, unless it is among them.
func (db database) given(table, columns string, rows ...string) {
	db.t.Helper()
	rest := "'app' AS app, 'r' AS report"
	if !slices.Contains(strings.Split(columns, ", "), "run") {
		rest += ", 'a' AS run"
	}
	switch table {
	case "runs":
		rest += ", false AS wall_estimated, false AS thread_sum_estimated"
	case "functions", "loops", "regions":
		rest += ", MAP {} AS extra"
	}
	db.rows(fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s BY NAME SELECT *, %s FROM (VALUES (%s)) given(%s)",
		table, rest, strings.Join(rows, "), ("), columns))
}

// rows runs SQL and returns each row of its last result with | between its values.
func (db database) rows(query string) []string {
	db.t.Helper()
	return db.rowsOf(queries.Plain("", query))
}

func (db database) rowsOf(query *queries.Query) (rows []string) {
	db.t.Helper()
	addRow := func(row []sql.NullString) error { //nolint:unparam // Text asks for this signature.
		values := make([]string, len(row))
		for i, v := range row {
			values[i] = "NULL"
			if v.Valid {
				values[i] = v.String
			}
		}
		rows = append(rows, strings.Join(values, "|"))
		return nil
	}
	err := db.Execute(db.t.Context(), engine.Script{Query: query}, func(r *engine.Result) error {
		rows = nil
		return r.Text(db.t.Context(), 0, math.MaxInt32, addRow)
	})
	if err != nil {
		db.t.Fatalf("%s: %v", query.Text, err)
	}
	return rows
}

// want checks a query's rows. An expected number with decimals holds to its last one.
func (db database) want(query string, want ...string) {
	db.t.Helper()
	got := db.rows(query)
	rowsAgree := func(got, want string) bool {
		return slices.EqualFunc(strings.Split(got, "|"), strings.Split(want, "|"), valuesAgree)
	}
	if !slices.EqualFunc(got, want, rowsAgree) {
		db.t.Errorf("%s\ngot:\n  %s\nwant:\n  %s", query, strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func valuesAgree(got, want string) bool {
	gotNumber, gotErr := strconv.ParseFloat(got, 64)
	wantNumber, wantErr := strconv.ParseFloat(want, 64)
	if gotErr != nil || wantErr != nil {
		return got == want
	}
	tolerance := 1e-9
	if _, decimals, ok := strings.Cut(want, "."); ok {
		tolerance = 0.51 * math.Pow(10, -float64(len(decimals)))
	}
	return math.Abs(gotNumber-wantNumber) <= tolerance
}
