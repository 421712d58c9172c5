package engine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// importExport loads a folder that Export wrote, whole or not at all.
func (l *load) importExport(ctx context.Context, s *loaders.Source) error {
	m, err := readManifest(s)
	if err != nil {
		return err
	}
	// DuckDB takes * ? [ and = in a path for patterns, and cannot look into archives.
	stage, err := os.MkdirTemp("", "perfql-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	sources := map[*schema.Table]string{}
	for _, t := range schema.Tables {
		name := t.Name + "." + string(m.Format)
		if err := stageFile(s, name, filepath.Join(stage, name)); err != nil {
			return err
		}
		sources[t] = m.source(t, filepath.Join(stage, name))
		n, err := l.db.count(ctx, sources[t])
		if want, known := m.Rows[t.Name]; err == nil && known && n != want {
			err = fmt.Errorf("it has %d rows, and %d were exported; is it cut short?", n, want)
		}
		if err != nil {
			return fmt.Errorf("%s: %s", name, strings.ReplaceAll(err.Error(), stage+"/", ""))
		}
	}
	var exported []*entry
	err = l.db.each(ctx, func(rows *sql.Rows) error {
		var name, place, hash string
		err := rows.Scan(&name, &place, &hash)
		exported = append(exported, newEntry(name, place, hash, ""))
		return err
	}, "SELECT report, coalesce(path, ''), coalesce(content_hash, '') FROM "+sources[schema.Lookup("reports")]+" ORDER BY loaded_at, report")
	if err != nil {
		return err
	}
	added, from, to := l.nameExported(s, exported)
	err = l.db.transact(ctx, func() error { return l.copyExported(ctx, sources, from, to, &added) })
	if err != nil {
		var reread error
		l.known, reread = l.db.catalog(ctx)
		return errors.Join(err, reread)
	}
	l.answer(s)
	l.summary.merge(added)
	return nil
}

// nameExported decides what becomes of each report, and returns the old and new names of those to copy.
func (l *load) nameExported(s *loaders.Source, exported []*entry) (added Summary, from, to []string) {
	fresh := map[*entry]bool{} // from this export
	for _, e := range exported {
		loaded := Loaded{e.name, Added, s.Args}
		family := l.known.byFamily[e.family]
		related := slices.DeleteFunc(slices.Clone(l.known.byPlace[e.place]), func(o *entry) bool { return fresh[o] })
		same := slices.IndexFunc(related, func(o *entry) bool { return o.hash == e.hash })
		switch {
		case same >= 0:
			loaded.Name, loaded.Outcome = related[same].name, Unchanged
		case s.Named:
			loaded.Name = l.known.free([]string{s.Names[0] + "/" + e.name})
		case len(family) == 0 || l.known.byName[e.name] == nil && (fresh[family[0]] || family[0].place == e.place):
		case family[0].place == e.place:
			loaded.Name, loaded.Outcome = l.known.next(e.family), Versioned
		default: // another machine's report of the same name
			var names []string
			for _, folder := range s.Names {
				names = append(names, folder+"/"+e.name)
			}
			loaded.Name = l.known.free(names)
		}
		if added.Reports = append(added.Reports, loaded); loaded.Outcome != Unchanged {
			renamed := newEntry(loaded.Name, e.place, e.hash, "")
			l.known.add(renamed)
			from, to, fresh[renamed] = append(from, e.name), append(to, loaded.Name), true
		}
	}
	return added, from, to
}

func (l *load) copyExported(ctx context.Context, sources map[*schema.Table]string, from, to []string, added *Summary) error {
	if len(from) == 0 {
		return nil
	}
	counts := map[string]*int{"runs": &added.Runs, "functions": &added.Functions, "loops": &added.Loops, "regions": &added.Regions, "notices": &added.Notices}
	for _, t := range schema.Tables {
		result, err := l.db.conn.ExecContext(ctx, fmt.Sprintf(`INSERT INTO %s.main.%s BY NAME
			SELECT exported.* REPLACE (new_name AS report) FROM %s exported
			JOIN (SELECT unnest(?::VARCHAR[]) AS old_name, unnest(?::VARCHAR[]) AS new_name) ON report = old_name`,
			l.target, t.Name, sources[t]), from, to)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if n, err := result.RowsAffected(); err == nil && counts[t.Name] != nil {
			*counts[t.Name] = int(n)
		}
	}
	return nil
}

func readManifest(s *loaders.Source) (manifest, error) {
	m := manifest{Version: schema.Format, Format: Parquet}
	f, err := s.OpenExported(manifestFile)
	if errors.Is(err, fs.ErrNotExist) { // only the tables were copied
		if f, err = s.OpenExported("reports.parquet"); err != nil {
			m.Format = CSV
			return m, nil
		}
		return m, f.Close()
	}
	if err != nil {
		return m, err
	}
	defer f.Close()
	switch err := json.NewDecoder(io.LimitReader(f, 1<<20)).Decode(&m); {
	case err != nil:
		return m, fmt.Errorf("%s: %w", manifestFile, err)
	case m.Version > schema.Format:
		return m, fmt.Errorf("the export has format %d, and this perfql reads up to format %d; upgrade perfql", m.Version, schema.Format)
	case m.Format != Parquet && m.Format != CSV:
		return m, fmt.Errorf("%s: no format %q", manifestFile, m.Format)
	}
	return m, nil
}

// stageFile makes a file of an export readable at path: by a link if it is on the disk, else by a copy.
func stageFile(s *loaders.Source, name, path string) error {
	f, err := s.OpenExported(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if onDisk, ok := f.(*os.File); ok {
		return os.Symlink(realPath(onDisk.Name()), path)
	}
	staged, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(staged, f)
	return cmp.Or(err, staged.Close())
}

// source returns a subquery with the table's columns, read from a file of the export.
func (m manifest) source(t *schema.Table, path string) string {
	from := "read_parquet(" + sqltext.Quote(path) + ", hive_partitioning = false)"
	if m.Format == CSV {
		from = "read_csv(" + sqltext.Quote(path) + `, header = true, delim = ',', quote = '"', escape = '"', all_varchar = true,
			allow_quoted_nulls = false, hive_partitioning = false, max_line_size = 16000000)`
	}
	return "(SELECT " + columnList(t, func(c schema.Column) string {
		value := columnName(c)
		switch {
		case m.Format != CSV:
		case c.Type == schema.TextMap || c.Type == schema.DoubleMap:
			value += "::JSON"
		case c.Type == schema.Text && !m.Raw:
			value = fmt.Sprintf(`regexp_replace(%s, '^''(''*%s)', '\1')`, value, formulaStart)
		}
		return value + "::" + string(c.Type) + " AS " + columnName(c)
	}) + " FROM " + from + ")"
}

func (db *DB) count(ctx context.Context, source string) (n int, err error) {
	err = db.conn.QueryRowContext(ctx, "SELECT count(*) FROM "+source).Scan(&n)
	return n, err
}
