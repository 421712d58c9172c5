package ingest

import (
	"testing"

	"github.com/perfql/perfql/engine/internal/catalog"
)

func TestExportRefreshesOnlyWhatItKnowsBetter(t *testing.T) {
	t.Parallel()
	stored := &catalog.Entry{Name: "n", Family: "n", Version: 1, LoaderVersion: 2, FilesRead: 5}
	for _, c := range []struct {
		exported catalog.Entry
		want     Outcome
	}{
		{catalog.Entry{LoaderVersion: 2, FilesRead: 6}, Refreshed},
		{catalog.Entry{LoaderVersion: 2, FilesRead: 5}, Unchanged},
		{catalog.Entry{LoaderVersion: 2, FilesRead: 4}, Unchanged},
		{catalog.Entry{LoaderVersion: 1, FilesRead: 6}, Unchanged},
		{catalog.Entry{LoaderVersion: 3, FilesRead: 5}, Refreshed},
	} {
		if got := new(load).decideImport(&c.exported, stored).outcome; got != c.want {
			t.Errorf("loader %d, %d files: outcome %d, want %d",
				c.exported.LoaderVersion, c.exported.FilesRead, got, c.want)
		}
	}
}
