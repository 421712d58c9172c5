package engine_test

import (
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
	"github.com/perfql/perfql/schema"
)

// Each released format has a database and its exports in testdata/formats, which are never made
// again. Those of format 1 hold madeup.Solver and two sample tables; the database also has a user's table and view.

// format1 returns a new copy of the database of format 1, after statements that another client has run on it.
func format1(t *testing.T, statements ...string) string {
	t.Helper()
	packed, err := gzip.NewReader(strings.NewReader(fixture.Read(t, fixture.Root("testdata", "formats", "1.duckdb.gz"))))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	file := fixture.File(t, "db", string(content))
	for _, statement := range statements {
		plainDuckDB(t, file, statement)
	}
	return file
}

// wantFormat1 checks the rows that the first release stored, and what is worked out from them.
func (db database) wantFormat1() {
	db.t.Helper()
	db.want("SELECT report, tags, tool, family, version FROM reports ORDER BY 1",
		"gromacs|{site=lab}|maqao|gromacs|1", "md-scaling|{site=lab}|maqao|md-scaling|1", "solver|{site=lab}|maqao|solver|1")
	db.want("SELECT count(*), max(workers) FROM runs", "10|96")
	db.want("SELECT count(*), sum(thread_sum_s), sum(cost) FROM functions", "7|236.000|236.000")
	db.want("SELECT count(*), count(parent_loop_id) FILTER (report = 'solver') FROM loops", "130|2")
	db.want("SELECT count(*), sum(time_s) FROM regions", "46|48.9729")
	db.want("SELECT count(*), sum(time_s), sum(cost) FROM thread_functions", "15|236|236")
	db.want("SELECT count(*), sum(time_s) FROM thread_loops", "10|156")
	db.want("SELECT count(*), sum(time_s), sum(time_s) FILTER (role = 'sync') FROM thread_categories", "13|236.000|16.000")
	db.want("SELECT sum(coverage_pct), count(role) FROM categories", "200.000|8")
	db.want("SELECT value FROM run_metrics WHERE metric = 'application_time' ORDER BY 1", "50", "100")
	db.want("SELECT DISTINCT report FROM notices WHERE message LIKE '%shift%'", "md-scaling")
	db.want("SELECT DISTINCT report, unit, sample_period_s FROM runs ORDER BY 1", "gromacs|s|NULL", "md-scaling|s|0.005", "solver|s|0.005")

	fresh := loaded(db.t, "solver="+fixture.Write(db.t, madeup.Solver().Directory()))
	for _, query := range []string{
		"SELECT run, function, role, code_key FROM functions WHERE report = 'solver' ORDER BY ALL",
		"SELECT run, setup_key, cost FROM runs WHERE report = 'solver' ORDER BY ALL",
		"SELECT kind, target, gain_s FROM opportunities() WHERE report = 'solver'",
	} {
		db.want(query, fresh.rows(query)...)
	}
	for _, name := range queries.CannedNames() {
		db.rows("FROM " + queries.MacroName(name) + "()")
	}
	for _, table := range schema.Tables {
		var want []string
		for _, c := range table.Columns() {
			want = append(want, c.Name+"|"+string(c.Type))
		}
		db.want("SELECT column_name, column_type FROM (DESCRIBE "+table.Name+")", want...)
	}
}

// storedValues returns the columns that format 1 has, of every row.
func (db database) storedValues() (rows []string) {
	db.t.Helper()
	for _, table := range schema.Tables {
		var columns []string
		for _, c := range table.Columns() {
			if table.Has(c, 1) {
				columns = append(columns, sqltext.QuoteName(c.Name))
			}
		}
		if len(columns) > 0 {
			rows = append(rows, db.rows("SELECT "+strings.Join(columns, ", ")+" FROM "+table.Name+" ORDER BY ALL")...)
		}
	}
	return rows
}

func TestFormat1(t *testing.T) {
	t.Parallel()
	file := format1(t)
	before := fixture.Read(t, file)
	reader := open(t, engine.Options{Path: file})
	reader.wantFormat1()
	reader.want("SELECT note, (SELECT max(clock_s) FROM my_view) FROM my_table", "keep me|70")
	values, all := reader.storedValues(), reader.everything()
	if err := reader.Release(); err != nil || fixture.Read(t, file) != before {
		t.Fatalf("a reader has changed the file, or cannot let go of it: %v", err)
	}

	writer := open(t, engine.Options{Path: file, Mode: engine.ReadWrite})
	writer.wantFormat1()
	writer.want("SELECT note, (SELECT max(clock_s) FROM my_view), version FROM my_table, perfql_format", "keep me|70|2")
	if diff := cmp.Diff(values, writer.storedValues()) + cmp.Diff(all, writer.everything()); diff != "" {
		t.Errorf("the migration differs from what a reader saw: %s", diff)
	}
	writer.load(engine.LoadOptions{}, fixture.Tables("comd"))
	writer.close()

	// The reader was open all along.
	reader.want("SELECT count(DISTINCT report) FROM overview()", "4")
	reader.want("SELECT count(*) FROM functions WHERE role IS NULL", "0")
}

func TestFormat1BesidePaths(t *testing.T) {
	t.Parallel()
	db := open(t, engine.Options{Path: format1(t)})
	db.load(engine.LoadOptions{}, fixture.Tables("comd"))
	db.want("SELECT report, count(role) FROM functions GROUP BY 1 ORDER BY 1", "comd|31", "solver|7")
}

