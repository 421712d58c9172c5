package store

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/internal/sqltext"
)

// ShareCores leaves half the cores to the parsers: DuckDB's threads spin while they wait for each other.
func (db *DB) ShareCores(ctx context.Context) (restore func(), err error) {
	var threads int
	if err := db.conn.QueryRowContext(ctx, "SELECT current_setting('threads')").Scan(&threads); err != nil {
		return nil, err
	}
	set := func(n int) error { return db.Exec(context.WithoutCancel(ctx), fmt.Sprint("SET threads = ", n)) }
	return func() { _ = set(threads) }, set(max(1, threads/2)) // it fails only if the database has
}

// CacheDropper returns a function that frees the blocks that have been written, which
// DuckDB would keep until it runs out of memory. Lowering its limit for a moment does that.
func (db *DB) CacheDropper(ctx context.Context) func() error {
	var limit string // read once: DuckDB prints it rounded down, so each reading would lower it
	return func() error {
		if limit == "" {
			if err := db.conn.QueryRowContext(ctx, "SELECT current_setting('memory_limit')").Scan(&limit); err != nil {
				return err
			}
		}
		_ = db.Exec(ctx, "SET memory_limit = '32MiB'") // if it cannot get that low, it frees what it can
		return db.Exec(context.WithoutCancel(ctx), "SET memory_limit = "+sqltext.Quote(limit))
	}
}
