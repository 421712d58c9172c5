package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perfql/perfql/queries"
)

// peers prints the table of targets.
func (b *bench) peers() error {
	if _, err := b.output(b.script("setup"), b.path("peers")); err != nil {
		return err
	}
	for _, line := range []struct {
		title string
		time  func(title string) error
	}{
		{"`load` of 420 experiments", b.loadCSV}, {"`load` of 110 folders of pages", b.loadHTML}, {"`load` again, with nothing changed", b.reload},
		{"`run hotspots`", b.hotspots}, {"`query 'select 1' --db`", b.startUp}, {"10 million rows", b.manyRows},
		{"`load` of 4,200 experiments", b.tenfold}, {"4,200 stored", b.canned},
	} {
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

// loaded returns the folder and the database of a workload that has been loaded.
func (b *bench) loaded(copies int) (dir, db string, err error) {
	j, dir, db, err := b.load("csv", copies)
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

func (b *bench) loadHTML(title string) error {
	ours, dir, db, err := b.load("html", 5)
	if err != nil {
		return err
	}
	if err := b.compare(title, b.rounds, 1.0/10, ours, b.python("pandas", "load_pandas.py", dir)); err != nil {
		return err
	}
	// Each row of the tree has an id that starts with _tr_ and a number.
	return b.same(db, "rows of trees",
		"SELECT count(DISTINCT (origin_file, origin_line)) FROM (FROM functions UNION ALL BY NAME FROM loops) WHERE origin_file LIKE '%/fcts_and_loops.html'",
		fmt.Sprintf(`SELECT sum(len(regexp_extract_all(content, '<tr[^>]* id="_tr_[0-9]'))) FROM read_text('%s/**/fcts_and_loops.html')`, dir))
}

func (b *bench) reload(title string) error {
	dir, db, err := b.loaded(20)
	if err != nil {
		return err
	}
	return b.compare(title, 3*b.rounds, 1.5, b.perfql("load", dir, "--db", db), job{name: "`find`", args: []string{"find", dir, "-type", "f", "-printf", `%s %T@\n`}})
}

func (b *bench) hotspots(title string) error {
	nothing := b.duckdb("-c", "select 1")
	nothing.name = "`duckdb -c 'select 1'`"
	for _, path := range []string{"tables", "maqao/2.20/titanic/python3.9"} {
		if err := b.compare(title+" on "+path, 10*b.rounds, 3, b.perfql("run", "hotspots", filepath.Join(b.shared, "reports", path)), nothing); err != nil {
			return err
		}
	}
	return nil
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
	type line struct {
		name         string
		ours, theirs measure
	}
	for _, scope := range []struct {
		title string
		args  []string
		limit float64
	}{{"one report", []string{"-p", "report=" + one}, 10}, {"the first 40 rows of all", []string{"-p", "top=40"}, 30}, {"all rows as CSV", []string{"-f", "csv"}, 30}} {
		var lines []line
		for _, name := range queries.CannedNames() {
			m, failed := b.turns(b.rounds, b.perfql(append([]string{"run", name, "--db", db}, scope.args...)...), start)
			if err = cmp.Or(err, failed); err != nil {
				return err
			}
			lines = append(lines, line{name, m[0], m[1]})
		}
		slices.SortFunc(lines, func(a, b line) int {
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
