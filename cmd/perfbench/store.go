package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/schema"
)

func (b *bench) storeLines() []line {
	return []line{
		{"`load` again, with nothing changed", b.reload},
		{"`load --replace` of 420 experiments", func(title string) error { return b.replaceWorkload(title, "csv", 20) }},
		{"`load --replace` of 110 folders of pages", func(title string) error { return b.replaceWorkload(title, "html", 5) }},
		{"`load --replace` of 2,000 small experiments", b.replaceSmall},
		{"`query 'select 1' --db`", b.startUp},
		{"10 million rows", b.manyRows},
	}
}

func (b *bench) reload(title string) error {
	dir, db, err := b.loaded()
	if err != nil {
		return err
	}
	return b.compare(title, 3*b.rounds, 1.5, b.perfql("load", dir, "--db", db), job{name: "`find`", args: []string{"find", dir, "-type", "f", "-printf", `%s %T@\n`}})
}

func (b *bench) replaceWorkload(title, kind string, copies int) error {
	_, dir, db, err := b.load(kind, copies)
	if err != nil {
		return err
	}
	return b.replace(title, dir, db)
}

func (b *bench) replaceSmall(title string) error {
	const experiments = 2000
	dir, err := b.input("small-experiments", func(dir string) error {
		for i := range experiments {
			files := madeup.Random(uint64(i), 1, 10, 2).Directory()
			if err := files.Save(filepath.Join(dir, fmt.Sprint("e", i))); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	db := b.path("out", "small-experiments.duckdb")
	if err := b.replace(title, dir, db); err != nil {
		return err
	}
	return b.wantAnswer("SELECT count(*) FROM runs", experiments, "--db", db)
}

// replace times a fresh load of a folder and its replacement in turns, and checks that both leave as many rows.
func (b *bench) replace(title, dir, db string) error {
	fresh := b.perfql("load", dir, "--db", db)
	fresh.fresh = db
	if _, err := b.turns(1, fresh); err != nil {
		return err
	}
	var counts []string
	for _, table := range schema.Tables {
		counts = append(counts, "(SELECT count(*) FROM "+table.Name+")")
	}
	allRows := "SELECT " + strings.Join(counts, " + ")
	answer, err := b.output(b.duckdb("-readonly", "-csv", "-noheader", db, allRows).args...)
	if err != nil {
		return err
	}
	want, err := strconv.ParseInt(answer, 10, 64)
	if err != nil {
		return err
	}
	measures, err := b.turns(b.rounds, fresh, b.perfql("load", dir, "--db", db, "--replace"))
	if err != nil {
		return err
	}
	b.row(title, measures[1], "a fresh load", measures[0], 1.5)
	return b.wantAnswer(allRows, want, "--db", db)
}

func (b *bench) startUp(title string) error {
	_, db, err := b.loaded()
	if err != nil {
		return err
	}
	return b.compare(title, 30*b.rounds, 1.2, b.perfql("query", "select 1", "--db", db), b.duckdb("-readonly", db, "select 1"))
}

func (b *bench) manyRows(title string) error {
	_, source, err := b.loaded()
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
