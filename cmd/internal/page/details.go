package page

// details is the tables of one run.
type details struct {
	Hotspots *table
}

// details returns those of each run in _shown.
func (b *builder) details() map[key]*details {
	all := map[key]*details{}
	for k, rows := range b.rows("hotspots").by(2) {
		all[k] = &details{Hotspots: newTable(rows,
			column{Heading: "Function", Kind: subjectColumn, source: "short_name", whole: "function"},
			column{Heading: "Time (s)", Kind: mainColumn, source: "clock_s"},
			column{Heading: "Of the wall time (%)", Kind: numberColumn, source: "wall_pct"},
			column{Heading: "Where", Kind: textColumn, source: "location"},
		)}
	}
	return all
}
