package compare

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/queries"
)

// item is one row of a run: a category, module, function, loop or region.
type item struct {
	repeat      int     // the position of its run among its configuration's
	amount      float64 // its time, cost or share
	module      string
	name        string // of the function or category
	key         string // a function's code_key
	shortName   string // of a function
	role        string // of a function
	isNearest   bool   // a function's name may be only its library's nearest symbol
	id          string // a loop's id, or a region's address
	file        string
	first, last int64 // its lines; 0 if unknown
	location    string
	outer       bool // a loop with others inside
}

// side is the items of one kind in all repeats of one configuration.
type side struct {
	repeats int
	items   []item
	// limit is the most that a sum of its items can be, or 0 if that is unknown.
	limit float64
}

// storedItem is a row of queries/diff/items.sql or costs.sql. Which figure counts depends on the other sides.
type storedItem struct {
	item
	// whole is its time on the clock, or its cost. share is its time by the samples, or its coverage.
	whole, share float64
	hasSlowest   bool
}

type runAndKind struct{ report, run, kind string }

// profile is all items of some reports.
type profile map[runAndKind][]*storedItem

// readProfile runs diff/items or diff/costs.
func readProfile(ctx context.Context, db *script.Session, query string, reports []string) (profile, error) {
	p := profile{}
	scan := func(rows *sql.Rows) error {
		var key runAndKind
		var m storedItem
		err := rows.Scan(&key.report, &key.kind, &m.module, &m.name, &m.id, &key.run, &m.file, &m.first, &m.last,
			&m.location, &m.outer, &m.key, &m.shortName, &m.role, &m.isNearest, &m.whole, &m.share, &m.hasSlowest)
		if err != nil {
			return err
		}
		p[key] = append(p[key], &m)
		return nil
	}
	return p, eachOfReports(ctx, db, scan, query, reports)
}

// eachOfReports runs a query of queries/diff, in which ($1) stands for a list of reports.
// Each report gets a parameter of its own, since DuckDB skips the rows of others only for a list of constants.
func eachOfReports(
	ctx context.Context, db *script.Session, scan func(*sql.Rows) error, query string, reports []string,
) error {
	var parameters []string
	var values []any
	for i, report := range reports {
		parameters = append(parameters, "$"+strconv.Itoa(i+1))
		values = append(values, report)
	}
	text := strings.ReplaceAll(queries.Internal(query), "($1)", "("+strings.Join(parameters, ", ")+")")
	return db.Each(ctx, scan, text, values...)
}

// hasSlowest reports whether a configuration's items of a kind, if it has any, have their slowest thread's time.
func (p profile) hasSlowest(c *config, kind string) bool {
	items := p[runAndKind{c.report, c.runs[0], kind}]
	return len(items) == 0 || slices.ContainsFunc(items, func(m *storedItem) bool { return m.hasSlowest })
}

// side returns a configuration's items of a kind, by their share or else by their whole figure.
func (p profile) side(c *config, kind string, byShare bool) side {
	s := side{repeats: len(c.runs)}
	for repeat, run := range c.runs {
		stored := p[runAndKind{c.report, run, kind}]
		s.items = slices.Grow(s.items, len(stored))
		for _, m := range stored {
			it := m.item
			it.repeat = repeat
			it.amount = m.whole
			if byShare {
				it.amount = m.share
			}
			s.items = append(s.items, it)
		}
	}
	return s
}
