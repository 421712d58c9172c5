package main

import (
	"cmp"
	"fmt"
	"os"
)

func (b *bench) storeLines() []line {
	return []line{
		{"`load` again, with nothing changed", b.reload},
		{"`query 'select 1' --db`", b.startUp},
		{"10 million rows", b.manyRows},
	}
}

func (b *bench) reload(title string) error {
	dir, db, err := b.loaded(20)
	if err != nil {
		return err
	}
	return b.compare(title, 3*b.rounds, 1.5, b.perfql("load", dir, "--db", db), job{name: "`find`", args: []string{"find", dir, "-type", "f", "-printf", `%s %T@\n`}})
}

func (b *bench) startUp(title string) error {
	_, db, err := b.loaded(20)
	if err != nil {
		return err
	}
	return b.compare(title, 30*b.rounds, 1, b.perfql("query", "select 1", "--db", db), b.duckdb("-readonly", db, "select 1"))
}

func (b *bench) manyRows(title string) error {
	_, source, err := b.loaded(20)
	db := b.path("out", "rows.duckdb")
	if err == nil {
		_, err = b.output(b.perfql("query", "--write", "--db", db, fmt.Sprintf(
			"ATTACH '%s' AS source (READ_ONLY); INSERT INTO thread_functions SELECT t.* FROM range(100), source.thread_functions t LIMIT 10000000", source)).args...)
	}
	const query = "SELECT function, sum(time_s), count(DISTINCT thread) FROM thread_functions GROUP BY ALL ORDER BY 2 DESC LIMIT 10"
	if err == nil {
		err = b.compare(title+": a query", 3*b.rounds, 1.1, b.perfql("query", query, "--db", db), b.duckdb("-readonly", db, query))
	}
	for _, format := range []string{"csv", "parquet"} {
		file := b.path("out", "rows."+format)
		ours, theirs := b.perfql("query", "FROM thread_functions", "--db", db, "-o", file), b.duckdb("-readonly", db, "COPY thread_functions TO '"+file+"'")
		if ours.fresh, theirs.fresh = file, file; err == nil {
			err = cmp.Or(b.compare(title+": to "+format, b.rounds, 1.1, ours, theirs), os.Remove(file))
		}
	}
	return err
}
