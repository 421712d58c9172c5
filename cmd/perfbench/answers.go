package main

import "path/filepath"

func (b *bench) answerLines() []line {
	return []line{
		{"`run hotspots`", b.hotspots},
	}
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
