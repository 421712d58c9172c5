package engine_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
)

// BenchmarkAPI times each call on a small and a large experiment.
func BenchmarkAPI(b *testing.B) {
	for _, functions := range []int{30, 20_000} {
		old := fixture.Write(b, madeup.Random(1, 1, functions, 2).Directory())
		next := fixture.Write(b, madeup.Random(4, 1, functions, 2).Directory())
		db := loaded(b, "old="+old, "new="+next)
		for _, call := range []struct {
			name string
			run  func() error
		}{
			{"Load", func() error {
				_, err := db.Load(b.Context(), engine.LoadOptions{Replace: true}, "old="+old)
				return err
			}},
			{"Execute", func() error {
				script := engine.Script{Query: queries.Canned("opportunities")}
				return db.Execute(b.Context(), script, func(r *engine.Result) error {
					return r.Write(b.Context(), io.Discard, engine.WriteOptions{Format: engine.CSV})
				})
			}},
			{"Diff", func() error {
				_, err := db.Diff(b.Context(), engine.LoadOptions{}, "old", "new")
				return err
			}},
			{"Why", func() error {
				_, err := db.Why(b.Context(), nil)
				return err
			}},
			{"Compare", func() error {
				_, err := db.Compare(b.Context(), engine.LoadOptions{}, "old", "new", "old")
				return err
			}},
			{"Export", func() error { return db.Export(b.Context(), b.TempDir(), engine.Parquet, false) }},
		} {
			b.Run(fmt.Sprint(call.name, "/", functions), func(b *testing.B) {
				for b.Loop() {
					if err := call.run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
