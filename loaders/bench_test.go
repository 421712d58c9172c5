package loaders_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/loaders"
)

func benchmark(b *testing.B, paths ...string) {
	b.ReportAllocs()
	for b.Loop() {
		found := loaders.Find(b.Context(), loaders.Search{Args: paths})
		for _, s := range found.Sources {
			s.Stamp()
			_, err := s.Load(b.Context(), loaders.Options{})
			if _, aborted := errors.AsType[*loaders.AbortedError](err); err != nil && !aborted {
				b.Fatal(err)
			}
		}
		if err := found.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

// holding returns the real reports' folders that have something at a pattern.
func holding(b *testing.B, pattern string) (folders []string) {
	for _, depth := range []string{"*/*", "*/*/*", "*/*/*/*", "*/*/*/*/*"} {
		matches, _ := filepath.Glob(filepath.Join(fixture.Real(b, depth), pattern))
		for _, m := range matches {
			folders = append(folders, filepath.Dir(m))
		}
	}
	return folders
}

func BenchmarkTables(b *testing.B)      { benchmark(b, fixture.Tables()) }
func BenchmarkExperiments(b *testing.B) { benchmark(b, holding(b, "shared")...) }
func BenchmarkPages(b *testing.B)       { benchmark(b, holding(b, "fcts_and_loops.html")...) }
