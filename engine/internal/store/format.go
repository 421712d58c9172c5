package store

import (
	"context"
	"fmt"

	"github.com/perfql/perfql/schema"
)

func (db *DB) notOurs() error {
	return fmt.Errorf("%s is not a perfql database, and is left as it is", db.options.Path)
}

func (db *DB) checkFormat(ctx context.Context) error {
	var version int
	err := db.conn.QueryRowContext(ctx, "SELECT version FROM "+Stored+".main."+schema.FormatTable).Scan(&version)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isIOError(err):
		return fmt.Errorf("cannot read %s: %w", db.options.Path, err)
	case err != nil, version < 1:
		return db.notOurs()
	case version > schema.Format:
		return fmt.Errorf("%s has format %d, and this perfql reads up to format %d; upgrade perfql", db.options.Path, version, schema.Format)
	}
	return nil
}
