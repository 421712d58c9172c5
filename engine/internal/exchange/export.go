package exchange

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// Export writes each of perfql's tables to a file in dir, as Parquet (the
// default) or CSV. Loading dir gives the same rows back. It replaces only files
// that are as an export left them, and none until all are written.
func Export(ctx context.Context, session *script.Session, dir string, format script.Format, raw bool) error {
	db := session.Store()
	m := manifest{
		Version: schema.Format,
		Format:  cmp.Or(format, script.Parquet),
		Raw:     raw,
		Rows:    map[string]int{},
		Hashes:  map[string]string{},
	}
	if m.Format != script.Parquet && m.Format != script.CSV {
		return fmt.Errorf("an export is parquet or csv, not %s", format)
	}
	if err := db.Attach(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := checkExportTarget(db, filepath.Join(dir, manifestFile)); err != nil {
		return err
	}
	files := map[string]*atomicfile.File{}
	for _, t := range schema.Tables {
		path := filepath.Join(dir, exportName(t, m.Format))
		if err := checkExportTarget(db, path); err != nil {
			return err
		}
		f, err := atomicfile.Create(path)
		if err != nil {
			return err
		}
		defer f.Discard()
		files[t.Name] = f
		if err := exportTable(ctx, session, t, f.File, m); err != nil {
			return err
		}
	}
	// The folder is looked at only now, so that an edit during a long export is seen too.
	earlier, err := exportedFiles(dir, func(source string) (int, error) { return db.Count(ctx, source) })
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return publishExport(dir, m, files, earlier)
}

func checkExportTarget(db *store.DB, path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return notExported(path)
	}
	return db.CheckOutput(path)
}

// exportTable writes a table to f, and enters it in the manifest.
func exportTable(ctx context.Context, session *script.Session, t *schema.Table, f *os.File, m manifest) error {
	db := session.Store()
	source, err := maskedSource(ctx, db, t, t.Name)
	if err != nil {
		return err
	}
	r := session.ResultOf(&queries.Query{}, source)
	if err := r.Write(ctx, f, script.WriteOptions{Format: m.Format, Raw: m.Raw, Reversible: true}); err != nil {
		return err
	}
	m.Rows[t.Name], err = r.Count(ctx)
	if err != nil {
		return err
	}
	m.Hashes[exportName(t, m.Format)], err = hashFile(f.Name())
	return err
}

// publishExport puts the files in place. earlier has the hashes of those that may be replaced.
// Meanwhile the manifest says that the export is unfinished, and knows both the old files and
// the new: after a kill the folder cannot be loaded, but can be exported to.
func publishExport(dir string, m manifest, files map[string]*atomicfile.File, earlier map[string]string) error {
	for _, t := range schema.Tables {
		name := exportName(t, m.Format)
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil && earlier[name] == "" {
			return notExported(path)
		}
	}
	// Files in the other format stay, and stay known.
	hashes := maps.Clone(earlier)
	maps.Copy(hashes, m.Hashes)
	m.Hashes = hashes

	meanwhile := manifest{Version: m.Version, Format: unfinished, Hashes: hashes, Replaced: earlier}
	if err := meanwhile.write(dir); err != nil {
		return err
	}
	for _, table := range publishOrder() {
		if err := files[table].Commit(); err != nil {
			return err
		}
	}
	return m.write(dir)
}

// publishOrder starts with the tables by which a folder is known for an export,
// so that no other table is ever there alone, and taken for a report.
func publishOrder() []string {
	order := []string{"reports", "runs", "run_metrics"}
	for _, t := range schema.Tables {
		if !slices.Contains(order, t.Name) {
			order = append(order, t.Name)
		}
	}
	return order
}

func notExported(path string) error {
	return fmt.Errorf("%s is not from an export, or was changed since; move it, or export to another folder", path)
}
