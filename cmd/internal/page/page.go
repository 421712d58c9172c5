// Package page writes one HTML page of findings. It has no analysis of its own:
// every figure is from a canned query, by way of the SQL in queries/page.
// Style, script and pictures are in the page, and its security policy forbids any request.
package page

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"maps"
	"regexp"
	"strings"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

//go:embed page.html page.css page.js
var assets embed.FS

type document struct {
	Findings *table
	Overview *table
	Apps     []*app
	Omitted  string // how many reports have no section
	Older    string // how many are left out because they have a later version
}

type app struct {
	Name    string
	Curves  template.HTML
	Scaling *table
	Runs    []*run
}

type run struct {
	Report, Label, Facts              string
	Hotspots, Loops, Regions, Balance *table
	Flame                             *flame
}

// Build returns the page for the reports in db that the filters report and app leave.
func Build(ctx context.Context, db *engine.DB, filters engine.Params) ([]byte, error) {
	b := builder{ctx: ctx, db: db}
	b.choose(filters)
	doc := b.document()
	if b.err != nil {
		return nil, b.err
	}
	if len(doc.Apps) == 0 {
		return nil, errors.New("there is no report to write of")
	}
	t, err := template.ParseFS(assets, "page.html", "page.css", "page.js")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, doc)
	return out.Bytes(), err
}

// choose fills temporary tables: _matched with the runs that the filters leave, _wanted with those of
// the latest versions, _shown with the largest run of each application's latest reports, and _scaled
// with the rows of scaling, which has its own choice of versions.
func (b *builder) choose(filters engine.Params) {
	runs, err := queries.Parse("", "", queries.Internal("page/matched"))
	b.err = err
	b.keep("_matched", runs, filters)
	ofReports := maps.Clone(filters)
	maps.DeleteFunc(ofReports, func(name, _ string) bool { return strings.EqualFold(name, "run") || strings.EqualFold(name, "top") })
	b.keep("_scaled", queries.Canned("scaling"), ofReports)
	b.rows("choose")
}

// rows runs a file of queries/page.
func (b *builder) rows(name string) result {
	return b.query(queries.Internal("page/" + name))
}

// keep puts a query's rows into a temporary table.
func (b *builder) keep(table string, q *queries.Query, params engine.Params) {
	if b.err != nil {
		return
	}
	b.err = b.db.Execute(b.ctx, engine.Script{Query: q, Params: params}, func(r *engine.Result) error { return r.Keep(b.ctx) })
	b.query("CREATE OR REPLACE TEMP TABLE " + table + " AS FROM " + engine.KeptTable)
}

func (b *builder) document() *document {
	doc := &document{}
	doc.Findings = newTable(b.rows("findings"))
	doc.Overview = newTable(b.rows("overview"))
	for _, row := range b.rows("left-out").rows {
		doc.Omitted = row[0].String
		doc.Older = row[1].String
	}

	hotspots := b.rows("hotspots").by(2)
	loops := b.rows("loops").by(2)
	regions := b.rows("regions").by(2)
	balance := b.rows("balance").by(2)
	frames := b.rows("flame").by(2)
	scaling := b.rows("scaling").by(1)

	for _, row := range b.rows("sections").rows {
		if n := len(doc.Apps); n == 0 || doc.Apps[n-1].Name != render.Visible(row[0].String) {
			series := scaling[key{row[0].String}]
			doc.Apps = append(doc.Apps, &app{Name: render.Visible(row[0].String), Curves: b.curves(series), Scaling: newTable(series.without("ideal"))})
		}
		a, k := doc.Apps[len(doc.Apps)-1], key{row[1].String, row[2].String}
		r := &run{
			Report: render.Visible(row[1].String), Label: render.Visible(row[2].String), Facts: render.Visible(row[3].String), Flame: newFlame(frames[k]),
			Hotspots: newTable(hotspots[k]), Loops: newTable(loops[k]), Regions: newTable(regions[k]),
		}
		if len(balance[k].rows) > 1 {
			r.Balance = newTable(balance[k])
		}
		a.Runs = append(a.Runs, r)
	}
	return doc
}

func (b *builder) curves(series result) template.HTML {
	if len(series.rows) < 2 || b.err != nil {
		return ""
	}
	c, err := chart.New("Speed-up against the ideal", queries.Canned("scaling").Chart, series.source())
	if b.err = err; err != nil {
		return ""
	}
	svg, err := c.Image("svg", 720)
	b.err = err
	// The library escapes the picture's text. Within HTML, it needs no namespaces.
	return template.HTML(regexp.MustCompile(` xmlns(:xlink)?="[^"]*"`).ReplaceAll(svg, nil))
}
