package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// line is some work with its target. time prints one or more rows of the table.
type line struct {
	title string
	time  func(title string) error
}

// peers prints the table of targets.
func (b *bench) peers() error {
	if _, err := b.output(b.script("setup"), b.path("peers")); err != nil {
		return err
	}
	lines := slices.Concat(
		b.experimentLines(),
		b.storeLines(),
		b.pageLines(),
		b.answerLines(),
		b.stackLines(),
		b.formatLines(),
		b.storedLines(),
	)
	for _, line := range lines {
		if b.only.MatchString(line.title) {
			if err := line.time(line.title); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) script(name string) string { return filepath.Join(b.shared, "peers", name) }

func (b *bench) duckdb(args ...string) job {
	return job{name: "DuckDB's CLI", args: append([]string{b.path("peers", "bin", "duckdb")}, args...)}
}

func (b *bench) python(name, script string, args ...string) job {
	return job{name: name, args: append([]string{b.path("peers", "bin", "python"), b.script(script)}, args...)}
}

// load returns the job that loads so many copies of the real reports, with their folder and its database.
func (b *bench) load(kind string, copies int) (j job, dir, db string, err error) {
	name := fmt.Sprint(kind, copies)
	dir, db = b.path(name), b.path("out", name+".duckdb")
	if _, err = os.Stat(dir); err != nil {
		if _, err = b.output(b.script("workload"), kind, fmt.Sprint(copies), dir+".part"); err == nil {
			err = os.Rename(dir+".part", dir)
		}
	}
	j = b.perfql("load", dir, "--db", db)
	j.fresh = db
	return j, dir, db, err
}

// loaded returns the folder and the database of the 420 experiments, which have been loaded.
func (b *bench) loaded() (dir, db string, err error) {
	j, dir, db, err := b.load("csv", 20)
	if _, missing := os.Stat(db); err == nil && missing != nil {
		_, err = b.output(j.args...)
	}
	return dir, db, err
}

// same checks that two queries on a database give the same number.
func (b *bench) same(db, what, got, want string) error {
	out, err := b.output(b.duckdb("-readonly", "-csv", "-noheader", db, fmt.Sprintf("SELECT (%s), (%s)", got, want)).args...)
	if got, want, _ := strings.Cut(out, ","); err == nil && (got != want || got == "0") {
		return fmt.Errorf("perfql loaded %s %s, and there are %s", got, what, want)
	}
	return err
}
