package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/perfql/perfql/queries"
)

func (b *bench) storedLines() []line {
	paths := storedInput{
		name: "paths", size: 1_000_000, write: writeDeepPaths,
		count: fmt.Sprint("SELECT count(*) FROM call_paths WHERE len(frames) = ", pathDepth),
	}
	count := fmt.Sprint("SELECT count(*) / ", storedFunctions, " FROM functions")
	builds := storedInput{name: "builds", size: 50, write: writeBuilds, count: count, names: buildNames}
	nights := storedInput{name: "nights", size: 1000, write: writeNights, count: count}
	return []line{
		{"`callers` on a million stored paths", b.onStored(paths, 40, "run", "callers")},
		{"`callers` of one function on a million stored paths",
			b.onStored(paths, 40, "run", "callers", "-p", "function=malloc")},
		{"`call-tree` on a million stored paths", b.onStored(paths, 40, "run", "call-tree")},
		{"`compare` of 50 stored builds", b.onStored(builds, 15, "compare")},
		{"`changes` over 1,000 stored nights", b.onStored(nights, 40, "run", "changes")},
		{"420 stored", b.canned},
	}
}

// storedInput is a made-up input that is loaded before the clock starts.
type storedInput struct {
	name  string
	size  int
	write func(path string, size int) error
	// count is a query that gives the size back.
	count string
	// names gives the reports for a command that must name them, and is otherwise nil.
	names func(size int) []string
}

// database returns a database that holds all of an input at some size.
func (b *bench) database(in storedInput, size int) (string, error) {
	name := fmt.Sprint("stored-", in.name, size)
	db := b.path("out", name+".duckdb")
	if _, err := os.Stat(db); err == nil {
		return db, nil
	}
	path, err := b.input(name, func(path string) error { return in.write(path, size) })
	if err != nil {
		return "", err
	}
	if _, err := b.output(b.perfql("load", path, "--db", db).args...); err != nil {
		return "", err
	}
	return db, b.wantAnswer(in.count, int64(size), "--db", db)
}

// onStored times a command beside DuckDB's start, and beside itself on a tenth of the input.
func (b *bench) onStored(in storedInput, limit float64, args ...string) func(title string) error {
	return func(title string) error {
		jobs := []job{b.start()}
		for _, size := range []int{in.size, in.size / 10} {
			db, err := b.database(in, size)
			if err != nil {
				return err
			}
			command := slices.Concat(args, []string{"--db", db})
			if in.names != nil {
				command = append(command, in.names(size)...)
			}
			jobs = append(jobs, b.perfql(command...))
		}
		measures, err := b.turns(b.rounds, jobs...)
		if err != nil {
			return err
		}
		start, whole, tenth := measures[0], measures[1], measures[2]
		b.row(title, whole, jobs[0].name, start, limit)
		b.row(title, whole, "a tenth of it", tenth, 11)
		b.memoryRow(title, whole, 2048)
		return nil
	}
}

// canned times every query, and prints the slowest and any that misses its target.
func (b *bench) canned(title string) error {
	_, db, err := b.loaded()
	if err != nil {
		return err
	}
	const one = "7/2026.0/mg/omp-scaling"
	start := b.perfql("query", "select 1", "--db", db)
	start.name = "start-up"
	err = b.compare(title+": `diff`", b.rounds, 10, b.perfql("diff", "7/2026.0/mg/stability-g++", "9/2026.0/mg/stability-aocc", "--db", db), start)
	type timed struct {
		name         string
		ours, theirs measure
	}
	for _, scope := range []struct {
		title string
		args  []string
		limit float64
	}{{"one report", []string{"-p", "report=" + one}, 10}, {"the first 40 rows of all", []string{"-p", "top=40"}, 30}, {"all rows as CSV", []string{"-f", "csv"}, 30}} {
		var lines []timed
		for _, name := range queries.CannedNames() {
			m, failed := b.turns(b.rounds, b.perfql(append([]string{"run", name, "--db", db}, scope.args...)...), start)
			if err = cmp.Or(err, failed); err != nil {
				return err
			}
			lines = append(lines, timed{name, m[0], m[1]})
		}
		slices.SortFunc(lines, func(a, b timed) int {
			return cmp.Compare(b.ours.seconds/b.theirs.seconds, a.ours.seconds/a.theirs.seconds)
		})
		for i, l := range lines {
			if i == 0 || l.ours.seconds > scope.limit*l.theirs.seconds {
				b.row(fmt.Sprintf("%s: %s, `%s`", title, scope.title, l.name), l.ours, start.name, l.theirs, scope.limit)
			}
		}
	}
	return nil
}
