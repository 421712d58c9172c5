package store

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/internal/sqltext"
)

// ShareCores leaves half the cores to the parsers, or to a twin, until restore is called.
// DuckDB's threads spin while they wait for each other, so they run badly on cores that are busy.
func (db *DB) ShareCores(ctx context.Context) (restore func(), err error) {
	threads, err := db.Integer(ctx, "SELECT current_setting('threads')")
	if err != nil {
		return nil, err
	}
	setThreads := func(n int64) error { return db.Exec(context.WithoutCancel(ctx), fmt.Sprint("SET threads = ", n)) }
	if err := setThreads(max(1, threads/2)); err != nil {
		return nil, err
	}
	// This can fail only if DuckDB has, which the next statement reports.
	return func() { _ = setThreads(threads) }, nil
}

// CacheDropper returns a function that frees the blocks that have been written, which
// DuckDB would keep until it runs out of memory. Lowering its limit for a moment does that.
func (db *DB) CacheDropper(ctx context.Context) func() error {
	// The limit is read once. DuckDB prints it rounded down, so each reading would lower it.
	var limit string
	return func() error {
		if limit == "" {
			if err := db.conn.QueryRowContext(ctx, "SELECT current_setting('memory_limit')").Scan(&limit); err != nil {
				return err
			}
		}
		// If DuckDB cannot get that low it fails, but has freed what it can.
		_ = db.Exec(ctx, "SET memory_limit = '32MiB'")
		return db.Exec(context.WithoutCancel(ctx), "SET memory_limit = "+sqltext.Quote(limit))
	}
}
