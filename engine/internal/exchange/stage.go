package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

func readManifest(ctx context.Context, s *loaders.Source) (manifest, error) {
	m := manifest{Format: script.Parquet}
	f, err := s.OpenExported(ctx, manifestFile)
	if errors.Is(err, fs.ErrNotExist) { // only the tables were copied
		f, err = s.OpenExported(ctx, "reports.parquet")
		if errors.Is(err, fs.ErrNotExist) {
			m.Format = script.CSV
			return m, nil
		}
		if err != nil {
			return m, err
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
func stageFile(ctx context.Context, s *loaders.Source, name, path string) (string, error) {
	f, err := s.OpenExported(ctx, name)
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
	if m.Format == script.Parquet {
		return "read_parquet(" + sqltext.Quote(path) + ", hive_partitioning = false)"
	}
	return "read_csv(" + sqltext.Quote(path) + `, header = true, delim = ',', quote = '"', escape = '"',
		all_varchar = true, allow_quoted_nulls = false, hive_partitioning = false, max_line_size = 16000000)`
}

// source returns a subquery with the table's columns, read from a file of the export.
func (m manifest) source(t *schema.Table, path string) string {
	var columns []string
	for _, c := range t.Columns() {
		if !t.Has(c, m.Version) {
			continue
		}
		value := store.ColumnName(c)
		switch {
		case m.Format != script.CSV:
		case c.Type.IsNested():
			value += "::JSON"
		case c.Type == schema.Text && !m.Raw:
			value = fmt.Sprintf(`regexp_replace(%s, '^''(''*%s)', '\1')`, value, script.FormulaStart)
		}
		columns = append(columns, value+"::"+string(c.Type)+" AS "+store.ColumnName(c))
	}
	return store.Project(t, m.Version, "(SELECT "+strings.Join(columns, ", ")+" FROM "+m.file(path)+")")
}

// formatOf tells the format of an export that has no manifest by the columns of its table of reports.
func (m manifest) formatOf(ctx context.Context, db *store.DB, path string) (int, error) {
	present, err := db.Strings(ctx, "SELECT column_name FROM (DESCRIBE FROM "+m.file(path)+")")
	format := 1
	for _, c := range schema.Lookup("reports").Columns() {
		if slices.Contains(present, c.Name) {
			format = max(format, c.Since)
		}
	}
	return format, err
}

// Stage makes the files of an export readable in the folder stage, checks that they
// are whole, and returns a subquery for each table.
func Stage(ctx context.Context, db *store.DB, s *loaders.Source, stage string) (map[*schema.Table]string, error) {
	m, err := readManifest(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := db.DefineRules(); err != nil {
		return nil, err
	}
	sources := map[*schema.Table]string{}
	for _, t := range schema.Tables {
		source, err := m.stageTable(ctx, db, s, t, stage)
		if err != nil {
			return nil, err
		}
		masked, err := maskedSource(ctx, db, t, source)
		if err != nil {
			return nil, err
		}
		sources[t] = "(" + masked + ")"
	}
	return sources, nil
}

// stageTable stages and checks one file. The first, that of the reports, tells the format if the manifest does not.
func (m *manifest) stageTable(ctx context.Context, db *store.DB, s *loaders.Source, t *schema.Table, stage string) (string, error) {
	if m.Version > 0 && t.Since > m.Version {
		return store.Project(t, m.Version, ""), nil
	}
	name := exportName(t, m.Format)
	path := filepath.Join(stage, name)
	hash, err := stageFile(ctx, s, name, path)
	if err != nil {
		return "", err
	}
	if m.Format == script.CSV {
		resaved, err := hasSpreadsheetHeader(path)
		if err != nil {
			return "", err
		}
		if resaved {
			return "", s.UnreadExport(name, "this table of an export was saved again by a spreadsheet; "+resavedAdvice)
		}
	}
	if m.Version == 0 {
		m.Version, err = m.formatOf(ctx, db, path)
	}
	if err == nil {
		err = m.checkWhole(ctx, db, t, path, hash)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %s", name, strings.ReplaceAll(err.Error(), stage+"/", ""))
	}
	return m.source(t, path), nil
}

func (m manifest) checkWhole(ctx context.Context, db *store.DB, t *schema.Table, path, hash string) error {
	wantHash, hasHash := m.Hashes[filepath.Base(path)]
	rows, err := db.Count(ctx, m.source(t, path))
	if err != nil {
		return err
	}
	if want, known := m.Rows[t.Name]; known && rows != want {
		return fmt.Errorf("it has %d rows, and %d were exported; is it cut short?", rows, want)
	}
	switch {
	case hash == wantHash:
		return nil
	case hasHash && m.Format == script.CSV:
		return fmt.Errorf("it was changed, or is from another export. Was it saved again? Then %s. "+
			"After a change of your own, remove %s to load it as it is", resavedAdvice, manifestFile)
	case hasHash:
		return fmt.Errorf("it was changed, or is from another export; export again, or remove %s to load it as it is",
			manifestFile)
	case m.Format == script.CSV:
		err = checkValues(ctx, db, m.source(t, path))
	}
	if err != nil && ctx.Err() == nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("%s. Was it saved again? Then %s", firstLine, resavedAdvice)
	}
	return err
}
