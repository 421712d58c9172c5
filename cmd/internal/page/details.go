package page

import (
	"fmt"
	"slices"

	"github.com/perfql/perfql/cmd/internal/render"
)

// details is the tables of one run. What has nothing to say is nil.
type details struct {
	Hotspots, Loops, Regions *table
	Balance                  *balance
	Activity                 *activity
}

// details returns those of each run in _shown.
func (b *builder) details() map[key]*details {
	all := map[key]*details{}
	eachRun := func(file string, add func(*details, result)) {
		for k, rows := range b.rows(file).maskedIn("title", "location").groupedBy("report", "run") {
			if all[k] == nil {
				all[k] = &details{}
			}
			add(all[k], rows)
		}
	}
	b.rows("nearest")
	eachRun("hotspots", func(d *details, rows result) { d.Hotspots = hotspotsTable(rows) })
	eachRun("loops", func(d *details, rows result) { d.Loops = loopsTable(rows) })
	eachRun("regions", func(d *details, rows result) { d.Regions = regionsTable(rows) })
	eachRun("balance", func(d *details, rows result) { d.Balance = newBalance(rows) })
	eachRun("activity", func(d *details, rows result) { d.Activity = newActivity(rows) })
	return all
}

// sizeColumns rank code by its seconds or, in a profile without any, by its share.
func sizeColumns(rows result) []column {
	share := column{Heading: "Of the profile (%)", Kind: numberColumn, source: "coverage_pct", decimals: 1}
	if !rows.has("clock_s") {
		share.Kind = mainColumn
		return []column{share}
	}
	return []column{
		{Heading: "Time (s)", Kind: mainColumn, source: "clock_s"},
		{Heading: "Of the wall time (%)", Kind: numberColumn, source: "wall_pct", decimals: 1},
		share,
	}
}

func hotspotsTable(rows result) *table {
	columns := []column{{Heading: "Function", Kind: subjectColumn, source: "title", whole: "function"}}
	columns = append(columns, sizeColumns(rows)...)
	if heading := costHeading(rows.first("unit"), rows.has("clock_s")); heading != "" {
		columns = append(columns, column{Heading: heading, Kind: numberColumn, source: "cost"})
	}
	columns = append(columns,
		column{Heading: "Threads", Kind: numberColumn, source: "threads"},
		column{Heading: "Where", Kind: textColumn, source: "location"},
	)
	t := newTable(rows, columns...)
	t.Note = "A function's figures are without its callees."
	switch {
	case rows.hasTrue("is_slowest"):
		t.Note += " Its time is that of its slowest thread, so times need not add up to the wall time."
	case rows.has("clock_s"):
		t.Note += " The report does not give the slowest thread's time, so serial code may cost more than it seems to."
	}
	t.Note += onNearestSymbols(rows)
	t.LeftOut = leftOut(rows, "Functions that cost less", "hotspots")
	return t
}

// costHeading is empty where the cost would add nothing to the time.
func costHeading(unit string, hasTime bool) string {
	switch {
	case unit != "s" && unit != "":
		return "Cost (" + render.Visible(unit) + ")"
	case hasTime:
		return ""
	case unit == "s":
		return "Time of all threads (s)"
	}
	return "Cost (unit unknown)"
}

func loopsTable(rows result) *table {
	decimals := decimalsOf(rows.texts("clock_s"))
	t := newTable(rows, slices.Concat(
		[]column{{Heading: "Loop", Kind: subjectColumn, source: "title", whole: "function"}},
		sizeColumns(rows),
		[]column{
			{Heading: "Most to gain (s)", Kind: numberColumn, source: "gain_s", decimals: decimals},
			{Heading: "Limited by", Kind: wordColumn, source: "limited_by"},
			{Heading: "Where", Kind: textColumn, source: "location"},
			{Heading: "Evidence", Kind: proseColumn, source: "evidence"},
			{Heading: "Advice", Kind: proseColumn, source: "remedy"},
		},
	)...)
	t.Note = "A loop is hot if it takes 1% of the wall time or of the profile, without its nested loops."
	if !rows.hasTrue("is_analysed") {
		t.Note += " The report has no static analysis of these, so what limits them is unknown."
	}
	t.Note += onNearestSymbols(rows)
	kind := "Loops that are not hot"
	if moreHot := int(number(rows.first("hot"))) - len(rows.rows); moreHot > 0 {
		kind = fmt.Sprintf("Loops that cost less, %d of them hot,", moreHot)
	}
	t.LeftOut = leftOut(rows, kind, "hot-loops")
	return t
}

func regionsTable(rows result) *table {
	t := newTable(rows,
		column{Heading: "Region in", Kind: subjectColumn, source: "title", whole: "function"},
		column{Heading: "Waiting (s)", Kind: mainColumn, source: "sync_s"},
		column{Heading: "Time (s)", Kind: numberColumn, source: "time_s"},
		column{Heading: "Overhead (%)", Kind: numberColumn, source: "overhead_pct", decimals: 1},
		column{Heading: "Speed-up if balanced (×)", Kind: numberColumn, source: "speedup", decimals: 3},
		column{Heading: "Where", Kind: textColumn, source: "location"},
	)
	t.Note = "Waiting is a mean over threads. The speed-up is that of the whole run."
	t.LeftOut = leftOut(rows, "Regions that wait less", "imbalance")
	return t
}

// onNearestSymbols returns a sentence to add to a note, if any row's name is in doubt.
func onNearestSymbols(rows result) string {
	if !rows.hasTrue("is_nearest") {
		return ""
	}
	return " “Near” marks a name that may be only a library's nearest symbol."
}

// leftOut counts what the column total has beyond the rows, and names the canned query that has it all.
func leftOut(rows result, kind, query string) string {
	n := int(number(rows.first("total"))) - len(rows.rows)
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("%s are left out: %d. The query %s lists all.", kind, n, query)
}
