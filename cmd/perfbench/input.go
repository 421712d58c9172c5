package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// input returns the path of a made-up file or folder, which write makes unless an earlier call of perfbench has.
func (b *bench) input(name string, write func(path string) error) (string, error) {
	path := b.path("inputs", name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	// An input that was interrupted must not pass for a whole one.
	unfinished := fmt.Sprint(path, ".", os.Getpid(), ".part")
	if err := write(unfinished); err != nil {
		return "", err
	}
	return path, os.Rename(unfinished, path)
}

// start returns the job that shows how long DuckDB takes to do nothing.
func (b *bench) start() job {
	j := b.duckdb("-c", "select 1")
	j.name = "DuckDB's start"
	return j
}

// wantAnswer checks what a query gives for some input, so that no time is gained by loading less than all of it.
// The query has one value, and source is a PATH, or --db and a file.
func (b *bench) wantAnswer(query string, want int64, source ...string) error {
	args := append([]string{"query", "SELECT round((" + query + "))::BIGINT", "-f", "csv", "--no-header"}, source...)
	got, err := b.output(b.perfql(args...).args...)
	if err == nil && got != fmt.Sprint(want) {
		return fmt.Errorf("%s gives %s for %s, and not %d", query, got, source, want)
	}
	return err
}

// memoryRow prints a line for a target on memory.
func (b *bench) memoryRow(title string, ours measure, limitMebibytes float64) {
	target := fmt.Sprintf("under %.0f MiB", limitMebibytes)
	if ours.mebibytes >= limitMebibytes {
		target += ", **missed**"
	}
	fmt.Fprintf(b.out, "| %s | %v | | | | %s |\n", title, ours, target)
}
