package script_test

import (
	"database/sql"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine/internal/ingest"
	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/queries"
)

// database is a Session with shorthands that fail the test.
type database struct {
	*script.Session
	t testing.TB
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, options store.Options) database {
	t.Helper()
	db, err := store.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() }) // The test may have closed it.
	return database{Session: script.NewSession(db), t: t}
}

func (db database) close() {
	db.t.Helper()
	must(db.t, db.Store().Close())
}

func (db database) load(paths ...string) {
	db.t.Helper()
	_, err := ingest.Load(db.t.Context(), db.Store(), nil, ingest.Options{}, paths...)
	must(db.t, err)
}

// loaded returns a database in memory with the reports at paths.
func loaded(t testing.TB, paths ...string) database {
	t.Helper()
	db := open(t, store.Options{})
	db.load(paths...)
	return db
}

// plain returns SQL as a script.
func plain(text string, params script.Params) script.Script {
	return script.Script{Query: queries.Plain("", text), Params: params}
}

// try runs a script, and returns each row of its last result with | between its values.
func (db database) try(s script.Script) ([]string, error) {
	ctx := db.t.Context()
	var rows []string
	err := db.Execute(ctx, s, func(r *script.Result) error {
		rows = nil
		return r.Text(ctx, 0, math.MaxInt32, func(row []sql.NullString) error {
			rows = append(rows, joined(row))
			return nil
		})
	})
	return rows, err
}

func (db database) rows(query string) []string {
	db.t.Helper()
	rows, err := db.try(plain(query, nil))
	must(db.t, err)
	return rows
}

func (db database) want(query string, want ...string) {
	db.t.Helper()
	db.wantOf(plain(query, nil), want...)
}

func (db database) wantOf(s script.Script, want ...string) {
	db.t.Helper()
	got, err := db.try(s)
	if err != nil || !slices.Equal(got, want) {
		db.t.Errorf("%s with %v: got %q, %v; want %q", s.Query.Text, s.Params, got, err, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

// kept runs SQL with parameters, and returns its results, each kept.
func (db database) kept(query string, params script.Params) (results []*script.Result) {
	db.t.Helper()
	ctx := db.t.Context()
	err := db.Execute(ctx, plain(query, params), func(r *script.Result) error {
		results = append(results, r)
		return r.Keep(ctx)
	})
	if err != nil {
		db.t.Fatalf("%s: %v", query, err)
	}
	return results
}

func joined(row []sql.NullString) string {
	var values []string
	for _, value := range row {
		if !value.Valid {
			value.String = "NULL"
		}
		values = append(values, value.String)
	}
	return strings.Join(values, "|")
}
