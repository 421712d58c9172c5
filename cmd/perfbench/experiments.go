package main

import (
	"cmp"
	"fmt"
)

func (b *bench) experimentLines() []line {
	return []line{
		{"`load` of 420 experiments", b.loadCSV},
		{"`load` of 4,200 experiments", b.tenfold},
	}
}

func (b *bench) loadCSV(title string) error {
	ours, dir, db, err := b.load("csv", 20)
	if err != nil {
		return err
	}
	cli := b.duckdb(b.path("out", "peer.duckdb"), "-f", b.script("load.sql"))
	cli.dir, cli.fresh = dir, b.path("out", "peer.duckdb")
	err = b.compare(title, b.rounds, 1.0/4, ours, b.python("polars", "load_polars.py", dir, b.path("out", "polars")), cli)
	// Every line that polars read is a row, except in the files left from an earlier execution.
	// perfql also has the outer loops and the callers that were never sampled.
	for table, where := range map[string]string{"functions": "origin_file IS NOT NULL", "loops": "origin_file LIKE '%lprof_loops.csv'", "thread_functions": "true", "thread_loops": "true"} {
		err = cmp.Or(err, b.same(db, table, "SELECT count(*) FROM "+table+" WHERE "+where, fmt.Sprintf(
			"SELECT count(*) FROM '%s' WHERE file NOT IN (SELECT origin_file FROM notices WHERE message LIKE '%%earlier execution%%')", b.path("out", "polars", table+".parquet"))))
	}
	return err
}

func (b *bench) tenfold(title string) error {
	small, _, smallDB, errSmall := b.load("csv", 20)
	large, _, db, err := b.load("csv", 200)
	if err = cmp.Or(errSmall, err); err != nil {
		return err
	}
	small.name = "420 experiments"
	if err := b.compare(title, b.rounds, 11, large, small); err != nil {
		return err
	}
	const rows = "SELECT count(*) FROM thread_functions"
	once, err := b.output(b.duckdb("-readonly", "-csv", "-noheader", smallDB, rows).args...)
	return cmp.Or(err, b.same(db, "thread_functions", rows, "SELECT 10 * "+once))
}
