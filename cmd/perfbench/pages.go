package main

import (
	"fmt"
	"os"

	"github.com/perfql/perfql/internal/madeup"
)

func (b *bench) pageLines() []line {
	return []line{
		{"`load` of 110 folders of pages", b.loadHTML},
		{"`run hotspots` on a console log of 144 MB", b.consoleLog},
		{"`run hotspots` on a page of 100 MB", b.largePage},
	}
}

func (b *bench) loadHTML(title string) error {
	ours, dir, db, err := b.load("html", 5)
	if err != nil {
		return err
	}
	err = b.compare(title, b.rounds, 1.0/6, ours, b.python("pandas", "load_pandas.py", dir))
	if err != nil {
		return err
	}
	for _, check := range pageChecks {
		err := b.same(db, check.what, check.loaded, fmt.Sprintf(check.inPages, dir))
		if err != nil {
			return err
		}
	}
	return nil
}

// pageChecks count what was loaded from each kind of page, and the same in the pages' own text below a folder.
var pageChecks = []struct{ what, loaded, inPages string }{
	{
		what: "rows of trees",
		loaded: `SELECT count(DISTINCT (origin_file, origin_line)) FROM (FROM functions UNION ALL BY NAME FROM loops)
			WHERE origin_file LIKE '%/fcts_and_loops.html'`,
		// Each row of the tree has an id that starts with _tr_ and a number.
		inPages: `SELECT sum(len(regexp_extract_all(content, '<tr[^>]* id="_tr_[0-9]')))
			FROM read_text('%s/**/fcts_and_loops.html')`,
	},
	{
		what: "functions' pages",
		loaded: `SELECT count(DISTINCT (report, module, function))
			FROM (SELECT report, run, frames[-1] AS frame FROM call_paths WHERE len(frames) > 1)
			JOIN call_frames USING (report, run, frame)`,
		// A folder may have pages that no row of its tree leads to.
		inPages: pagesBesideTrees("modals/fct_*.html") + ` WHERE contains(page.content, 'Coverage (%%)')
			AND contains(tree.content,
				'data-_p="' || regexp_extract(page.filename, '/fct_([^/]*?)(_callchains)?[.]html$', 1) || '"')`,
	},
	{
		what:   "loops' pages",
		loaded: `SELECT count(DISTINCT (report, module, loop_id)) FROM loops WHERE bytes_loaded IS NOT NULL`,
		inPages: pagesBesideTrees("loops/*.html") + ` WHERE contains(page.content, 'Bytes loaded')
			AND contains(tree.content, 'Loop ' || regexp_extract(page.filename, '([0-9]+)[.]html$', 1) || ' ')`,
	},
}

// pagesBesideTrees starts a query that counts the pages in a folder, each joined with its report's tree.
func pagesBesideTrees(pattern string) string {
	return `SELECT count(*) FROM read_text('%[1]s/**/` + pattern + `') AS page
		JOIN read_text('%[1]s/**/fcts_and_loops.html') AS tree
		ON parse_dirpath(tree.filename) = parse_dirpath(parse_dirpath(page.filename))`
}

func (b *bench) consoleLog(title string) error {
	return b.largeFile(title, largeFile{
		name:        "console-log",
		size:        144_000_000,
		write:       writeConsoleLog,
		rows:        logFunctions,
		timesItself: 3,
	})
}

func (b *bench) largePage(title string) error {
	const functions = 380_000
	rows := 0
	for _, f := range pageExperiment(functions).Runs[0].Functions {
		rows++
		f.EachLoop(func(madeup.Loop, *madeup.Loop) { rows++ })
	}
	return b.largeFile(title, largeFile{name: "page", size: functions, write: writePage, rows: rows, timesItself: 8})
}

func pageExperiment(functions int) madeup.Experiment { return madeup.Random(1, 1, functions, 1) }

func writePage(path string, functions int) error {
	return os.WriteFile(path, []byte(pageExperiment(functions).TreeTable().HTML()), 0o644)
}

// largeFile is a report in one file, with a target for the memory that it takes.
type largeFile struct {
	name        string
	size        int
	write       func(path string, size int) error
	rows        int     // of functions and loops, at the full size
	timesItself float64 // the limit on memory, as a multiple of the file's size
}

// largeFile prints a line for the memory that a file takes, and one for its time beside that of a tenth of it.
func (b *bench) largeFile(title string, file largeFile) error {
	var paths []string
	var jobs []job
	for _, size := range []int{file.size, file.size / 10} {
		write := func(path string) error { return file.write(path, size) }
		path, err := b.input(fmt.Sprint(file.name, "-", size), write)
		if err != nil {
			return err
		}
		paths = append(paths, path)
		jobs = append(jobs, b.perfql("run", "hotspots", path, "-p", "top=40"))
	}
	info, err := os.Stat(paths[0])
	if err != nil {
		return err
	}
	measures, err := b.turns(min(b.rounds, 3), jobs...)
	if err != nil {
		return err
	}
	b.memoryRow(title, measures[0], file.timesItself*float64(info.Size())/(1<<20))
	b.row(title, measures[0], "a tenth of it", measures[1], 11)
	return b.wantAnswer("(SELECT count(*) FROM functions) + (SELECT count(*) FROM loops)", int64(file.rows), paths[0])
}
