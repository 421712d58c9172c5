package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func wantRefusal(t *testing.T, path string, parts ...string) {
	t.Helper()
	db := open(t, engine.Options{})
	_, err := db.Load(t.Context(), engine.LoadOptions{}, path)
	wantError(t, err, parts...)
	db.want("SELECT report FROM reports UNION ALL SELECT report FROM functions")
}

func TestRefusedInputStoresNothing(t *testing.T) {
	files := madeup.Solver().Directory()
	files["shared/lprof_run_1/lprof_loops.csv"] = ""
	wantRefusal(t, fixture.Write(t, files), "lprof_loops.csv", "the file is empty")
	wantRefusal(t, fixture.File(t, "input", "just words\n"), "no report")
	wantRefusal(t, filepath.Join(t.TempDir(), "missing"), "no such file")
	wantRefusal(t, t.TempDir(), "no report")
}

func TestBadReportLeavesTheOthersStored(t *testing.T) {
	dir := fixture.Write(t, madeup.Files{
		"bad.md":  strings.Replace(fixture.Read(t, fixture.Tables("comd")), "| 17.15 |", "| 3x.2 |", 1),
		"good.md": fixture.Read(t, fixture.Tables("gromacs")),
	})
	db := open(t, engine.Options{})
	_, err := db.Load(t.Context(), engine.LoadOptions{}, dir)
	wantError(t, err, "bad.md:9:", "3x.2")
	db.want("SELECT report FROM reports UNION SELECT report FROM functions", "good")
}

func TestOddCellsAreStored(t *testing.T) {
	const table = "Name|Module|Coverage (%)|GFLOPS|Joules\ncaf\xe9|a|60|nan|7.5\n"
	db := loaded(t, fixture.File(t, "input", table))
	db.want("SELECT function, coverage_pct, gflops, extra['Joules'] FROM functions", "café|60|NULL|7.5")
}
