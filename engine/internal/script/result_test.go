package script_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/queries"
)

func TestLaterResultsLeaveEarlierOnesAlone(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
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

func TestEveryTypeThroughReturning(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	want := db.rows(`CREATE TABLE t AS SELECT *, '{"a": 1.0}'::JSON j, [j] js, 1::VARIANT v FROM test_all_types();
		FROM t`)
	types := db.rows("SELECT column_type FROM (DESCRIBE t)")
	if got := db.rows("DELETE FROM t RETURNING *"); len(want) != 3 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	db.want("SELECT column_type FROM (DESCRIBE _)", types...)
}

func TestSequenceAdvancesOnce(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	query := queries.Plain("", "CREATE SEQUENCE s; CREATE MACRO m() AS nextval('s'); SELECT nextval('s'); SELECT m()")
	err := db.Execute(t.Context(), script.Script{Query: query}, func(r *script.Result) error {
		must(t, r.Write(t.Context(), io.Discard, script.WriteOptions{Format: script.CSV}))
		return r.Keep(t.Context())
	})
	if err != nil {
		t.Fatal(err)
	}
	db.want("SELECT currval('s')", "2")
}

func TestOrderUnderAnySetting(t *testing.T) {
	t.Parallel()
	const n = 260_000 // This is more than two row groups.
	db := open(t, store.Options{})
	db.rows("SET threads = 4; SET preserve_insertion_order = false")
	got := db.rows(fmt.Sprintf("FROM range(%d) ORDER BY 1 DESC", n))
	for i := range n {
		if got[i] != fmt.Sprint(n-1-i) {
			t.Fatalf("row %d is %s", i, got[i])
		}
	}
	db.want("SELECT current_setting('preserve_insertion_order')", "false")
}

func TestResultsThatNeedHelpToBeKept(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	db.want("CREATE TEMP TABLE _ AS SELECT 1; SELECT (1, 'a')", "(1, a)")
	db.want("CHECKPOINT")
}

func TestSpooledRowsAreAResult(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	must(t, db.Store().Attach(t.Context()))
	must(t, db.Spool(t.Context(), "name VARCHAR, time DOUBLE", func(add func([]any) error) error {
		return errors.Join(add([]any{"a", 1.5}), add([]any{"b", nil}))
	}))
	count, err := db.ResultOf(&queries.Query{}, "FROM "+script.SpoolTable).Count(t.Context())
	if count != 2 || err != nil {
		t.Errorf("got %d, %v", count, err)
	}
	db.want("FROM _", "a|1.5", "b|NULL")
}

func TestWhichColumnsAreNumbers(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	const query = "SELECT 1 a, 1::HUGEINT b, 1.5 c, 1.5::FLOAT d, [1] e, [1.5] f, '1' g, INTERVAL 1 DAY h"
	columns, err := db.kept(query, nil)[0].Columns(t.Context())
	must(t, err)
	numbers := ""
	for _, c := range columns {
		if c.IsNumber() {
			numbers += c.Name
		}
	}
	if numbers != "abcd" {
		t.Errorf("got %s", numbers)
	}
}
