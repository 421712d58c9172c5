package exchange

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/schema"
)

// exportedFiles returns, by name, the hashes of the files in dir that are as an export left them.
func exportedFiles(ctx context.Context, db *store.DB, dir string) (map[string]string, error) {
	exported := map[string]string{}
	f, err := os.Open(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return exported, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := decodeManifest(f)
	if err != nil {
		return nil, fmt.Errorf("cannot export to %s: %w", dir, err)
	}
	if m.Hashes == nil {
		return m.untouchedFiles(ctx, db, dir)
	}
	for _, t := range schema.Tables {
		for _, name := range []string{exportName(t, script.Parquet), exportName(t, script.CSV)} {
			if m.Hashes[name] == "" {
				continue
			}
			// A file that cannot be read is not known to be ours.
			hash, err := hashFile(filepath.Join(dir, name))
			if err == nil && (hash == m.Hashes[name] || hash == m.Replaced[name]) {
				exported[name] = hash
			}
		}
	}
	return exported, nil
}

// untouchedFiles is exportedFiles for a manifest without hashes. It takes
// the files that have the rows that were exported, and were not written later.
func (m manifest) untouchedFiles(ctx context.Context, db *store.DB, dir string) (map[string]string, error) {
	finished, err := m.finishTime(dir)
	if err != nil {
		return nil, err
	}
	// DuckDB takes * ? and [ in a path for patterns, so it reads through links.
	stage, err := os.MkdirTemp("", "perfql-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	untouched := map[string]string{}
	for _, t := range schema.Tables {
		name := exportName(t, m.Format)
		path := store.RealPath(filepath.Join(dir, name))
		info, err := os.Stat(path)
		if err != nil || info.ModTime().After(finished) {
			continue
		}
		link := filepath.Join(stage, name)
		if err := os.Symlink(path, link); err != nil {
			return nil, err
		}
		rows, err := db.Count(ctx, m.file(link))
		exported, isListed := m.Rows[t.Name]
		if err != nil || !isListed || rows != exported {
			continue
		}
		untouched[name], err = hashFile(path)
		if err != nil {
			return nil, err
		}
	}
	return untouched, nil
}

// finishTime returns when the export in dir was complete. An export writes its manifest
// last. If most tables are newer than that, the folder is a copy, made at about their time.
func (m manifest) finishTime(dir string) (time.Time, error) {
	info, err := os.Stat(filepath.Join(dir, manifestFile))
	if err != nil {
		return time.Time{}, err
	}
	times := []time.Time{info.ModTime()}
	for _, t := range schema.Tables {
		if table, err := os.Stat(filepath.Join(dir, exportName(t, m.Format))); err == nil {
			times = append(times, table.ModTime())
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	if median := times[len(times)/2]; median.After(info.ModTime()) {
		return median.Add(2 * time.Second), nil
	}
	return info.ModTime(), nil
}

func hashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return hashOf(f)
}
