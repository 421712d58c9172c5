package assemble_test

import (
	"testing"

	"github.com/perfql/perfql/loaders/internal/maqao/assemble"
	"github.com/perfql/perfql/schema"
)

func TestLocateFunctions(t *testing.T) {
	names := schema.Names{Module: "app", Function: "f"}
	lines := func(file string, first, last int64) schema.Source {
		return schema.Source{File: file, LineFirst: schema.Of(first), LineLast: schema.Of(last)}
	}
	own := lines("f.c", 1, 2)
	neighbour := schema.Function{Names: schema.Names{Module: "app", Function: "g"}, CompilerOptions: "gcc -O2 -flto"}
	for name, c := range map[string]struct {
		functions []schema.Function
		want      schema.Source
	}{
		"a source file before a header": {[]schema.Function{{Names: names}}, lines("f.c", 10, 30)},
		"its own lines":                 {[]schema.Function{{Names: names, Source: own}}, own},
		"a namesake":                    {[]schema.Function{{Names: names}, {Names: names}}, schema.Source{}},
		"a link-time build":             {[]schema.Function{{Names: names}, neighbour}, schema.Source{}},
	} {
		run := &schema.Run{
			Functions: c.functions,
			Loops: []schema.Loop{
				{Names: names, Source: lines("vector.h", 100, 900)}, {Names: names, Source: lines("f.c", 10, 12)},
			},
			CallFrames: []schema.CallFrame{{Names: names, File: "f.c", Line: schema.Of[int64](30)}},
		}
		assemble.LocateFunctions(run)
		if got := run.Functions[0].Source; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
