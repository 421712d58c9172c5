package compare

import (
	"context"
	"database/sql"
	"slices"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/queries"
)

// item is one row of a run: a category, module, function, loop or region.
type item struct {
	repeat      int     // the position of its run among its configuration's
	amount      float64 // its time, cost or share
	module      string
	name        string // of the function or category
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
}

// measuredItem is a row of queries/diff/items.sql. Which of its times counts depends on the other side.
type measuredItem struct {
	item
	clock, share float64
	hasSlowest   bool
}

type runAndKind struct{ report, run, kind string }

// profile is all items of two reports.
type profile map[runAndKind][]measuredItem

func readProfile(ctx context.Context, db *script.Session, old, next string) (profile, error) {
	p := profile{}
	scan := func(rows *sql.Rows) error {
		var key runAndKind
		var m measuredItem
		err := rows.Scan(&key.report, &key.kind, &m.module, &m.name, &m.id, &key.run, &m.file, &m.first, &m.last,
			&m.location, &m.outer, &m.clock, &m.hasSlowest, &m.share)
		if err != nil {
			return err
		}
		p[key] = append(p[key], m)
		return nil
	}
	err := db.Each(ctx, scan, queries.Internal("diff/items"), old, next)
	return p, err
}

// hasSlowest reports whether a configuration's items of a kind, if it has any, have their slowest thread's time.
func (p profile) hasSlowest(c *config, kind string) bool {
	items := p[runAndKind{c.report, c.runs[0], kind}]
	return len(items) == 0 || slices.ContainsFunc(items, func(m measuredItem) bool { return m.hasSlowest })
}

// side returns a configuration's items of a kind, timed on the clock or else by their share of the samples.
func (p profile) side(c *config, kind string, bySlowest bool) side {
	s := side{repeats: len(c.runs)}
	for repeat, run := range c.runs {
		for _, m := range p[runAndKind{c.report, run, kind}] {
			m.repeat = repeat
			m.amount = m.share
			if bySlowest {
				m.amount = m.clock
			}
			s.items = append(s.items, m.item)
		}
	}
	return s
}

// costedItem is a row of queries/diff/costs.sql.
type costedItem struct {
	item
	cost, coverage float64
}

// costs is all items of two reports that have a share of their run.
type costs map[runAndKind][]costedItem

func readCosts(ctx context.Context, db *script.Session, old, next string) (costs, error) {
	all := costs{}
	scan := func(rows *sql.Rows) error {
		var key runAndKind
		var m costedItem
		err := rows.Scan(&key.report, &key.kind, &m.module, &m.name, &m.id, &key.run, &m.file, &m.first, &m.last,
			&m.location, &m.outer, &m.cost, &m.coverage)
		all[key] = append(all[key], m)
		return err
	}
	err := db.Each(ctx, scan, queries.Internal("diff/costs"), old, next)
	return all, err
}

// side returns a configuration's items of a kind, by their cost or by their share.
func (all costs) side(c *config, kind string, b basis) side {
	s := side{repeats: len(c.runs)}
	for repeat, run := range c.runs {
		for _, m := range all[runAndKind{c.report, run, kind}] {
			m.repeat = repeat
			m.amount = m.cost
			if b == byShare {
				m.amount = m.coverage
			}
			s.items = append(s.items, m.item)
		}
	}
	return s
}
