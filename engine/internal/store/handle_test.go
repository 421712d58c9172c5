package store_test

import (
	"context"
	"testing"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/engine/internal/store"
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
