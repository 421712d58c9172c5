package main

import (
	"path/filepath"
	"slices"
)

func (b *bench) answerLines() []line {
	const (
		pages     = "maqao/2026.0/cp2k-html/master"
		directory = "maqao/2.20/titanic/python3.9"
	)
	return []line{
		{"`why` on cp2k-html/master", b.answer(8, pages, "why")},
		{"`why` on titanic/python3.9", b.answer(6, directory, "why")},
		{"`why` on the five tables", b.answer(4, "tables", "why")},
		{"`run hotspots` on titanic/python3.9", b.answer(4, directory, "run", "hotspots")},
	}
}

// answer returns the function that times a command on a real report, against a limit in DuckDB's starts.
func (b *bench) answer(limit float64, report string, command ...string) func(title string) error {
	return func(title string) error {
		args := append(slices.Clone(command), filepath.Join(b.shared, "reports", report))
		return b.compare(title, 5*b.rounds, limit, b.perfql(args...), b.start())
	}
}
