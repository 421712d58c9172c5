package store_test

import (
	"context"
	"reflect"
	"testing"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/schema"
)

func TestHandleIsThatOfTheConnection(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	run := func(handle mapping.Connection, statement string) mapping.State {
		var result mapping.Result
		defer mapping.DestroyResult(&result)
		return mapping.Query(handle, statement, &result)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	must(t, db.WithHandle(ctx, func(handle mapping.Connection) error {
		run(handle, "CREATE TEMP TABLE mine AS SELECT 1")
		cancel()
		if run(handle, "SELECT sum(range) FROM range(10_000_000_000_000)") != mapping.StateError {
			t.Error("the statement was not interrupted")
		}
		return nil
	}))
	// Only the same connection sees a temporary table.
	wantStrings(t, db, "FROM mine", "1")
}

func TestWriterSharesTheTransaction(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	must(t, db.Exec(t.Context(), "BEGIN"))
	writer, err := db.NewWriter(store.Local, schema.Lookup("notices"))
	must(t, err)
	defer writer.Close()
	must(t, writer.Append([3]string{"app", "report", "run"}, reflect.ValueOf(make([]schema.Notice, 3))))
	must(t, writer.Flush())
	if changed, err := db.ExecCount(t.Context(), "UPDATE notices SET app = ?", "other"); changed != 3 {
		t.Errorf("the transaction sees %d rows (%v)", changed, err)
	}
	must(t, db.Exec(t.Context(), "ROLLBACK"))
	if left, err := db.Count(t.Context(), "notices"); left != 0 || err != nil {
		t.Errorf("%d rows are left (%v)", left, err)
	}
}
