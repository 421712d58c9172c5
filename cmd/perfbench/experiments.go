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
	polars := b.python("polars", "load_polars.py", dir, b.path("out", "polars"), "--detail")
	measures, err := b.turns(b.rounds, ours, polars)
	if err != nil {
		return err
	}
	b.row(title, measures[0], polars.name, measures[1], 1.0/4)
	b.memoryRow(title, measures[0], 1024)
	return cmp.Or(b.checkTables(db), b.checkDetail(db, dir))
}

// checkTables checks that every line that polars read is a row, except in the files left from an earlier execution.
func (b *bench) checkTables(db string) error {
	// perfql also has the outer loops and the callers that were never sampled.
	sampled := map[string]string{
		"functions":        "origin_file IS NOT NULL",
		"loops":            "origin_file LIKE '%lprof_loops.csv'",
		"thread_functions": "true",
		"thread_loops":     "true",
	}
	const leftOver = "SELECT origin_file FROM notices WHERE message LIKE '%earlier execution%'"
	for table, where := range sampled {
		parquet := b.path("out", "polars", table+".parquet")
		lines := fmt.Sprintf("SELECT count(*) FROM '%s' WHERE file NOT IN (%s)", parquet, leftOver)
		if err := b.same(db, table, "SELECT count(*) FROM "+table+" WHERE "+where, lines); err != nil {
			return err
		}
	}
	return nil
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
	for _, table := range []string{"functions", "loops", "thread_functions", "call_paths", "advice", "activity"} {
		rows := "SELECT count(*) FROM " + table
		once, err := b.output(b.duckdb("-readonly", "-csv", "-noheader", smallDB, rows).args...)
		if err = cmp.Or(err, b.same(db, table, rows, "SELECT 10 * "+once)); err != nil {
			return err
		}
	}
	return nil
}
