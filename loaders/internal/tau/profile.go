package tau

import (
	"context"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

const (
	pathSeparator         = " => "
	microsecondsPerSecond = 1e6
)

// These metrics are in microseconds. The earlier one is preferred as a run's main metric.
var (
	wallClocks = []string{
		"TIME", "GET_TIME_OF_DAY", "P_WALL_CLOCK_TIME", "CLOCK_GET_TIME", "LINUX_TIMERS", "CRAY_TIMERS",
		"BGL_TIMERS", "BGP_TIMERS", "BGQ_TIMERS", "TAU_MPI_WTIME", "TAUGPU_TIME",
	}
	clocks = slices.Concat(wallClocks, []string{"CPU_TIME", "P_VIRTUAL_TIME"})
)

var counterUnits = map[string]string{"PAPI_TOT_CYC": "cycles", "PAPI_TOT_INS": "instructions"}

// profile gathers the files of one run. A timer's id is its position in timers.
type profile struct {
	timers     []timer
	categories []string // For each timer.
	ids        map[timer]int
	labelIDs   map[string]int
	metrics    []*metric
	hasPhases  bool
}

// metric is the sum of one metric's files, in the files' unit.
type metric struct {
	name     string
	threads  []*thread
	flat     tallies
	paths    tallies
	sampled  map[string]float64 // By the function's name.
	longest  float64            // The highest inclusive value in any thread.
	negative int                // How many timers had an exclusive value below zero.
}

type thread struct {
	threadFile
	metadata map[string]string
	own      map[int]float64 // By timer.
}

// tally is a row summed over threads.
type tally struct {
	timers                      []int
	calls, exclusive, inclusive float64
}

// tallies keeps the order in which labels were first met, so that each load gives the same rows.
type tallies struct {
	list    []*tally
	byLabel map[string]*tally
}

func newProfile() *profile { return &profile{ids: map[timer]int{}, labelIDs: map[string]int{}} }

func (p *profile) read(ctx context.Context, input *format.Input, m *metric, file threadFile) error {
	content, err := input.Open(ctx, file.path)
	if err != nil {
		return err
	}
	defer content.Close()
	t := &thread{threadFile: file, own: map[int]float64{}}
	h, err := parse(file.path.String(), content, func(r row) { p.add(m, t, r) })
	if err != nil {
		return err
	}
	if m.name != "" && m.name != h.metric {
		return grid.Errorf(file.path.String(), 1, "this file measures %s, and others in its folder %s", h.metric, m.name)
	}
	m.name = h.metric
	t.metadata = h.metadata
	if len(m.threads) > 0 { // Only the first is kept whole, since a run may have many thousands.
		t.metadata = map[string]string{
			hostKey:    strings.Clone(h.metadata[hostKey]),
			processKey: strings.Clone(h.metadata[processKey]),
		}
	}
	m.threads = append(m.threads, t)
	return nil
}

func (p *profile) add(m *metric, t *thread, r row) {
	isPath := strings.Contains(r.label, pathSeparator)
	switch {
	case !isPath && strings.HasPrefix(r.label, sampleMark):
		m.sampled[parseTimer(strings.TrimPrefix(r.label, sampleMark)).name] += max(r.exclusive, 0)
	case repeatsTimers(r):
	case isPath:
		m.paths.add(r, p.timerID)
	default:
		id := m.flat.add(r, p.timerID).timers[0]
		if p.categories[id] == "" {
			p.categories[id] = categoryOf(p.timers[id].name, r.groups)
		}
		p.hasPhases = p.hasPhases || inGroup(r.groups, "TAU_PHASE")
		t.own[id] += max(r.exclusive, 0)
		m.longest = max(m.longest, r.inclusive)
		if r.exclusive < 0 {
			m.negative++
		}
	}
}

func (s *tallies) add(r row, timerID func(label string) int) *tally {
	sum := s.byLabel[r.label]
	if sum == nil {
		sum = &tally{}
		for label := range strings.SplitSeq(r.label, pathSeparator) {
			sum.timers = append(sum.timers, timerID(label))
		}
		if s.byLabel == nil {
			s.byLabel = map[string]*tally{}
		}
		s.byLabel[r.label] = sum
		s.list = append(s.list, sum)
	}
	sum.calls += r.calls
	sum.exclusive += max(r.exclusive, 0)
	sum.inclusive += max(r.inclusive, 0)
	return sum
}

func (p *profile) timerID(label string) int {
	if id, known := p.labelIDs[label]; known {
		return id
	}
	t := parseTimer(label)
	id, known := p.ids[t]
	if !known {
		id = len(p.timers)
		p.ids[t] = id
		p.timers = append(p.timers, t)
		p.categories = append(p.categories, "")
	}
	p.labelIDs[label] = id
	return id
}

// byTimer adds up the flat rows of each timer, whose label may differ from thread to thread.
func (p *profile) byTimer(m *metric) []tally {
	sums := make([]tally, len(p.timers))
	for _, row := range m.flat.list {
		sum := &sums[row.timers[0]]
		sum.timers = row.timers
		sum.calls += row.calls
		sum.exclusive += row.exclusive
		sum.inclusive += row.inclusive
	}
	return sums
}

func (m *metric) rank() int {
	if at := slices.Index(clocks, m.name); at >= 0 {
		return at
	}
	return len(clocks)
}

func (m *metric) unit() string {
	if slices.Contains(clocks, m.name) {
		return schema.Seconds
	}
	return counterUnits[m.name]
}

// inUnit converts a value of the files to the metric's unit.
func (m *metric) inUnit(value float64) schema.Float {
	if m.unit() == schema.Seconds {
		value /= microsecondsPerSecond
	}
	return schema.Of(value)
}
