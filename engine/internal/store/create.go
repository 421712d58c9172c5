package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/internal/filelock"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// create builds an empty database under another name and links it into place,
// so that neither a kill nor another process ever finds half of one.
func (db *DB) create(ctx context.Context) error {
	draft := atomicfile.Sibling(db.file.path)
	defer os.Remove(walPath(draft))
	defer os.Remove(draft)
	err := db.writeDraft(ctx, draft)
	if err == nil {
		err = db.file.publish(draft)
	}
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", db.options.Path, err)
	}
	return nil
}

// writeDraft writes a database with empty tables to path.
func (db *DB) writeDraft(ctx context.Context, path string) error {
	// This storage version halves the file, and needs DuckDB 1.3 to read it.
	err := db.Exec(ctx, "ATTACH "+sqltext.Quote(path)+" AS draft (TYPE DUCKDB, STORAGE_VERSION 'v1.3.0')")
	if err != nil {
		return err
	}
	err = db.Transact(ctx, func() error {
		if err := db.file.makeWALFolder(); err != nil {
			return err
		}
		return db.execAll(ctx, tableDefinitions("draft")+tableComments("draft")+formatTableDefinition("draft"))
	})
	if err == nil {
		err = db.Exec(ctx, "CHECKPOINT draft")
	}
	detachErr := db.Exec(context.WithoutCancel(ctx), "DETACH draft")
	return errors.Join(err, detachErr)
}

func formatTableDefinition(catalog string) string {
	const statements = `CREATE TABLE %[1]s AS SELECT %[2]d AS version;
		COMMENT ON TABLE %[1]s IS 'One row: how perfql laid out this file.';
		COMMENT ON COLUMN %[1]s.version IS 'The format version. Do not change it.'`
	return fmt.Sprintf(statements, catalog+".main."+schema.FormatTable, schema.Format)
}

// publish gives a new database the file's name, unless another process has made one.
// A log that is there was left by a database that is gone.
func (f *storeFile) publish(draft string) error {
	// The lock keeps other processes from the new file until that log is out of the way.
	lock, err := filelock.Take(draft, true)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := lock.Pin(); err != nil {
		return err
	}
	err = os.Link(draft, f.path)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		// Some file systems have no hard links.
		err = os.Rename(draft, f.path)
	}
	if err != nil {
		return err
	}
	return f.setLogAside()
}
