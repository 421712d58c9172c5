package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// manifestFile describes an export. Spark and Trino pass over names that start with _.
const manifestFile = "_perfql.json"

type manifest struct {
	Version int            `json:"format_version"`
	Format  Format         `json:"format"`
	Raw     bool           `json:"raw"`
	Rows    map[string]int `json:"rows"` // by table: a file that was cut short has fewer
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

// stageExport makes the files of an export readable in the folder stage, checks that they
// are whole, and returns a subquery for each table.
func (db *DB) stageExport(ctx context.Context, s *loaders.Source, stage string) (map[*schema.Table]string, error) {
	m, err := readManifest(s)
	if err != nil {
		return nil, err
	}
	sources := map[*schema.Table]string{}
	for _, t := range schema.Tables {
		name := t.Name + "." + string(m.Format)
		if err := stageFile(s, name, filepath.Join(stage, name)); err != nil {
			return nil, err
		}
		sources[t] = m.source(t, filepath.Join(stage, name))
		n, err := db.count(ctx, sources[t])
		if want, known := m.Rows[t.Name]; err == nil && known && n != want {
			err = fmt.Errorf("it has %d rows, and %d were exported; is it cut short?", n, want)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s", name, strings.ReplaceAll(err.Error(), stage+"/", ""))
		}
	}
	return sources, nil
}