func TestExportsOfFormat1(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	untar := exec.CommandContext(t.Context(), "tar", "-C", dir, "-xf", fixture.Root("testdata", "formats", "1.export.tar.gz"))
	if out, err := untar.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	all := open(t, engine.Options{Path: format1(t)}).everything()
	for _, format := range []string{"parquet", "csv"} {
		db := loaded(t, dir+"/"+format)
		db.wantFormat1()
		if err := os.Remove(dir + "/" + format + "/_perfql.json"); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(all, db.everything()) + cmp.Diff(all, loaded(t, dir+"/"+format).everything()); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}

func TestMigrationKeepsWhatTheUserAdded(t *testing.T) {
	t.Parallel()
	file := format1(t, `ALTER TABLE reports ADD COLUMN Version VARCHAR DEFAULT 'v7'; ALTER TABLE runs ADD COLUMN owner VARCHAR DEFAULT 'ann';
		CREATE VIEW all_runs AS FROM runs; CREATE INDEX by_name ON functions (function);
		CREATE VIEW wide AS SELECT * FROM functions JOIN runs USING (app, report, run)`)
	for _, mode := range []engine.Mode{engine.ReadOnly, engine.ReadWrite} {
		db := open(t, engine.Options{Path: file, Mode: mode})
		db.want("SELECT DISTINCT version_own, version FROM reports", "v7|1")
		db.want("SELECT count(*), any_value(owner) FROM all_runs", "10|ann")
		db.want("SELECT count(*), max(wall_s) FROM wide", "7|100")
		db.close()
	}
}

func TestFailedMigrationChangesNothing(t *testing.T) {
	t.Parallel()
	file := format1(t, "ALTER TABLE notices ADD COLUMN warning INT; ALTER TABLE notices ADD COLUMN warning_own INT")
	_, err := engine.Open(t.Context(), engine.Options{Path: file, Mode: engine.ReadWrite})
	wantError(t, err, "left as it is", "warning_own")
	plainDuckDB(t, file, `SELECT CASE WHEN version <> 1 OR EXISTS (FROM (DESCRIBE reports) WHERE column_name = 'family')
		THEN error('half migrated') END FROM perfql_format`)
}

func TestVersionsInFormat1(t *testing.T) {
	t.Parallel()
	var statements string
	for _, table := range schema.Tables {
		if table.Since == 1 {
			statements += "UPDATE " + table.Name + " SET report = CASE report WHEN 'gromacs' THEN 'solver@2' WHEN 'md-scaling' THEN 'gcc@12' ELSE report END;"
		}
	}
	db := open(t, engine.Options{Path: format1(t, statements+"UPDATE reports SET path = '/runs/gcc@12' WHERE report = 'gcc@12'")})
	db.want("SELECT report, family, version FROM reports ORDER BY 1", "gcc@12|gcc@12|1", "solver|solver|1", "solver@2|solver|2")
}

// solverAsFirstReleased gives the stored solver the hash that the first release works out for the files of madeup.Solver.
const solverAsFirstReleased = "UPDATE reports SET content_hash = '86915c3fd161736143e919eb01368862' WHERE report = 'solver'"

// The stored solver's path is gone, so it has also moved.
func TestOldReportIsRefreshedInPlace(t *testing.T) {
	t.Parallel()
	const facts = "SELECT DISTINCT report, app, tags, loaded_at, family_id FROM reports JOIN runs USING (report) ORDER BY 1"
	var chooseApp string
	for _, table := range schema.Tables[1:] {
		if table.Since == 1 {
			chooseApp += "UPDATE " + table.Name + " SET app = 'mine' WHERE report = 'solver';"
		}
	}
	db := open(t, engine.Options{Path: format1(t, solverAsFirstReleased, chooseApp), Mode: engine.ReadWrite})
	before, oldExport := db.rows(facts), db.export(t.TempDir())
	dir := fixture.Write(t, madeup.Solver().Directory())
	for _, want := range []engine.Outcome{engine.Refreshed, engine.Unchanged} {
		got := db.load(engine.LoadOptions{App: "tonight", Tags: tags("commit", "1", "processes", "9")}, dir).Reports
		if len(got) != 1 || got[0].Outcome != want {
			t.Errorf("got %+v, want the outcome %d", got, want)
		}
		db.want(facts, before...)
		db.want("SELECT workers, loader_version > 1 FROM runs JOIN reports USING (report) WHERE report = 'solver' ORDER BY 1", "1|true", "4|true")
	}

	// Exports from before and after the refresh hold one measurement.
	db.load(engine.LoadOptions{}, oldExport)
	central := loaded(t, oldExport)
	central.load(engine.LoadOptions{}, db.export(t.TempDir()))
	for _, each := range []database{db, central} {
		each.want(facts, before...)
		each.want("SELECT report FROM reports WHERE loader_version > 1", "solver")
	}
}

func TestChangedFilesNeverRefresh(t *testing.T) {
	t.Parallel()
	db := open(t, engine.Options{Path: format1(t, solverAsFirstReleased), Mode: engine.ReadWrite})
	tonight := madeup.Solver()
	tonight.Runs[1].Wall++
	db.load(engine.LoadOptions{}, "solver="+fixture.Write(t, tonight.Directory()))
	db.want("SELECT report, wall_s FROM runs WHERE run = 't4' ORDER BY 1", "solver|50", "solver@2|51")
}
