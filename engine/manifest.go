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

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/internal/atomicfile"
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
	// Hashes has, by name, the content of each file that exports wrote to the folder.
	// The first release wrote none.
	Hashes map[string]string `json:"xxh3,omitempty"`
	// Replaced has the content that files had before an unfinished export, and may still have.
	Replaced map[string]string `json:"replaced_xxh3,omitempty"`
}

// unfinished is the manifest's format while files are being replaced. Every release refuses to load it.
const unfinished Format = "unfinished"

func exportName(t *schema.Table, format Format) string { return t.Name + "." + string(format) }

func decodeManifest(r io.Reader) (manifest, error) {
	var m manifest
	switch err := json.NewDecoder(io.LimitReader(r, 1<<20)).Decode(&m); {
	case err != nil:
		return m, fmt.Errorf("%s: %w", manifestFile, err)
	case m.Version > schema.Format:
		return m, fmt.Errorf("the export has format %d, and this perfql reads up to format %d; upgrade perfql",
			m.Version, schema.Format)
	case m.Format != Parquet && m.Format != CSV && m.Format != unfinished:
		return m, fmt.Errorf("%s: no format %q", manifestFile, m.Format)
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, manifestFile), append(text, '\n'))
}

// hashOf reads r to its end, and returns what a manifest records of that content.
func hashOf(r io.Reader) (string, error) {
	hash := xxh3.New()
	_, err := io.Copy(hash, r)
	return fmt.Sprintf("%016x", hash.Sum64()), err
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
	m, err = decodeManifest(f)
	if err == nil && m.Format == unfinished {
		err = errors.New("the export was not finished, and may hold old and new files; export again")
	}
	return m, err
}

// stageFile copies a file of an export to path, and returns its hash.
// Unlike a link, the copy stays as it was checked if another export replaces the file.
func stageFile(s *loaders.Source, name, path string) (string, error) {
	f, err := s.OpenExported(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	staged, err := os.Create(path)
	if err != nil {
		return "", err
	}
	hash, err := hashOf(io.TeeReader(f, staged))
	return hash, cmp.Or(err, staged.Close())
}

// file returns the call that reads a file of the export.
func (m manifest) file(path string) string {
	if m.Format == Parquet {
		return "read_parquet(" + sqltext.Quote(path) + ", hive_partitioning = false)"
	}
	return "read_csv(" + sqltext.Quote(path) + `, header = true, delim = ',', quote = '"', escape = '"',
		all_varchar = true, allow_quoted_nulls = false, hive_partitioning = false, max_line_size = 16000000)`
}

// source returns a subquery with the table's columns, read from a file of the export.
func (m manifest) source(t *schema.Table, path string) string {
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
	}) + " FROM " + m.file(path) + ")"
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
		name := exportName(t, m.Format)
		hash, err := stageFile(s, name, filepath.Join(stage, name))
		if err != nil {
			return nil, err
		}
		sources[t] = m.source(t, filepath.Join(stage, name))
		n, err := db.count(ctx, sources[t])
		if want, known := m.Rows[t.Name]; err == nil && known && n != want {
			err = fmt.Errorf("it has %d rows, and %d were exported; is it cut short?", n, want)
		}
		if want, known := m.Hashes[name]; err == nil && known && hash != want {
			err = fmt.Errorf("it was changed, or is from another export; export again, or remove %s to load it as it is",
				manifestFile)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s", name, strings.ReplaceAll(err.Error(), stage+"/", ""))
		}
	}
	return sources, nil
}
