package compare

import (
	"context"
	"slices"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/schema"
)

// source gives the times and the costs in some reports. It reads each only when it is first needed.
type source struct {
	db       *script.Session
	reports  []string
	profiles map[string]profile
}

func newSource(db *script.Session, operands []Operand) *source {
	return &source{db: db, reports: reportsOf(operands), profiles: map[string]profile{}}
}

func (s *source) profile(ctx context.Context, query string) (profile, error) {
	if s.profiles[query] == nil {
		p, err := readProfile(ctx, s.db, query, s.reports)
		if err != nil {
			return nil, err
		}
		s.profiles[query] = p
	}
	return s.profiles[query], nil
}

// table is the code of one kind in several configurations, measured in the same way.
type table struct {
	kind    string
	unit    string
	sides   []side
	scales  []scale
	matches []match
	// note says by what the code is measured, unless that is the slowest thread's time.
	note string
}

// lacking returns the positions of the sides that have no rows, where another has some.
func (t *table) lacking() []int {
	var positions []int
	for position, s := range t.sides {
		if len(s.items) == 0 && len(t.matches) > 0 {
			positions = append(positions, position)
		}
	}
	return positions
}

// measure returns a table for each kind of code.
func (s *source) measure(ctx context.Context, configs []*config) ([]*table, error) {
	b, reason := basisOf(configs)
	var tables []*table
	code := map[string][]side{}
	for _, kind := range codeKinds {
		isTimed := b == byClock || kind == regionKind
		query := "diff/costs"
		if isTimed {
			query = "diff/items"
		}
		p, err := s.profile(ctx, query)
		if err != nil {
			return nil, err
		}
		var t *table
		if isTimed {
			t = timeTable(p, kind, configs)
		} else {
			t = costTable(p, kind, configs, b)
			t.note = reason
		}
		tables = append(tables, t)
		code[kind] = t.sides
	}
	matches := matchCode(code)
	for _, t := range tables {
		t.matches = matches[t.kind]
	}
	return tables, ctx.Err()
}

func timeTable(p profile, kind string, configs []*config) *table {
	t := &table{kind: kind, unit: schema.Seconds}
	hidesSerial := slices.ContainsFunc(configs, func(c *config) bool { return !p.hasSlowest(c, kind) })
	if hidesSerial {
		t.note = kind + " rows compare time_s, which hides serial code: a side lacks the slowest thread's time"
	}
	for _, c := range configs {
		code := p.side(c, kind, hidesSerial)
		if len(c.walls) > 0 {
			code.limit = slices.Max(c.walls)
		}
		t.sides = append(t.sides, code)
		s := scale{total: median(c.walls).Float64}
		if kind != regionKind { // Regions are timed by a clock, so counting samples adds no error.
			s.period = c.samplePeriod
		}
		t.scales = append(t.scales, s)
	}
	return t
}

func costTable(p profile, kind string, configs []*config, b basis) *table {
	t := &table{kind: kind, unit: configs[0].unit(b)}
	for _, c := range configs {
		t.sides = append(t.sides, p.side(c, kind, b == byShare))
		t.scales = append(t.scales, scale{total: c.total(b), period: c.sampleSize(b), isExact: c.measure.isExact})
	}
	return t
}

// wholeRuns returns a table of one match: the wall times or, where a side has none, the total costs if those are alike.
func wholeRuns(configs []*config, name string) *table {
	t := &table{kind: runKind, unit: schema.Seconds, scales: make([]scale, len(configs))}
	m := match{name: name}
	for _, c := range configs {
		m.times = append(m.times, c.walls)
	}
	lacksWall := slices.ContainsFunc(configs, func(c *config) bool { return c.walls == nil })
	if b, _ := basisOf(configs); lacksWall && b == byCost {
		t.note = "the run is compared by its total over all threads, since a side has no wall time"
		t.unit = configs[0].unit(b)
		m.name += " (total)"
		for position, c := range configs {
			m.times[position] = c.costs
			t.scales[position].isExact = c.measure.isExact
		}
	}
	m.label = m.name
	t.matches = []match{m}
	return t
}
