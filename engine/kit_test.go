package engine_test

import (
	"database/sql"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

// database is a DB with shorthands that fail the test.
type database struct {
	*engine.DB
	t testing.TB
}

func open(t testing.TB, options engine.Options) database {
	t.Helper()
	db, err := engine.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return database{db, t}
}

// loaded returns a database in memory with the reports at paths.
func loaded(t testing.TB, paths ...string) database {
	t.Helper()
	db := open(t, engine.Options{})
	db.load(engine.LoadOptions{}, paths...)
	return db
}

func (db database) load(options engine.LoadOptions, paths ...string) engine.Summary {
	db.t.Helper()
	summary, err := db.Load(db.t.Context(), options, paths...)
	if err != nil {
		db.t.Fatal(err)
	}
	return summary
}

// rows runs SQL and returns each row of its last result with | between its values.
func (db database) rows(query string) (rows []string) {
	db.t.Helper()
	ctx := db.t.Context()
	err := db.Execute(ctx, engine.Script{Query: queries.Plain("", query)}, func(r *engine.Result) error {
		rows = nil
		return r.Text(ctx, 0, math.MaxInt32, func(row []sql.NullString) error {
			var values []string
			for _, v := range row {
				if !v.Valid {
					v.String = "NULL"
				}
				values = append(values, v.String)
			}
			rows = append(rows, strings.Join(values, "|"))
			return nil
		})
	})
	if err != nil {
		db.t.Fatalf("%s: %v", query, err)
	}
	return rows
}

// want checks a query's rows. An expected number with decimals holds to its last one.
func (db database) want(query string, want ...string) {
	db.t.Helper()
	got := db.rows(query)
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		g, w := strings.Split(got[i], "|"), strings.Split(want[i], "|")
		same = len(g) == len(w)
		for j := 0; same && j < len(g); j++ {
			same = agree(g[j], w[j])
		}
	}
	if !same {
		got = got[:min(len(got), 40)]
		db.t.Errorf("%s\ngot:\n  %s\nwant:\n  %s", query, strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func agree(got, want string) bool {
	g, errG := strconv.ParseFloat(got, 64)
	w, errW := strconv.ParseFloat(want, 64)
	if errG != nil || errW != nil {
		return got == want
	}
	tolerance := 1e-9
	if _, decimals, ok := strings.Cut(want, "."); ok {
		tolerance = 0.51 * math.Pow(10, -float64(len(decimals)))
	}
	return math.Abs(g-w) <= tolerance
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantText(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("got %q, want it to have %q", text, part)
	}
}

func (db database) close() {
	db.t.Helper()
	if err := db.Close(); err != nil {
		db.t.Fatal(err)
	}
}
