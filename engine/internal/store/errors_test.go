package store_test

import (
	"io"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
)

// A DuckDB that words one of these errors otherwise fails here.
func TestErrorsAreToldApart(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{Path: newFile(t, "SELECT 1")})
	cases := []struct {
		statement string
		is        func(error) bool
	}{
		{"SELEC 1", store.IsSyntaxError},
		{"DELETE FROM runs", store.IsReadOnlyError},
		{"FROM nowhere()", store.IsMissingFunction},
		{"CREATE TEMP TABLE pairs AS SELECT (1, 2)", store.IsUnstorable},
		{"CREATE TEMP TABLE t (a INT); CREATE OR REPLACE TEMP VIEW t AS SELECT 1", store.IsTableInTheWay},
		{"BEGIN; SELECT error('stop')", func(err error) bool { return strings.HasSuffix(err.Error(), "stop") }},
		{"SELECT 1", store.IsAborted},
	}
	for i, c := range cases {
		err := db.Exec(t.Context(), c.statement)
		if err == nil {
			t.Fatalf("%s succeeds", c.statement)
		}
		for j, other := range cases {
			if other.is(err) != (i == j) {
				t.Errorf("the test for %q gives %t for %v", other.statement, i != j, err)
			}
		}
	}
}

func TestFaultHasItsPlace(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	fault, ok := store.FaultOf(db.Exec(t.Context(), "SELECT 1,\n  2 + nope"))
	if !ok || fault.Line != 2 || fault.Excerpt[fault.Column:] != "nope" || strings.Contains(fault.Message, "LINE") {
		t.Errorf("got %+v", fault)
	}
	fault, ok = store.FaultOf(db.Exec(t.Context(), "SELECT error('stop')"))
	if !ok || fault.Line != 0 || !strings.HasSuffix(fault.Message, "stop") {
		t.Errorf("got %+v", fault)
	}
	if _, ok := store.FaultOf(io.EOF); ok {
		t.Error("an error of Go's is taken for DuckDB's")
	}
}

func TestFileThatIsNoDatabase(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"", strings.Repeat("text\n", 5000)} {
		_, err := store.Open(t.Context(), store.Options{Path: fixture.File(t, "db", content), Mode: store.Create})
		wantError(t, err, "not a perfql database")
	}
}
