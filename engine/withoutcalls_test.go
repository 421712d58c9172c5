package engine_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

func TestOnlyATemporaryLoadLeavesOutCalls(t *testing.T) {
	stacks := fixture.File(t, "a.folded", "main;solve;kernel 60\nmain;solve 10\nmain;kernel 30\n")
	for temporary, paths := range map[bool]string{true: "0", false: "3"} {
		db := open(t, engine.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: engine.Create})
		db.load(engine.LoadOptions{WithoutCalls: true, Temporary: temporary}, stacks)
		db.want("SELECT count(*) FROM call_paths", paths)
		db.want("SELECT function, coverage_pct FROM hotspots()", "kernel|90", "solve|10")
	}
}

func TestQueriesThatIgnoreCallsDoSo(t *testing.T) {
	t.Parallel()
	whole := loaded(t, fixture.Profile(t, ""))
	flat := open(t, engine.Options{})
	flat.load(engine.LoadOptions{WithoutCalls: true, Temporary: true}, fixture.Profile(t, ""))
	const tools = "SELECT count(*) FROM call_paths JOIN reports USING (report) WHERE tool IN ('perf', 'pprof', 'folded')"
	flat.want(tools, "0")
	flat.want("SELECT count(*) FROM call_edges JOIN reports USING (report) WHERE tool = 'callgrind'", "0")
	compared := 0
	for _, name := range queries.CannedNames() {
		if !queries.Canned(name).IgnoresCalls {
			continue
		}
		// Sums in another order differ in their last digits.
		query := "SELECT * REPLACE (coverage_pct::FLOAT AS coverage_pct) FROM " + queries.MacroName(name) + "() ORDER BY ALL"
		want := whole.rows(query)
		compared += len(want)
		if diff := cmp.Diff(want, flat.rows(query)); diff != "" {
			t.Errorf("%s:\n%.2000s", name, diff)
		}
	}
	if compared == 0 {
		t.Error("no rows were compared")
	}
}
