package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perfql/perfql/queries"
)

func (b *bench) storedLines() []line {
	return []line{
		{"4,200 stored", b.canned},
	}
}

// canned times every query, and prints the slowest and any that misses its target.
func (b *bench) canned(title string) error {
	_, db, err := b.loaded(200)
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
