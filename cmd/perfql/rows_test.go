package main

import (
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

// grid is a result as text, with the names of its columns first.
type grid = [][]string

// statementKinds returns statements of every kind on the table of madeUpTable, in a random order. Most
// see what the ones before did, so a side effect that happens twice shows. No value is empty or has a space.
func statementKinds(random *rand.Rand) []string {
	kinds := []string{
		"SELECT id, v FROM t WHERE v > # ORDER BY v DESC, id",
		"FROM t WHERE id < 0",
		"VALUES (#, 'a'), (2, 'b')",
		"WITH c AS (FROM t) SELECT count(*) AS Count FROM c",
		"(SELECT # AS Success) UNION ALL (SELECT 200) ORDER BY 1",
		"PIVOT (SELECT id % 2 AS odd, k FROM t) ON k USING count(*) ORDER BY odd",
		"FROM (PIVOT (SELECT k, v FROM t) ON k USING max(v + #))",
		"WITH p AS (PIVOT (SELECT k, v FROM t) ON k USING count(*)) FROM p",
		"FROM (SELECT k FROM t) PIVOT (count(*) FOR k IN ('a', 'b'))",
		"UNPIVOT (SELECT 1 AS a, # AS b) ON a, b",
		"SELECT column_name FROM (DESCRIBE t)",
		"SELECT nextval('s') AS n FROM range(2)",
		"INSERT INTO t VALUES (nextval('s'), 'b', #) RETURNING *",
		"WITH c AS (SELECT # AS v) INSERT INTO t SELECT nextval('s'), 'a', v FROM c RETURNING v AS Count",
		"UPDATE t SET v = v + # WHERE id = 1 RETURNING v AS Success",
		"DELETE FROM t WHERE id = # + 3 RETURNING k",
		"MERGE INTO t USING (SELECT 2 AS id) u USING (id) WHEN MATCHED THEN UPDATE SET v = v + 1 RETURNING v, k",
		"EXECUTE counted(#)",
		"EXECUTE added(#)",
		"CALL range(#)",
		"PRAGMA platform",
	}
	for i, kind := range kinds {
		kinds[i] = strings.ReplaceAll(kind, "#", fmt.Sprint(random.IntN(20)))
	}
	random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	return kinds
}

// madeUpTable returns statements of which none gives rows.
func madeUpTable(random *rand.Rand) string {
	return fmt.Sprintf(`SET preserve_insertion_order = %t; CREATE SEQUENCE s START 100;
		CREATE TABLE t (id BIGINT, k ENUM('a', 'b', 'c'));
		INSERT INTO t SELECT range, ['a', 'b', 'c'][range %% 3 + 1] FROM range(%d);
		ALTER TABLE t ADD COLUMN v BIGINT DEFAULT nextval('s'); UPDATE t SET v = hash(id + %d) %% 50; CHECKPOINT;
		PREPARE counted AS SELECT count(*) AS Count FROM t WHERE v > ?;
		PREPARE added AS INSERT INTO t VALUES (nextval('s'), 'c', ?) RETURNING id;
		`, random.IntN(2) == 0, 10+random.IntN(20), random.IntN(1000))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gridOf(rows *sql.Rows, err error) grid {
	must(0, err)
	defer rows.Close()
	result := grid{must(rows.Columns())}
	for rows.Next() {
		values := make([]any, len(result[0]))
		for i := range values {
			values[i] = new(any)
		}
		must(0, rows.Scan(values...))
		var row []string
		for _, value := range values {
			row = append(row, fmt.Sprint(reflect.ValueOf(value).Elem()))
		}
		result = append(result, row)
	}
	return must(result, rows.Err())
}

// readBack reads a file that perfql wrote. Where a format names the columns only in its rows, they are given.
func readBack(t *testing.T, driver *sql.DB, file string, names []string) grid {
	text := fixture.Read(t, file)
	var result grid
	switch format := filepath.Ext(file)[1:]; format {
	case "parquet":
		return gridOf(driver.QueryContext(t.Context(), "FROM read_parquet(?)", file))
	case "xlsx":
		book := must(excelize.OpenFile(file))
		defer book.Close()
		return must(book.GetRows(book.GetSheetName(0)))
	case "csv":
		return must(csv.NewReader(strings.NewReader(text)).ReadAll())
	case "json", "jsonl":
		if format == "jsonl" {
			text = "[" + strings.ReplaceAll(strings.TrimSpace(text), "\n", ",") + "]"
		}
		var objects []map[string]json.RawMessage
		must(0, json.Unmarshal([]byte(text), &objects))
		result = grid{names}
		for _, object := range objects {
			var row []string
			for _, name := range names {
				row = append(row, strings.Trim(string(object[name]), `"`))
			}
			result = append(result, row)
		}
	case "line":
		result = grid{names}
		for i, words := 0, strings.Fields(text); i < len(words); i += 3 { // name = value
			if words[i] == names[0] {
				result = append(result, nil)
			}
			result[len(result)-1] = append(result[len(result)-1], words[i+2])
		}
	default:
		for line := range strings.Lines(strings.NewReplacer("|", " ", `\_`, "_").Replace(text)) {
			if strings.Trim(line, "─-: \n") != "" {
				result = append(result, strings.Fields(line))
			}
		}
	}
	return result
}

func TestEveryStatementGivesTheDriversRows(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			compareWithDriver(t, rand.New(rand.NewPCG(seed, 10)))
		})
	}
}

