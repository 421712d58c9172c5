package engine_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

// keepAll runs SQL, and keeps each of its results.
func (db database) keepAll(query string) error {
	ctx := db.t.Context()
	script := engine.Script{Query: queries.Plain("q.sql", query)}
	return db.Execute(ctx, script, func(r *engine.Result) error { return r.Keep(ctx) })
}

func TestErrorsThatACallerCanRemedy(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	writer := open(t, engine.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: engine.Create})
	writer.want("FROM reports")
	_, locked := engine.Open(ctx, engine.Options{Path: writer.Path(), Wait: -1})
	if err := writer.Release(); err != nil {
		t.Fatal(err)
	}
	reader := open(t, engine.Options{Path: writer.Path()})
	_, missing := engine.Open(ctx, engine.Options{Path: writer.Path() + "x"})
	_, removed := reader.Remove(ctx, "a")
	_, compared := reader.Diff(ctx, engine.LoadOptions{}, "nightly", "nightly@2")
	for _, c := range []struct{ got, want error }{
		{locked, engine.ErrLocked},
		{missing, engine.ErrNoDatabase},
		{removed, engine.ErrReadOnly},
		{reader.keepAll("DELETE FROM runs"), engine.ErrReadOnly},
		{compared, engine.ErrNotStored},
	} {
		if !errors.Is(c.got, c.want) || strings.Contains(c.got.Error(), " -") {
			t.Errorf("got %v, want %v and no flag", c.got, c.want)
		}
	}
}

func TestErrorsHaveThePublicTypes(t *testing.T) {
	t.Parallel()
	db := open(t, engine.Options{})
	err := db.keepAll("SELECT 1;\nSELECT nope")
	if e, ok := errors.AsType[*engine.SQLError](err); !ok || e.File != "q.sql" || e.Line != 2 || e.Unwrap() != nil {
		t.Errorf("got %#v", err)
	}
	wantError(t, err, "q.sql:2: ")

	err = db.keepAll("SELECT $n")
	if _, ok := errors.AsType[*engine.ParamError](err); !ok {
		t.Errorf("got %#v", err)
	}
	wantError(t, err, "has no value")

	empty := fixture.File(t, "empty.csv", "")
	summary, err := db.Load(t.Context(), engine.LoadOptions{}, fixture.Tables("comd"), empty)
	if e, ok := errors.AsType[*engine.LoadError](err); !ok || len(e.Unwrap()) != 1 || len(summary.Reports) != 1 {
		t.Errorf("got %+v, %#v", summary, err)
	}
}

func TestResultDescribesItself(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	db := open(t, engine.Options{})
	script := engine.Script{
		Query:    queries.Plain("", "BEGIN; SELECT 1 AS n, $x AS x"),
		Defaults: engine.Params{"x": "0.5"},
	}
	err := db.Execute(ctx, script, func(r *engine.Result) error {
		defer r.Discard()
		columns, err := r.Columns(ctx)
		if !slices.Equal(columns, []engine.Column{{Name: "n", Type: "INTEGER"}, {Name: "x", Type: "DOUBLE"}}) {
			t.Fatalf("got %v, %v", columns, err)
		}
		if !columns[0].IsNumber() || columns[0].IsFloat() || r.Query != script.Query {
			t.Errorf("got %v from %v", columns, r.Query)
		}
		if count, err := r.Count(ctx); count != 1 {
			t.Errorf("got %d rows, %v", count, err)
		}
		if remark, err := r.Explain(ctx); remark != "" || err != nil {
			t.Errorf("got the remark %q, %v", remark, err)
		}
		return nil
	})
	if err != nil || !db.InTransaction(ctx) {
		t.Errorf("no transaction is open (%v)", err)
	}
	db.want("FROM "+engine.KeptTable, "1|0.5")
}
