package engine_test

import (
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func TestRefreshLosesNoValueOfTheUsers(t *testing.T) {
	t.Parallel()
	const (
		addColumn = "ALTER TABLE functions ADD COLUMN owner VARCHAR DEFAULT 'nobody'"
		state     = `SELECT DISTINCT loader_version > 1, owner FROM reports JOIN functions USING (report)
			WHERE report = 'solver'`
	)
	dir := fixture.Write(t, madeup.Solver().Directory())
	unfilled := open(t, engine.Options{Path: format1(t, solverAsFirstReleased, addColumn), Mode: engine.ReadWrite})
	unfilled.load(engine.LoadOptions{}, dir)
	unfilled.want(state, "true|nobody")

	file := format1(t, solverAsFirstReleased, addColumn, "UPDATE functions SET owner = 'ann'")
	filled := open(t, engine.Options{Path: file, Mode: engine.ReadWrite})
	for _, path := range []string{dir, unfilled.export(t.TempDir())} {
		filled.load(engine.LoadOptions{}, path)
		filled.want(state, "false|ann")
	}
	filled.load(engine.LoadOptions{Replace: true}, dir)
	filled.want(state, "true|nobody")
}

func TestMigrationRenamesAColumnOfAnIndexedTable(t *testing.T) {
	t.Parallel()
	file := format1(t, "ALTER TABLE functions ADD COLUMN Role VARCHAR DEFAULT 'mine'",
		"CREATE INDEX by_name ON functions (function); CREATE INDEX role ON functions (role, module)")
	db := open(t, engine.Options{Path: file, Mode: engine.ReadWrite})
	db.want("SELECT DISTINCT role_own, role IS NULL FROM functions", "mine|false")
	db.want("SELECT index_name, contains(sql, 'role_own') FROM duckdb_indexes() ORDER BY 1",
		"by_name|false", "role|true")
}
