package main

import (
	"fmt"
	"maps"
	"os"

	"github.com/perfql/perfql/internal/madeup"
)

// shape is an input that can be made at any size.
type shape struct {
	title string
	size  int
	files func(size int) (madeup.Files, error)
	args  func(dir string) []string
	stdin string
}

func (b *bench) shapes() []shape {
	lone := func(text string) (madeup.Files, error) { return madeup.Files{"x": text}, nil }
	run := func(query string) func(string) []string {
		return func(dir string) []string { return []string{"run", query, dir, "-p", "top=40"} }
	}
	pile := func(n int) madeup.Files {
		files := madeup.Files{}
		for i := range n {
			maps.Copy(files, madeup.Random(uint64(i), 2, 30, 4).Directory().Under(fmt.Sprint("e", i)))
		}
		return files
	}
	table := func(n int) (madeup.Files, error) { return lone(madeup.Random(1, 1, n*3/7, 2).TreeTable().Markdown()) }
	return []shape{
		{"One run with 10,000 thread files, `load-balance`", 10_000, func(n int) (madeup.Files, error) { return madeup.Random(1, 1, 30, n/2).Directory(), nil }, run("load-balance"), ""},
		{"A page of 100 MB, `hotspots`", 380_000, func(n int) (madeup.Files, error) { return lone(madeup.Random(1, 1, n, 1).TreeTable().HTML()) }, run("hotspots"), ""},
		{"A table of 100,000 rows, `loop-tree`", 100_000, table, run("loop-tree"), ""},
		{"The same, `opportunities` in the shell", 100_000, table, func(dir string) []string { return []string{dir} }, ".run opportunities top=40"},
		{"The same, all loops as a table in a pipe", 100_000, table, func(dir string) []string { return []string{"run", "hot-loops", dir} }, ""},
		{"The same, as xlsx", 100_000, table, func(dir string) []string { return []string{"run", "hot-loops", dir, "-f", "xlsx"} }, ""},
		{"200 runs side by side, `hot-loops`", 200, func(n int) (madeup.Files, error) { return lone(madeup.Random(1, n, 500, 2).LoopsTable().CSV(',')) }, run("hot-loops"), ""},
		{"A tar.gz of 1,000 experiments, `overview`", 1000, func(n int) (madeup.Files, error) {
			archive, err := pile(n).Archive(b.ctx, "tar.gz")
			return madeup.Files{"x": archive}, err
		}, run("overview"), ""},
		{"`report` on 1,000 experiments", 1000, func(n int) (madeup.Files, error) { return pile(n), nil },
			func(dir string) []string { return []string{"report", dir, "-o", b.path("out", "page.html")} }, ""},
		{"`diff` of two runs with 20,000 functions", 20_000, func(n int) (madeup.Files, error) {
			files := madeup.Random(1, 1, n, 2).Directory().Under("old")
			maps.Copy(files, madeup.Random(4, 1, n, 2).Directory().Under("new"))
			return files, nil
		}, func(dir string) []string { return []string{"diff", dir + "/old", dir + "/new"} }, ""},
	}
}

// wide times each shape beside a quarter of itself. Quadratic growth would give 16x.
func (b *bench) wide() error {
	for i, s := range b.shapes() {
		if !b.only.MatchString(s.title) {
			continue
		}
		var jobs []job
		for _, size := range []int{s.size, s.size / 4} {
			dir := b.path("wide", fmt.Sprint(i, "-", size))
			if _, err := os.Stat(dir); err != nil {
				files, err := s.files(size)
				if err == nil {
					err = files.Save(dir + ".part")
				}
				if err == nil {
					err = os.Rename(dir+".part", dir)
				}
				if err != nil {
					return err
				}
			}
			j := b.perfql(s.args(dir)...)
			j.name, j.stdin = "a quarter of it", s.stdin
			jobs = append(jobs, j)
		}
		if err := b.compare(s.title, b.rounds, 5, jobs[0], jobs[1]); err != nil {
			return err
		}
	}
	return nil
}
