package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	db, err := engine.Open(ctx, engine.Options{}) // in memory
	check(err)
	defer db.Close()
	_, err = db.Load(ctx, engine.LoadOptions{}, "../testdata/reports")
	check(err)

	const query = "SELECT report, count(*) FROM regions WHERE kind = ? GROUP BY ALL ORDER BY 1"
	rows, err := db.Query(ctx, query, "parallel")
	check(err)
	defer rows.Close()
	for rows.Next() {
		var report string
		var n int
		check(rows.Scan(&report, &n))
		fmt.Println(report, n)
	}
	check(rows.Err())
	// Output:
	// gromacs 46
	// openradioss 28
	// picongpu 56
}

func ExampleDB_LoadFS() {
	ctx := context.Background()
	db, err := engine.Open(ctx, engine.Options{})
	check(err)
	defer db.Close()
	summary, err := db.LoadFS(ctx, os.DirFS("../testdata/reports"), engine.LoadOptions{App: "CoMD"}, "comd.md")
	check(err)
	fmt.Println(summary.Reports[0].Name, summary.Functions, summary.Loops)
	// Output: comd 31 23
}

func ExampleDB_Run() {
	ctx := context.Background()
	db, err := engine.Open(ctx, engine.Options{})
	check(err)
	defer db.Close()
	_, err = db.Load(ctx, engine.LoadOptions{}, "../testdata/reports")
	check(err)

	rows, err := db.Run(ctx, "concentration", engine.Params{"report": "comd"})
	check(err)
	defer rows.Close()
	for rows.Next() {
		var app, report, run string
		var functions, for50, for80, for95 int
		var top float64
		check(rows.Scan(&app, &report, &run, &functions, &for50, &for80, &for95, &top))
		fmt.Printf("%d of %d functions make 80%%\n", for80, functions)
	}
	check(rows.Err())
	// Output: 3 of 31 functions make 80%
}

func ExampleResult_Write() {
	ctx := context.Background()
	db, err := engine.Open(ctx, engine.Options{})
	check(err)
	defer db.Close()
	_, err = db.Load(ctx, engine.LoadOptions{}, "../testdata/reports")
	check(err)

	script := engine.Script{
		Query:  queries.Plain("", "SELECT function, clock_s FROM hotspots() LIMIT $n"),
		Params: engine.Params{"n": "1"},
	}
	check(db.Execute(ctx, script, func(r *engine.Result) error {
		return r.Write(ctx, os.Stdout, engine.WriteOptions{Format: engine.JSONL})
	}))
	// Output: {"function":"updateLinkCells","clock_s":4.01}
}

func ExampleDB_Export() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	db, err := engine.Open(ctx, engine.Options{Path: filepath.Join(dir, "runs.duckdb"), Mode: engine.Create})
	check(err)
	defer db.Close()
	_, err = db.Load(ctx, engine.LoadOptions{}, "../testdata/reports")
	check(err)

	check(db.Export(ctx, filepath.Join(dir, "tables"), engine.Parquet, false))
	regions := filepath.Join(dir, "tables", "regions.parquet")
	counts, err := db.Strings(ctx, "SELECT count(*) FROM read_parquet(?)", regions)
	check(err)
	fmt.Println(counts)
	// Output: [130]
}
