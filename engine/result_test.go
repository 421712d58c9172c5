package engine_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

// kept runs SQL with parameters, and returns its results, each kept.
func (db database) kept(query string, params engine.Params) (results []*engine.Result) {
	db.t.Helper()
	ctx := db.t.Context()
	err := db.Execute(ctx, engine.Script{Query: queries.Plain("", query), Params: params}, func(r *engine.Result) error {
		results = append(results, r)
		return r.Keep(ctx)
	})
	if err != nil {
		db.t.Fatalf("%s: %v", query, err)
	}
	return results
}

func TestLaterResultsLeaveEarlierOnesAlone(t *testing.T) {
	db := open(t, engine.Options{})
	results := db.kept(`CREATE TABLE t (a INT); INSERT INTO t VALUES (1) RETURNING a; SELECT a + 1 FROM _;
		UPDATE t SET a = 3 RETURNING a; SELECT 4`, nil)
	var got []string
	for _, r := range results {
		err := r.Text(t.Context(), 0, 9, func(row []sql.NullString) error {
			got = append(got, row[0].String)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		r.Discard()
	}
	if !slices.Equal(got, []string{"1", "2", "3", "4"}) {
		t.Errorf("got %q", got)
	}
	db.want("FROM _", "4")
	db.want("SELECT count(*) FROM duckdb_tables() WHERE table_name SIMILAR TO '_perfql_result_[1-5]'", "0")
}

func TestPivotWithParametersAndFilters(t *testing.T) {
	db := loaded(t, fixture.Tables("comd"), fixture.Tables("gromacs"))
	db.kept(`PIVOT (SELECT report, $kind AS kind, $n AS n FROM reports WHERE report <> $not) ON kind USING sum(n)`,
		engine.Params{"kind": "it's); --", "n": "7", "not": "2024", "report": "gromacs", "top": "5"})
	db.want(`SELECT report, "it's); --" FROM _`, "gromacs|7")
	db.want(`CREATE TABLE t (a INT, x INT); INSERT INTO t PIVOT (SELECT 1 a, 'x' b, 2 c) ON b USING sum(c) RETURNING *`, "1|2")

	// One that fails half way leaves no transaction behind.
	failing := queries.Plain("", "PIVOT (SELECT 1 a, 'x' b, 'z' c) ON b USING sum(c::INT)")
	err := db.Execute(t.Context(), engine.Script{Query: failing}, func(r *engine.Result) error { return r.Keep(t.Context()) })
	wantError(t, err, "Could not convert")
	db.want("BEGIN; COMMIT; SELECT 1", "1")
}

func TestEveryTypeThroughReturning(t *testing.T) {
	db := open(t, engine.Options{})
	want := db.rows("CREATE TABLE t AS SELECT *, '{\"a\": 1.0}'::JSON j, [j] js, 1::VARIANT v FROM test_all_types(); FROM t")
	types := db.rows("SELECT column_type FROM (DESCRIBE t)")
	if got := db.rows("DELETE FROM t RETURNING *"); len(want) != 3 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	db.want("SELECT column_type FROM (DESCRIBE _)", types...)
}

func TestNumbersAndCodesAsParameters(t *testing.T) {
	db := open(t, engine.Options{})
	for _, c := range [][3]string{
		{"'00123x' LIKE $c || '%'", "00123", "true"},
		{"length(concat($c, ''))", "1.50", "4"},
		{"length($c::VARCHAR)", "1e3", "3"},
		{"length(coalesce($c, 'x'))", "007", "3"},
		{"$c + 1", "007", "8"},
		{"2 > $c", "1.5", "true"},
		{"typeof($c)", "12", "BIGINT"},
	} {
		db.kept("SELECT "+c[0], engine.Params{"c": c[1]})
		db.want("FROM _", c[2])
	}
}

func TestMacrosOutliveRollbacksAndReachViews(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	db := open(t, engine.Options{Path: path, Mode: engine.Create})
	db.want("BEGIN; FROM hotspots(); ROLLBACK; BEGIN; FROM hotspots(); ROLLBACK; SELECT count(*) FROM hotspots()", "0")
	db.rows("CREATE VIEW v AS FROM hot_loops(); CREATE MACRO m() AS (SELECT count(*) FROM hotspots())")
	db.close()
	for _, query := range []string{
		"SELECT count(*) FROM v",
		"SELECT m()",
		"BEGIN; FROM v; ROLLBACK; SELECT count(*) FROM v",
		"SELECT x::INT FROM (PIVOT (SELECT 'x' b, m() c) ON b USING sum(c))",
	} {
		db = open(t, engine.Options{Path: path})
		db.want(query, "0")
		db.close()
		db = open(t, engine.Options{Path: path})
		if got, err := db.Strings(t.Context(), query); err != nil || !slices.Equal(got, []string{"0"}) {
			t.Errorf("%s: got %q, %v", query, got, err)
		}
		db.close()
	}
}

func TestSequenceAdvancesOnce(t *testing.T) {
	db := open(t, engine.Options{})
	script := queries.Plain("", "CREATE SEQUENCE s; CREATE MACRO m() AS nextval('s'); SELECT nextval('s'); SELECT m()")
	err := db.Execute(t.Context(), engine.Script{Query: script}, func(r *engine.Result) error {
		return errors.Join(r.Write(t.Context(), io.Discard, engine.WriteOptions{Format: engine.CSV}), r.Keep(t.Context()))
	})
	if err != nil {
		t.Fatal(err)
	}
	db.want("SELECT currval('s')", "2")
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

// writeMany writes more rows than a pipe holds, and fails the test if that never ends.
func writeMany(ctx context.Context, db database, w io.Writer) error {
	done := make(chan error, 1)
	go func() {
		done <- db.Execute(ctx, engine.Script{Query: queries.Plain("", "FROM range(5000000)")}, func(r *engine.Result) error {
			return r.Write(ctx, w, engine.WriteOptions{Format: engine.CSV})
		})
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(30 * time.Second):
		panic("Write hangs")
	}
}

func TestWriteEndsWhenTheReaderDoes(t *testing.T) {
	db := open(t, engine.Options{})
	for range 150 {
		if err := writeMany(t.Context(), db, closedPipe{}); !errors.Is(err, syscall.EPIPE) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestWriteIsInterruptedWhileTheReaderPauses(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer out.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = in.Read(make([]byte, 1))
		cancel()
	}()
	db := open(t, engine.Options{})
	if err := writeMany(ctx, db, out); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	db.want("SELECT 1", "1")
}

func TestOrderUnderAnySetting(t *testing.T) {
	const n = 400_000
	db := open(t, engine.Options{})
	got := db.rows(fmt.Sprintf("SET threads = 4; SET preserve_insertion_order = false; FROM range(%d) ORDER BY 1 DESC", n))
	for i := range n {
		if got[i] != fmt.Sprint(n-1-i) {
			t.Fatalf("row %d is %s", i, got[i])
		}
	}
	db.want("SELECT current_setting('preserve_insertion_order')", "false")
}
