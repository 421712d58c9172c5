package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/internal/suggest"
	"github.com/perfql/perfql/queries"
)

// Unless the parameter top is given, a diagnosis has from fewestCosts to mostCosts costs.
// Those beyond the fewest must take notablePct of the run.
const (
	fewestCosts = 3
	mostCosts   = 5
	notablePct  = 3
)

// WhyParams lists the parameters that Why takes.
func WhyParams() []queries.Param {
	return []queries.Param{
		{Name: "function", Doc: "all about this function, by its full or short name"},
		{Name: "loop", Doc: "all about the loop with this id"},
		{Name: "report", Doc: "only this report; * matches any text"},
		{Name: "app", Doc: "only this application"},
		{Name: "run", Doc: "this run, in place of each report's largest"},
		{Name: "top", Doc: "so many costs of one report, or so many of several reports"},
		{Name: "versions", Doc: "all for every version of a report"},
	}
}

// Why diagnoses the largest run of each report, or each side of one that compares several, and returns those with
// most to gain first. WhyParams lists its parameters.
// With function or loop it returns the reports that have that code, and fills in Code.
// What it leaves out goes to Options.Notify.
func (db *DB) Why(ctx context.Context, params Params) ([]Diagnosis, error) {
	question, err := parseQuestion(params)
	if err != nil {
		return nil, err
	}
	reader := &whyReader{db: db, filters: question.filters}
	var all []Diagnosis
	if question.kind == "" {
		all, err = reader.overview(ctx)
	} else {
		all, err = reader.withCode(ctx, question)
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(a, b Diagnosis) int { return cmp.Compare(b.gainPct(), a.gainPct()) })
	return db.limit(all, question.top), nil
}

// question is the parameters of Why, checked.
type question struct {
	// kind is function or loop, and name says which one. Both are "" for the whole run.
	kind, name string
	top        *int
	filters    Params
}

func parseQuestion(params Params) (question, error) {
	q := question{filters: Params{}}
	var known []string
	for _, p := range WhyParams() {
		known = append(known, p.Name)
	}
	for _, given := range slices.Sorted(maps.Keys(params)) {
		name := strings.ToLower(given)
		value := params[given]
		switch {
		case !slices.Contains(known, name):
			hint := cmp.Or(suggest.Near(given, known), ";")
			return q, paramErrorf("no parameter %q%s the parameters are %s", given, hint, strings.Join(known, ", "))
		case name == "top":
			top, err := strconv.Atoi(value)
			if err != nil || top < 1 {
				return q, paramErrorf("the parameter top must be a whole number above 0, not %q", value)
			}
			q.top = &top
		case name == "function" || name == "loop":
			if q.kind != "" {
				return q, paramErrorf("give the parameter function or loop, not both")
			}
			q.kind = name
			q.name = value
		default:
			q.filters[name] = value
		}
	}
	if _, err := strconv.ParseInt(q.name, 10, 64); q.kind == "loop" && err != nil {
		return q, paramErrorf("the parameter loop must be a loop's number, not %q", q.name)
	}
	return q, nil
}

func paramErrorf(format string, args ...any) error {
	return &ParamError{Message: fmt.Sprintf(format, args...)}
}

// gainPct is what diagnoses are sorted by. An unknown gain comes last.
func (d Diagnosis) gainPct() float64 {
	if d.MostToGain == nil || d.MostToGain.GainPct == nil {
		return -1
	}
	return *d.MostToGain.GainPct
}

// limit applies the parameter top: to the costs of one report, or else to the reports.
func (db *DB) limit(all []Diagnosis, top *int) []Diagnosis {
	for i := range all {
		d := &all[i]
		count := min(fewestCosts, len(d.Costs))
		for count < min(mostCosts, len(d.Costs)) && d.Costs[count].SharePct >= notablePct {
			count++
		}
		if top != nil && len(all) == 1 {
			count = min(*top, len(d.Costs))
		}
		d.MoreCosts = len(d.Costs) - count
		d.Costs = d.Costs[:count]
	}
	if top == nil || *top >= len(all) {
		return all
	}
	db.store.Notify(fmt.Sprintf("why shows %d of %d reports", *top, len(all)))
	return all[:*top]
}
