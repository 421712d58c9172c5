package main

import "fmt"

func (b *bench) pageLines() []line {
	return []line{
		{"`load` of 110 folders of pages", b.loadHTML},
	}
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
