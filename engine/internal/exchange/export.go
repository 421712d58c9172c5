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
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// Export writes each of perfql's tables to a file in dir, as Parquet (the
// default) or CSV. Loading dir gives the same rows back. It replaces only files
// that are as an export left them, and none until all are written.
func Export(ctx context.Context, session *script.Session, dir string, format script.Format, raw bool) error {
	e, err := newExport(session, dir, format, raw)
	if err != nil {
		return err
	}
	defer e.discard()
	if err := e.writeDrafts(ctx); err != nil {
		return err
	}
	return e.publish(ctx)
}

// export is one call of Export.
type export struct {
	session  *script.Session
	dir      string
	manifest manifest
	// drafts has each table's file, which is under another name until it is published.
	drafts map[string]*atomicfile.File
}

func newExport(session *script.Session, dir string, format script.Format, raw bool) (*export, error) {
	format = cmp.Or(format, script.Parquet)
	if format != script.Parquet && format != script.CSV {
		return nil, fmt.Errorf("an export is parquet or csv, not %s", format)
	}
	m := manifest{
		Version: schema.Format,
		Format:  format,
		Raw:     raw,
		Rows:    map[string]int{},
		Hashes:  map[string]string{},
	}
	return &export{session: session, dir: dir, manifest: m, drafts: map[string]*atomicfile.File{}}, nil
}

// discard removes the drafts that were not published.
func (e *export) discard() {
	for _, draft := range e.drafts {
		draft.Discard()
	}
}

func (e *export) writeDrafts(ctx context.Context) error {
	if err := e.session.Store().Attach(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(e.dir, 0o777); err != nil {
		return err
	}
	if err := e.checkTarget(filepath.Join(e.dir, manifestFile)); err != nil {
		return err
	}
	for _, t := range schema.Tables {
		if err := e.writeDraft(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// checkTarget refuses a path that is the database, an input, or anything but a file.
func (e *export) checkTarget(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return notExported(path)
	}
	return e.session.Store().CheckOutput(path)
}

// writeDraft writes a table's file under another name, and enters it in the manifest.
func (e *export) writeDraft(ctx context.Context, t *schema.Table) error {
	name := exportName(t, e.manifest.Format)
	path := filepath.Join(e.dir, name)
	if err := e.checkTarget(path); err != nil {
		return err
	}
	draft, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	e.drafts[t.Name] = draft

	source, err := maskedSource(ctx, e.session.Store(), t, t.Name)
	if err != nil {
		return err
	}
	rows := e.session.ResultOf(&queries.Query{}, source)
	options := script.WriteOptions{Format: e.manifest.Format, Raw: e.manifest.Raw, Reversible: true}
	if err := rows.Write(ctx, draft.File, options); err != nil {
		return err
	}
	e.manifest.Rows[t.Name], err = rows.Count(ctx)
	if err != nil {
		return err
	}
	e.manifest.Hashes[name], err = hashFile(draft.Name())
	return err
}

// publish puts the drafts in place. Meanwhile the manifest says that the export is unfinished, and knows
// both the old files and the new: after a kill the folder cannot be loaded, but can be exported to.
func (e *export) publish(ctx context.Context) error {
	// The folder is looked at only now, so that an edit during a long export is seen too.
	earlier, err := exportedFiles(ctx, e.session.Store(), e.dir)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for _, t := range schema.Tables {
		name := exportName(t, e.manifest.Format)
		path := filepath.Join(e.dir, name)
		if _, err := os.Lstat(path); err == nil && earlier[name] == "" {
			return notExported(path)
		}
	}
	// Files in the other format stay, and stay known.
	hashes := maps.Clone(earlier)
	maps.Copy(hashes, e.manifest.Hashes)
	e.manifest.Hashes = hashes

	meanwhile := manifest{Version: e.manifest.Version, Format: unfinished, Hashes: hashes, Replaced: earlier}
	if err := meanwhile.write(e.dir); err != nil {
		return err
	}
	for _, table := range publishOrder() {
		if err := e.drafts[table].Commit(); err != nil {
			return err
		}
	}
	return e.manifest.write(e.dir)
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
