package main

import (
	"fmt"
	"maps"
	"path/filepath"

	"github.com/perfql/perfql/internal/madeup"
)

// shape is an input that can be made at any size.
type shape struct {
	name  string
	size  int
	files func(size int) (madeup.Files, error)
}

// wideLine is a command on a shape.
type wideLine struct {
	title string
	shape shape
	args  func(dir string) []string
	stdin string
}

func (b *bench) wideLines() []wideLine {
	table := shape{"table", 100_000, longTable}
	return []wideLine{
		{
			title: "One run with 10,000 thread files, `load-balance`",
			shape: shape{"threads", 10_000, threadFiles},
			args:  topRowsOf("load-balance"),
		},
		{
			title: "A table of 100,000 rows, `loop-tree`",
			shape: table,
			args:  topRowsOf("loop-tree"),
		},
		{
			title: "The same, `opportunities` in the shell",
			shape: table,
			args:  func(dir string) []string { return []string{dir} },
			stdin: ".run opportunities top=40",
		},
		{
			title: "The same, all loops as a table in a pipe",
			shape: table,
			args:  func(dir string) []string { return []string{"run", "hot-loops", dir} },
		},
		{
			title: "The same, as xlsx",
			shape: table,
			args:  func(dir string) []string { return []string{"run", "hot-loops", dir, "-f", "xlsx"} },
		},
		{
			title: "200 runs side by side, `hot-loops`",
			shape: shape{"runs", 200, runsSideBySide},
			args:  topRowsOf("hot-loops"),
		},
		{
			title: "A tar.gz of 1,000 experiments, `overview`",
			shape: shape{"archive", 1000, b.archivedExperiments},
			args:  topRowsOf("overview"),
		},
		{
			title: "`report` on 1,000 experiments",
			shape: shape{"experiments", 1000, smallExperiments},
			args:  func(dir string) []string { return []string{"report", dir, "-o", b.path("out", "page.html")} },
		},
		{
			title: "`diff` of two runs with 20,000 functions",
			shape: shape{"builds", 20_000, twoBuilds},
			args: func(dir string) []string {
				return []string{"diff", filepath.Join(dir, "old"), filepath.Join(dir, "new")}
			},
		},
	}
}

func topRowsOf(query string) func(dir string) []string {
	return func(dir string) []string { return []string{"run", query, dir, "-p", "top=40"} }
}

// threadFiles returns a run in which each thread has two files.
func threadFiles(files int) (madeup.Files, error) {
	return madeup.Random(1, 1, 30, files/2).Directory(), nil
}

// longTable returns a tree in Markdown. Three functions and their loops make seven rows.
func longTable(rows int) (madeup.Files, error) {
	return madeup.Files{"x": madeup.Random(1, 1, rows*3/7, 2).TreeTable().Markdown()}, nil
}

func runsSideBySide(runs int) (madeup.Files, error) {
	return madeup.Files{"x": madeup.Random(1, runs, 500, 2).LoopsTable().CSV(',')}, nil
}

func smallExperiments(count int) (madeup.Files, error) {
	files := madeup.Files{}
	for i := range count {
		maps.Copy(files, madeup.Random(uint64(i), 2, 30, 4).Directory().Under(fmt.Sprint("e", i)))
	}
	return files, nil
}

func (b *bench) archivedExperiments(count int) (madeup.Files, error) {
	files, err := smallExperiments(count)
	if err != nil {
		return nil, err
	}
	archive, err := files.Archive(b.ctx, "tar.gz")
	return madeup.Files{"x": archive}, err
}

func twoBuilds(functions int) (madeup.Files, error) {
	files := madeup.Random(1, 1, functions, 2).Directory().Under("old")
	maps.Copy(files, madeup.Random(4, 1, functions, 2).Directory().Under("new"))
	return files, nil
}

// wide times each line beside a quarter of its input. Quadratic growth would give 16x.
func (b *bench) wide() error {
	for _, line := range b.wideLines() {
		if !b.only.MatchString(line.title) {
			continue
		}
		whole, err := b.wideJob(line, line.shape.size)
		if err != nil {
			return err
		}
		quarter, err := b.wideJob(line, line.shape.size/4)
		if err != nil {
			return err
		}
		quarter.name = "a quarter of it"
		err = b.compare(line.title, b.rounds, 5, whole, quarter)
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) wideJob(line wideLine, size int) (job, error) {
	dir, err := b.input(fmt.Sprint("wide-", line.shape.name, "-", size), func(dir string) error {
		files, err := line.shape.files(size)
		if err != nil {
			return err
		}
		return files.Save(dir)
	})
	j := b.perfql(line.args(dir)...)
	j.stdin = line.stdin
	return j, err
}