func compareWithDriver(t *testing.T, random *rand.Rand) {
	ctx := t.Context()
	setup, statements := madeUpTable(random), statementKinds(random)
	driver := must(sql.Open("duckdb", ""))
	defer driver.Close()
	driver.SetMaxOpenConns(1)
	must(driver.ExecContext(ctx, setup))
	var want []grid
	for _, statement := range statements {
		want = append(want, gridOf(driver.QueryContext(ctx, statement)))
	}
	check := func(way string, i int, got grid) {
		if !reflect.DeepEqual(got, want[i]) {
			t.Errorf("%s: %s\ngot  %q\nwant %q", way, statements[i], got, want[i])
		}
	}
	all := setup + strings.Join(statements, ";\n")

	for _, format := range []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "line", "parquet", "xlsx"} {
		dir := t.TempDir()
		file := func(i int) string { return filepath.Join(dir, fmt.Sprint(i, ".", format)) }
		script := setup + "\n"
		for i, statement := range statements {
			script += fmt.Sprintf(".once %s\n%s;\n", file(i), statement)
		}
		if got := inProcess(t, script); got != (outcome{}) {
			t.Fatalf("%s: %+v", format, got)
		}
		for i := range statements {
			check("the shell, "+format, i, readBack(t, driver, file(i), want[i][0]))
		}
	}

	var lines strings.Builder
	for _, g := range want {
		must(0, csv.NewWriter(&lines).WriteAll(g))
	}
	if got := perfql(t, "query", all, "-f", "csv"); got != lines.String() {
		t.Errorf("query: got\n%s\nwant\n%s", got, &lines)
	}

	// In the Go API, the rows are read only after all statements have run.
	db := must(engine.Open(ctx, engine.Options{}))
	defer db.Close()
	var results []*engine.Result
	must(0, db.Execute(ctx, engine.Script{Query: queries.Plain("", all)}, func(r *engine.Result) error {
		results = append(results, r)
		return r.Keep(ctx)
	}))
	if len(results) != len(statements) {
		t.Fatalf("got %d results of %d statements", len(results), len(statements))
	}
	for i, r := range results {
		check("Execute", i, gridOf(r.Rows(ctx)))
	}
	other := must(engine.Open(ctx, engine.Options{}))
	defer other.Close()
	must(other.Strings(ctx, setup+"SELECT 1"))
	for i, statement := range statements {
		check("Query", i, gridOf(other.Query(ctx, statement)))
	}
}

func TestAPipeIsReadOnce(t *testing.T) {
	t.Parallel()
	const n = 200_000
	var numbers strings.Builder
	for i := range n {
		fmt.Fprintln(&numbers, i+1)
	}
	const summary = "SELECT min(column0), count(*) FROM "
	for _, args := range [][]string{
		{summary + "read_csv('/dev/stdin')"},
		{summary + "read_csv('/dev/stdin')", "-f", "table"},
		{summary + "read_csv('/dev/' || 'stdin')", "-p", "top=1"},
		{summary + "read_csv($file) WHERE column0 > $least", "-p", "file=/dev/stdin", "-p", "least=0"},
		{"CREATE TABLE t AS FROM read_csv('/dev/stdin');" + summary + "t"},
	} {
		cmd := command(t, append([]string{"query", "-f", "tsv", "--no-header"}, args...)...)
		cmd.Stdin = strings.NewReader(numbers.String())
		out, err := cmd.CombinedOutput()
		if err != nil || strings.Join(strings.Fields(string(out)), " ") != fmt.Sprint("1 ", n) {
			t.Errorf("%q: got %s, %v", args, out, err)
		}
	}
	cmd := command(t, "query", "PIVOT read_csv('/dev/stdin') ON column0")
	cmd.Stdin = strings.NewReader("1\n2\n")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "a pipe can be read once") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestNestedHugeIntsInParquet(t *testing.T) {
	t.Parallel()
	const big = "12345678901234567890123456789"
	file := filepath.Join(t.TempDir(), "out.parquet")
	perfql(t, "query", "SELECT [{'HUGEINT': "+big+"::HUGEINT}] AS a, map {1: "+big+"::UHUGEINT} AS b", "-o", file)
	got := perfql(t, "query", "SELECT a[1].HUGEINT, b[1] FROM '"+file+"'", "-f", "csv", "--no-header")
	if got != big+","+big+"\n" {
		t.Errorf("got %s", got)
	}
}

func TestOddSpacesAndOpenTransactions(t *testing.T) {
	t.Parallel()
	const undone = "perfql: the open transaction is rolled back, since there was no COMMIT\n"
	for script, want := range map[string]string{
		"SELECT\u00a01;\u00a0\nSELECT 2;\u3000SELECT 3;\u00a0": "1\n2\n3\n",
		"-- a remark\rSELECT 1;\r.headers off\rSELECT 2;\r":    "1\n2\n",
		"BEGIN; CREATE TABLE t (a INT);":                       undone,
		"BEGIN;\n.open\n":                                      undone,
		"BEGIN; CREATE TABLE t (a INT); COMMIT;":               "",
	} {
		got := inProcess(t, script, "-f", "csv", "--no-header")
		if got.status != 0 || got.stdout+got.stderr != want {
			t.Errorf("%q: got %+v", script, got)
		}
	}
}
