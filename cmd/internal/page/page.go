// Package page writes one HTML page of findings. It has no analysis of its own:
// every figure is from a canned query. Style, script and pictures are in the
// page, and its security policy forbids any request.
package page

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/perfql/perfql/cmd/internal/chart"
	"github.com/perfql/perfql/cmd/internal/render"
	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/queries"
)

//go:embed page.html page.css page.js
var assets embed.FS

// Limits that keep the page readable, and small enough to mail.
const (
	maxApps          = 50
	maxReportsPerApp = 8
	maxFindings      = "20"
)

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

// runsQuery marks the runs of the versions that the page is about.
const runsQuery = `-- versions: latest
	SELECT app, report, run, seen FROM _seen($versions, false)`

// choose fills temporary tables: _matched with the runs that the filters leave, _wanted with those of
// the latest versions, _shown with the largest run of each application's latest reports, and _scaled
// with the rows of scaling, which has its own choice of versions.
func (b *builder) choose(filters engine.Params) {
	runs, err := queries.Parse("", "", runsQuery)
	b.err = err
	b.keep("_matched", runs, filters)
	ofReports := maps.Clone(filters)
	maps.DeleteFunc(ofReports, func(name, _ string) bool { return strings.EqualFold(name, "run") || strings.EqualFold(name, "top") })
	b.keep("_scaled", queries.Canned("scaling"), ofReports)
	b.query(`CREATE OR REPLACE TEMP TABLE _wanted AS FROM _matched WHERE seen;
		CREATE OR REPLACE TEMP TABLE _shown AS
		FROM (
			SELECT app, report, run, family, version, workers, wall_s, wall_estimated, repeats, cpu,
			       coalesce(started_at, loaded_at) AS measured_at
			FROM _points() SEMI JOIN _wanted USING (app, report, run) JOIN reports USING (report)
			QUALIFY row_number() OVER (PARTITION BY app, report ORDER BY workers DESC NULLS LAST, run_index DESC, run) = 1
		)
		QUALIFY row_number() OVER (PARTITION BY app ORDER BY measured_at DESC, family, version DESC) <= ` + strconv.Itoa(maxReportsPerApp) + `
			AND dense_rank() OVER (ORDER BY app) <= ` + strconv.Itoa(maxApps))
}

// keep puts a query's rows into a temporary table.
func (b *builder) keep(table string, q *queries.Query, params engine.Params) {
	if b.err != nil {
		return
	}
	b.err = b.db.Execute(b.ctx, engine.Script{Query: q, Params: params}, func(r *engine.Result) error { return r.Keep(b.ctx) })
	b.query("CREATE OR REPLACE TEMP TABLE " + table + " AS FROM " + engine.KeptTable)
}

// top returns SQL for the first rows of a canned query in each run shown, after the run's key.
// The columns themselves settle ties.
func top(columns, macro, order, n string) string {
	order += ", " + columns
	return "SELECT report, run, " + columns + " FROM " + macro + "(versions := 'all') SEMI JOIN _shown USING (app, report, run) " +
		"QUALIFY row_number() OVER (PARTITION BY report, run ORDER BY " + order + ") <= " + n + " ORDER BY " + order
}

// count returns how many reports some runs are from, or "" for none.
func (b *builder) count(runs string) string {
	rows := b.query("SELECT count(DISTINCT report) AS n FROM " + runs + " HAVING n > 0").rows
	if len(rows) == 0 {
		return ""
	}
	return rows[0][0].String
}

func (b *builder) document() *document {
	doc := &document{}
	// A few findings from each report, so that one slow code does not fill the list.
	doc.Findings = newTable(b.query(`SELECT speedup, gain_s, kind, target, advice, report, run
		FROM opportunities(versions := 'all') JOIN (SELECT app, report, family, version FROM _shown) USING (app, report)
		QUALIFY row_number() OVER (PARTITION BY report ORDER BY speedup DESC, kind, target, gain_s DESC, advice, run)
			<= greatest(3, ` + maxFindings + ` // (SELECT count(*) FROM _shown))
		ORDER BY speedup DESC, family, version, kind, target, gain_s DESC, advice, run LIMIT ` + maxFindings))
	doc.Overview = newTable(b.query(`SELECT * EXCLUDE (wall_estimated, family, version)
			REPLACE (run || CASE WHEN wall_estimated THEN ' (wall time estimated)' ELSE '' END AS run)
		FROM overview() JOIN (SELECT app, report, family, version FROM _shown) USING (app, report)
		ORDER BY family, version, workers, run, app LIMIT 500`))
	doc.Omitted = b.count("_wanted ANTI JOIN _shown USING (report)")
	doc.Older = b.count("_matched WHERE NOT seen")

	hotspots := b.query(top("function, module, clock_s, wall_pct, coverage_pct, threads", "hotspots", "clock_s DESC NULLS LAST", "15")).by(2)
	loops := b.query(top("loop_id, function, location, clock_s, wall_pct, vectorization_pct", "hot_loops", "clock_s DESC NULLS LAST", "10")).by(2)
	regions := b.query(top("function, location, region, time_s, sync_s, overhead_pct, speedup", "imbalance", "sync_s DESC", "10")).by(2)
	balance := b.query(top("worker, useful_s, mpi_s, openmp_s, load_balance, communication, parallel_efficiency",
		"load_balance", "level <> 'run', level, rank, process, thread", "65")).by(2)
	frames := b.query(flameQuery).by(2)
	scaling := b.query(`SELECT app, report, run, workers, wall_s, speedup, efficiency, serial_fraction, ideal, baseline
		FROM _scaled JOIN _versions() USING (report) SEMI JOIN _shown USING (app, family)
		ORDER BY min((family, version)) OVER (PARTITION BY app, baseline), baseline, workers, family, version, run`).by(1)

	for _, row := range b.query(`SELECT app, report, run, concat_ws(', ', workers || ' workers',
			CASE WHEN wall_estimated THEN 'about ' ELSE '' END || round(wall_s, 2) || ' s', 'the median of ' || nullif(repeats, 1) || ' repeats', cpu)
			FROM _shown ORDER BY app, family, version`).rows {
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
