package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// Export writes each of perfql's tables to a file in dir, as Parquet (the
// default) or CSV. Loading dir gives the same rows back. No file that is there
// is replaced until all are written.
func (db *DB) Export(ctx context.Context, dir string, format Format, raw bool) error {
	m := manifest{Version: schema.Format, Format: cmp.Or(format, Parquet), Raw: raw, Rows: map[string]int{}}
	if m.Format != Parquet && m.Format != CSV {
		return fmt.Errorf("an export is parquet or csv, not %s", format)
	}
	if err := db.attach(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var files []*atomicfile.File
	defer func() {
		for _, f := range files {
			f.Discard()
		}
	}()
	create := func(name string) (*os.File, error) {
		if err := db.CheckOutput(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
		f, err := atomicfile.Create(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files = append(files, f)
		return f.File, nil
	}
	for _, t := range schema.Tables {
		f, err := create(t.Name + "." + string(m.Format))
		if err != nil {
			return err
		}
		source, err := db.exportSource(ctx, t)
		if err != nil {
			return err
		}
		r := Result{Query: &queries.Query{}, db: db, source: source}
		if err := r.Write(ctx, f, WriteOptions{Format: m.Format, Raw: raw, reversible: true}); err != nil {
			return err
		}
		m.Rows[t.Name] = r.count
	}
	f, err := create(manifestFile)
	if err == nil {
		err = json.NewEncoder(f).Encode(m)
	}
	for _, f := range files {
		if err == nil {
			err = f.Commit()
		}
	}
	return err
}
