package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

// choose fills two temporary tables, which the SQL of the details reads. _matched gets the runs that the filters leave.
// _shown gets those that are diagnosed, if their report is one of the detailed runs'. Both have app, report and run.
func (b *builder) choose(filters engine.Params, detailed []*run) {
	chosen := engine.Params{"which": "sides"}
	for name, value := range filters {
		if name != "top" {
			chosen[name] = value
		}
	}
	if _, isNamed := filters["run"]; isNamed {
		chosen["which"] = "all"
	}
	b.keep("_matched", b.parse("matched"), chosen)
	var reports []string
	for _, r := range detailed {
		reports = append(reports, sqltext.Quote(r.Report()))
	}
	b.query("CREATE OR REPLACE TEMP TABLE _shown AS SELECT app, report, run FROM _matched " +
		"WHERE is_chosen AND report IN (" + strings.Join(reports, ", ") + ")")
}

// addChecks gives each run what perfql check says of it, and the page its count of older versions.
func (b *builder) addChecks(page *findings) {
	checks := b.rows("checks").by(1)
	for _, r := range page.runs {
		r.checks = checksOf(r, checks[key{r.Report()}])
	}
	for _, row := range b.rows("older").rows {
		page.OlderVersions = int(number(row[0].String))
		page.BeyondTop = int(number(row[1].String)) - len(page.runs)
	}
}

// checksOf returns sentences on the rows of a run's report, less those that its diagnosis already has.
func checksOf(r *run, checks result) (sentences []string) {
	const most = 5
	for _, row := range checks.rows {
		label := checks.text(row, "run")
		sentence := checks.text(row, "problem")
		if label != r.diagnosis.Run && label != "" {
			sentence = "in the run " + label + ", " + sentence
		} else if slices.ContainsFunc(r.diagnosis.Doubts, func(d engine.Doubt) bool { return isSaidIn(sentence, d.Doubt) }) {
			continue
		}
		opening := "The check warns: "
		if checks.text(row, "severity") == "error" {
			opening = "The figures contradict each other: "
		}
		sentences = append(sentences, opening+sentence+".")
	}
	if len(sentences) > most+1 {
		sentences = append(sentences[:most], fmt.Sprintf("perfql check lists %d more.", len(sentences)-most))
	}
	return sentences
}

// isSaidIn reports whether a doubt quotes a warning, as it does those of the loader.
func isSaidIn(warning, doubt string) bool {
	return strings.Contains(strings.ToLower(doubt), strings.ToLower(warning))
}

// addDetails gives the chosen runs their tables and flame graphs, and the applications their scaling.
func (b *builder) addDetails(page *findings, ofScaling engine.Params) {
	details := b.details()
	flames := b.flames()
	for _, r := range page.runs {
		r.Details = details[r.key()]
		r.Flame = flames[r.key()]
	}
	scaling := b.scaling(ofScaling)
	for _, a := range page.Apps {
		a.Scaling = scaling[a.Name]
	}
}

// parse returns a file of queries/page as a query that takes parameters and filters.
func (b *builder) parse(name string) *queries.Query {
	q, err := queries.Parse("", "", queries.Internal("page/"+name))
	b.err = cmp.Or(b.err, err)
	return q
}

// rows runs a file of queries/page.
func (b *builder) rows(name string) result { return b.query(queries.Internal("page/" + name)) }

// keep puts a query's rows into a temporary table.
func (b *builder) keep(table string, q *queries.Query, params engine.Params) {
	if b.err != nil {
		return
	}
	keep := func(r *engine.Result) error { return r.Keep(b.ctx) }
	b.err = b.db.Execute(b.ctx, engine.Script{Query: q, Params: params}, keep)
	b.query("CREATE OR REPLACE TEMP TABLE " + table + " AS FROM " + engine.KeptTable)
}
