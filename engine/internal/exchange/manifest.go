package exchange

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/internal/atomicfile"
	"github.com/perfql/perfql/schema"
)

// manifestFile describes an export. Spark and Trino pass over names that start with _.
const manifestFile = "_perfql.json"

// manifest is the content of manifestFile.
type manifest struct {
	Version int           `json:"format_version"`
	Format  script.Format `json:"format"`
	Raw     bool          `json:"raw"`
	// Rows has the number of rows of each table, by which a file that was cut short is found.
	Rows map[string]int `json:"rows"`
	// Hashes has, by name, the content of each file that exports wrote to the folder.
	// The first release wrote none.
	Hashes map[string]string `json:"xxh3,omitempty"`
	// Replaced has the content that files had before an unfinished export, and may still have.
	Replaced map[string]string `json:"replaced_xxh3,omitempty"`
}

// unfinished is the manifest's format while files are being replaced. Every release refuses to load it.
const unfinished script.Format = "unfinished"

func exportName(t *schema.Table, format script.Format) string { return t.Name + "." + string(format) }

func decodeManifest(r io.Reader) (manifest, error) {
	var m manifest
	err := json.NewDecoder(io.LimitReader(r, 1<<20)).Decode(&m)
	switch {
	case err != nil:
		return m, fmt.Errorf("%s: %w", manifestFile, err)
	case m.Version > schema.Format:
		return m, fmt.Errorf("the export has format %d, and this perfql reads up to format %d; upgrade perfql",
			m.Version, schema.Format)
	case m.Format != script.Parquet && m.Format != script.CSV && m.Format != unfinished:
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
