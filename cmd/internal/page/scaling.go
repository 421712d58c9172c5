package page

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/perfql/perfql/engine"
)

// mostSeries of an application are shown: those that end with the lowest efficiency.
const mostSeries = 20

// scaling is how one application scales.
type scaling struct {
	Series []series
	// LeftOut counts the series beyond those.
	LeftOut int
}

// series is one curve, with the code to blame for what one of its points loses.
type series struct {
	// Law is strong or weak. Baseline and Last name the runs at the ends.
	Law, Baseline, Last string
	// LastWorkers and BlamedWorkers are words, such as "8 workers".
	LastWorkers, BlamedWorkers string
	Curve                      figure
	Blame, Points              *table
}

// scaling returns that of each application that has a series. params are for the query scaling.
func (b *builder) scaling(params engine.Params) map[string]*scaling {
	params = b.forWholeCurves(params)
	b.keep("_scaled", b.parse("scaling"), params)
	points := b.rows("points")
	if len(points.rows) == 0 {
		return nil
	}
	b.keep("_blamed", b.parse("blame"), params)
	blamed := b.query("FROM _blamed ORDER BY app, series, place").
		maskedIn("title").groupedBy("app", "series")

	all := map[string]*scaling{}
	for app, ofApp := range points.groupedBy("app") {
		bySeries := ofApp.groupedBy("series")
		s := &scaling{LeftOut: max(0, len(bySeries)-mostSeries)}
		for i := range len(bySeries) - s.LeftOut {
			place := strconv.Itoa(i + 1)
			s.Series = append(s.Series, newSeries(bySeries[key{place}], blamed[key{app[0], place}]))
		}
		all[app[0]] = s
	}
	return all
}

// forWholeCurves takes away the filter report, which would cut a curve that goes through several reports.
// If that filter chose an older version, the version still takes the place of the latest.
func (b *builder) forWholeCurves(params engine.Params) engine.Params {
	if _, isFiltered := params["report"]; !isFiltered {
		return params
	}
	params = maps.Clone(params)
	delete(params, "report")
	if _, isGiven := params["versions"]; isGiven {
		return params
	}
	switch older := b.rows("older-shown").rows; {
	case len(older) == 1:
		params["versions"] = older[0][0].String
	case len(older) > 1:
		params["versions"] = "all"
	}
	return params
}

func newSeries(points, blamed result) series {
	last := points.where("is_last")
	point := points.where("is_blamed")
	s := series{
		Law: last.first("law"), Baseline: pointName(points), Last: pointName(last),
		LastWorkers: last.first("title"), BlamedWorkers: point.first("title"),
		Curve:  newFigure("scaling", points),
		Points: pointsTable(points),
	}
	s.Blame = newTable(blamed,
		column{Heading: "Function", Kind: subjectColumn, source: "title", whole: "function"},
		column{Heading: "Lost (s)", Kind: mainColumn, source: "lost_s"},
		column{Heading: "Why", Kind: wordColumn, source: "cause"},
		column{Heading: "Where", Kind: proseColumn, source: "location"},
	)
	if s.Blame != nil {
		s.Blame.Note = strings.TrimSpace(onLosses(point, blamed)+" "+point.first("doubt")) + onNearestSymbols(blamed)
		s.Blame.LeftOut = leftOut(blamed, "Functions that lose less", "function-scaling")
	}
	return s
}

// onLosses sets what the functions lose against what their run loses, lest a bystander be taken for the culprit.
func onLosses(point, blamed result) string {
	lost := number(point.first("lost_s"))
	shown := rounded(point.first("lost_s"))
	explained := 0.0
	for _, seconds := range blamed.texts("lost_s") {
		explained += number(seconds)
	}
	switch {
	case lost <= 0:
		return "The run as a whole loses nothing: other code makes up for these."
	case explained < lost/2:
		return "These explain less than half of the " + shown + " s that the run loses."
	}
	return "The run loses " + shown + " s. Threads may lose time at once, so these need not add up."
}

// pointName names the run of the first row, as the query scaling names a baseline.
func pointName(points result) string { return points.first("report") + ":" + points.first("run") }

func pointsTable(points result) *table {
	listed := points.where("is_listed")
	decimals := decimalsOf(listed.texts("wall_s"))
	seconds := func(heading, source string) column {
		heading += " (s)"
		return column{Heading: heading, Kind: numberColumn, source: source, decimals: decimals, omitsZeros: true}
	}
	columns := []column{
		{Heading: "Workers", Kind: subjectColumn, source: "title"},
		{Heading: "Speed-up (×)", Kind: mainColumn, source: "speedup", decimals: 2},
		{Heading: "Efficiency (%)", Kind: numberColumn, source: "efficiency_pct", decimals: 1},
		seconds("Wall time", "wall_s"),
		seconds("Lost in all", "lost_s"),
		seconds("To idle workers", "serial_s"),
		seconds("To MPI", "mpi_s"),
		seconds("To waiting threads", "openmp_s"),
		seconds("To more work", "more_work_s"),
		seconds("To time not sampled", "unsampled_s"),
	}
	for _, heading := range []string{"Report", "Run"} {
		source := strings.ToLower(heading)
		if len(listed.groupedBy(source)) > 1 {
			columns = append(columns, column{Heading: heading, Kind: wordColumn, source: source})
		}
	}
	t := newTable(listed, append(columns, column{Heading: "Doubt", Kind: proseColumn, source: "doubt"})...)
	if n := len(points.rows) - len(listed.rows); n > 0 {
		t.LeftOut = fmt.Sprintf("More efficient points are on the curve, but left out of this table: %d.", n)
	}
	return t
}
