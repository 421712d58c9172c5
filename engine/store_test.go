package engine_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/schema"
)

// stored returns the name of a new database file with the reports at paths.
func stored(t *testing.T, paths ...string) string {
	t.Helper()
	db := open(t, engine.Options{Path: filepath.Join(t.TempDir(), "db"), Mode: engine.Create})
	db.load(engine.LoadOptions{}, paths...)
	db.close()
	return db.Path()
}

func (db database) everything() (rows []string) {
	db.t.Helper()
	for _, table := range schema.Tables {
		rows = append(rows, db.rows("FROM "+table.Name+" ORDER BY ALL")...)
	}
	return rows
}

// plainDuckDB runs SQL on a file as any other client would.
func plainDuckDB(t *testing.T, file, statements string) {
	t.Helper()
	db, err := sql.Open("duckdb", "")
	if err == nil {
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "ATTACH "+sqltext.Quote(file)+" AS f; USE f; "+statements)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersionsOfAReport(t *testing.T) {
	dir := fixture.Write(t, repeats(10).Directory().Under("nightly"))
	path, db := dir+"/nightly", open(t, engine.Options{Path: dir + "/db", Mode: engine.Create})
	night := func(wall float64, options engine.LoadOptions, path string, want engine.Outcome) {
		t.Helper()
		if err := repeats(wall).Directory().Save(dir + "/nightly"); err != nil {
			t.Fatal(err)
		}
		if got := db.load(options, path).Reports; len(got) != 1 || got[0].Outcome != want {
			t.Errorf("got %+v, want the outcome %d", got, want)
		}
	}
	const walls = "SELECT report, wall_s, time_s FROM runs JOIN thread_functions USING (app, report, run) ORDER BY 1"
	night(10, engine.LoadOptions{}, path, engine.Added)
	db.rows("CREATE TABLE mine AS SELECT 42 AS n; CREATE VIEW slow AS FROM hotspots()")
	const firstLoad = "SELECT * EXCLUDE (file_stamp) FROM reports"
	before := db.rows(firstLoad)
	night(10, engine.LoadOptions{}, path+"/../nightly/", engine.Unchanged)
	night(10, engine.LoadOptions{}, dir, engine.Unchanged)
	if diff := cmp.Diff(before, db.rows(firstLoad)); diff != "" {
		t.Error(diff)
	}
	night(11, engine.LoadOptions{}, path, engine.Versioned)
	night(12, engine.LoadOptions{}, path, engine.Versioned)
	night(13, engine.LoadOptions{Replace: true}, path, engine.Replaced)
	db.want(walls, "nightly|10|10", "nightly@2|11|11", "nightly@3|13|13")

	// A replacement that fails leaves the old one.
	if err := os.WriteFile(path+"/shared/lprof_run_0/lprof_loops.csv", []byte("loop_"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := db.Load(t.Context(), engine.LoadOptions{Replace: true}, path)
	wantError(t, err, "cut short")
	_, err = db.Remove(t.Context(), "nightly@prev", "nighty")
	wantError(t, err, `did you mean "nightly"`)
	if _, err := db.Remove(t.Context(), "nightly@prev"); err != nil {
		t.Fatal(err)
	}
	for _, table := range schema.Tables {
		db.want("FROM " + table.Name + " WHERE report = 'nightly@2'")
	}
	db.close()
	db = open(t, engine.Options{Path: dir + "/db"})
	db.want(walls, "nightly|10|10", "nightly@3|13|13")
	db.want("SELECT n, (SELECT max(clock_s) FROM slow) FROM mine", "42|13")
}

func TestReadOnly(t *testing.T) {
	file := stored(t, fixture.Tables("comd"))
	before := fixture.Read(t, file)
	db, other := open(t, engine.Options{Path: file}), open(t, engine.Options{Path: file})
	db.load(engine.LoadOptions{}, fixture.Tables("gromacs"))
	db.want("SELECT report FROM overview()", "comd", "gromacs")
	other.want("SELECT report FROM overview()", "comd")
	_, err := other.Strings(t.Context(), "DELETE FROM runs")
	wantError(t, err, "read-only")
	_, err = db.Remove(t.Context(), "comd")
	wantError(t, err, "read-only")
	wantError(t, db.CheckOutput(file), "is the database")
	wantError(t, db.CheckOutput(fixture.Tables("gromacs")), "is an input")

	_, err = engine.Open(t.Context(), engine.Options{Path: file, Mode: engine.ReadWrite, Wait: time.Millisecond})
	wantError(t, err, "locked by this program")
	db.close()
	other.close()
	if fixture.Read(t, file) != before {
		t.Error("the file has changed")
	}
	_, err = engine.Open(t.Context(), engine.Options{Path: file + "x"})
	wantError(t, err, "no such database")
	if _, err := os.Stat(file + "x"); err == nil {
		t.Error("a reader made a database")
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	newer, foreign := stored(t, fixture.Tables("comd")), filepath.Join(t.TempDir(), "foreign")
	plainDuckDB(t, newer, "SELECT sum(coverage_pct) FROM functions; UPDATE perfql_format SET version = 99")
	plainDuckDB(t, foreign, "CREATE TABLE runs (miles INT)")
	for file, why := range map[string]string{
		newer: "has format 99", foreign: "not a perfql database", fixture.File(t, "a.csv", "a,b\n1,2\n"): "not a perfql database",
		fixture.File(t, "a.sqlite", "SQLite format 3\x00"+strings.Repeat("\x00", 8192)): "not a perfql database", fixture.File(t, "empty", ""): "not a perfql database",
	} {
		before := fixture.Read(t, file)
		for _, mode := range []engine.Mode{engine.ReadOnly, engine.Create} {
			_, err := engine.Open(t.Context(), engine.Options{Path: file, Mode: mode})
			if wantError(t, err, why); fixture.Read(t, file) != before {
				t.Errorf("%s has changed", file)
			}
		}
	}
}

func TestEverythingHasAComment(t *testing.T) {
	for _, db := range []database{open(t, engine.Options{}), open(t, engine.Options{Path: stored(t, fixture.Tables("comd"))})} {
		db.want("SELECT count(*) > 150, count(*) FILTER (coalesce(comment, '') = '') FROM duckdb_columns() WHERE NOT internal AND NOT starts_with(table_name, '_')", "true|0")
		db.want("SELECT table_name FROM duckdb_tables() WHERE comment IS NULL AND NOT temporary")
	}
}

func TestExportLoadsBack(t *testing.T) {
	odd := madeup.Table{{"Name", "Module", "Coverage (%)", "a=b, {c}"}, {"@plt", "'=x", "50", `"q", 'r'`}, {`f<a, "b">`, "NULL", "50", ""}}
	db := loaded(t, fixture.Tables(), "solver="+fixture.Write(t, madeup.Solver().Directory()), fixture.File(t, "odd", odd.CSV(',')))
	for _, format := range []engine.Format{engine.Parquet, engine.CSV} {
		dir := t.TempDir()
		if err := db.Export(t.Context(), dir+"/here", format, false); err != nil {
			t.Fatal(err)
		}
		back := loaded(t, dir+"/here", dir+"/here")
		if diff := cmp.Diff(db.everything(), back.everything()); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
		// Another machine has another report of the same name.
		if err := loaded(t, "solver="+fixture.Write(t, repeats(7).Directory())).Export(t.Context(), dir+"/there", format, false); err != nil {
			t.Fatal(err)
		}
		loaded(t, dir).want("SELECT count(DISTINCT report), sum(wall_s) FROM runs WHERE report LIKE '%solver%'", "2|157")

		loops := dir + "/here/loops." + string(format)
		whole := fixture.Read(t, loops)
		if err := os.WriteFile(loops, []byte(whole[:strings.LastIndexByte(whole[:len(whole)/2], '\n')+1]), 0o600); err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, dir+"/here", "loops")
	}
}
