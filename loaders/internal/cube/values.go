package cube

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// The metrics that have a meaning of their own.
const (
	timeMetric   = "time"
	visitsMetric = "visits"
	// Scalasca adds to time what threads did not spend at all, since they were outside parallel regions.
	idleMetric = "omp_idle_threads"
)

// metric is a definition in the anchor, with the values read for it.
type metric struct {
	ID       string    `xml:"id,attr"`
	Kind     string    `xml:"type,attr"`
	Name     string    `xml:"uniq_name"`
	Type     string    `xml:"dtype"`
	Unit     string    `xml:"uom"`
	Children []*metric `xml:"metric"`

	hasData bool
	// These are by a node's position, and leave out its callees. They are nil if the metric was not read.
	totals []float64   // Over all locations.
	rows   [][]float64 // For each location, and only where that is needed. A row of zeros may be nil.
}

func (m *metric) isInclusive() bool { return m.Kind == "INCLUSIVE" }

// keepsRow tells where the sum over the threads is not enough.
func (m *metric) keepsRow(n *node) bool {
	return m.Name == timeMetric || m.Name == idleMetric || m.Name == visitsMetric && n.region.isParallel()
}

// profile is what has been read of one archive.
type profile struct {
	file      string
	anchor    *anchor
	indexes   map[string]index // By the metric's id.
	indexSize int64
}

// metric returns nil unless the metric's values have been read.
func (p *profile) metric(name string) *metric {
	for _, m := range p.anchor.metrics {
		if m.Name == name && m.totals != nil {
			return m
		}
	}
	return nil
}

func (p *profile) readDefinitions(file member) (err error) {
	if file.name == anchorName {
		p.anchor, err = readAnchor(file.content)
		return err
	}
	id, isIndex := strings.CutSuffix(file.name, indexSuffix)
	if !isIndex {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(file.content, MaxIndexSize-p.indexSize+1))
	if err != nil {
		return err
	}
	p.indexSize += int64(len(data))
	if p.indexSize > MaxIndexSize {
		return fmt.Errorf("the indexes are larger than the limit of %d MiB", MaxIndexSize>>20)
	}
	p.indexes[id], err = parseIndex(data)
	return err
}

func (p *profile) readValues(file member) error {
	id, isData := strings.CutSuffix(file.name, dataSuffix)
	at := slices.IndexFunc(p.anchor.metrics, func(m *metric) bool { return m.ID == id })
	if !isData || at < 0 {
		return nil
	}
	m := p.anchor.metrics[at]
	x, hasIndex := p.indexes[id]
	if !hasIndex {
		return errors.New("it has no index")
	}
	m.hasData = true
	number, addsUp := typeNamed(m.Type)
	if !addsUp || !slices.Contains([]string{"", "EXCLUSIVE", "INCLUSIVE"}, m.Kind) {
		return nil
	}
	nodes := p.anchor.nodes
	if m.isInclusive() {
		nodes = p.anchor.byFamily
	}
	rows, err := x.rows(nodes)
	if err != nil {
		return err
	}
	data, err := openData(file.content, x.order, len(nodes))
	if err != nil {
		return err
	}
	m.totals = make([]float64, len(nodes))
	m.rows = make([][]float64, len(nodes))
	raw := make([]byte, number.size*len(p.anchor.locations))
	values := make([]float64, len(p.anchor.locations))
	for row, n := range rows {
		if _, err := io.ReadFull(data, raw); err != nil {
			return fmt.Errorf("row %d: %w", row+1, plain(err))
		}
		for i := range values {
			values[i] = number.decode(x.order, raw[i*number.size:])
		}
		m.add(n, values, 1)
		if m.isInclusive() && n.parent != nil {
			m.add(n.parent, values, -1)
		}
	}
	if m.Name == timeMetric && slices.ContainsFunc(m.totals, isNoNumber) {
		return errors.New("a time is not a number")
	}
	if _, err := io.ReadFull(data, raw[:1]); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it has more rows than its index"))
	}
	return nil
}

func isNoNumber(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

func (m *metric) add(n *node, values []float64, sign float64) {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	m.totals[n.position] += sign * sum
	if !m.keepsRow(n) {
		return
	}
	if m.rows[n.position] == nil {
		m.rows[n.position] = make([]float64, len(values))
	}
	for i, v := range values {
		m.rows[n.position][i] += sign * v
	}
}

func (p *profile) checkComplete() error {
	for _, m := range p.anchor.metrics {
		if x := p.indexes[m.ID]; !m.hasData && (x.isDense || len(x.positions) > 0) {
			return fmt.Errorf("%s%s, with the values of %q, is missing", m.ID, dataSuffix, m.Name)
		}
	}
	if p.metric(timeMetric) == nil {
		return fmt.Errorf("it stores no values of the metric %q; if it was derived from a %s, load that",
			timeMetric, profileName)
	}
	return nil
}

// unit returns the schema's word for a metric's unit. Occurrences and # are plain counts.
func (m *metric) unit() string {
	switch m.Unit {
	case "sec", "s", "seconds":
		return schema.Seconds
	case "occ", "#":
		return "count"
	}
	return m.Unit
}
