package hpctoolkit

import (
	"context"
	"slices"
	"strings"

	"github.com/perfql/perfql/schema"
)

// Where the header of meta.db points to its sections.
const (
	generalSection  = 0x18
	idNamesSection  = 0x28
	metricsSection  = 0x38
	contextsSection = 0x48
)

// executionScope is the type of the values that include all that is below a context. Own costs are
// worked out from those, since values "as measured" may lie on contexts that meta.db leaves out.
const executionScope = 2

// meta is what meta.db says.
type meta struct {
	title   string
	idKinds []string
	metrics []metric
	// metricOf has the position in metrics for each id of an inclusive value.
	metricOf map[uint64]int
	// unread names the metrics that have no inclusive values.
	unread []string
	*contexts
}

type metric struct {
	event, unit string
}

func readMeta(ctx context.Context, file string, data []byte) (*meta, error) {
	b := &block{file: file, data: data}
	b.checkHeader(metaMagic)
	b.checkFooter("_meta.db")
	m := &meta{metricOf: map[uint64]int{}}
	m.title = b.text(b.u64(b.u64(generalSection)))
	names := b.u64(idNamesSection)
	for at := range b.array(b.u64(names), b.u8(names+8), 8, 8) {
		m.idKinds = append(m.idKinds, b.text(b.u64(at)))
	}
	m.readMetrics(b, b.u64(metricsSection))
	m.contexts = readContexts(ctx, b, b.u64(contextsSection))
	return m, b.err
}

func (m *meta) readMetrics(b *block, section uint64) {
	// Each scope of each metric has an id of 16 bits to itself.
	const maxScopes = 1 << 16
	scopes := uint64(0)
	for at := range b.array(b.u64(section), b.u32(section+8), b.u8(section+0x0c), 0x1c) {
		scopes += max(1, b.u16(at+0x18))
		if scopes > maxScopes {
			b.fail(at, "there are more metrics than ids for them")
		}
		name := b.text(b.u64(at))
		if name == "" {
			b.fail(at, "a metric has no name")
		}
		isInclusive := false
		for scope := range b.array(b.u64(at+8), b.u16(at+0x18), b.u8(section+0x0d), 0x0a) {
			if b.u8(b.u64(scope)+8) == executionScope {
				m.metricOf[b.u16(scope+8)] = len(m.metrics)
				isInclusive = true
				break
			}
		}
		if isInclusive {
			m.metrics = append(m.metrics, metricNamed(name))
		} else {
			m.unread = append(m.unread, name)
		}
	}
}

// metricNamed takes the unit from a name such as "CPUTIME (sec)", or from an event that is its own unit.
func metricNamed(name string) metric {
	if event, found := strings.CutSuffix(name, " (sec)"); found && event != "" {
		return metric{event, schema.Seconds}
	}
	if event, found := strings.CutSuffix(name, " (B)"); found && event != "" {
		return metric{event, "bytes"}
	}
	switch strings.TrimPrefix(strings.ToUpper(name), "PERF::") {
	case "CYCLES", "CPU-CYCLES", "PERF_COUNT_HW_CPU_CYCLES", "PAPI_TOT_CYC":
		return metric{name, "cycles"}
	case "INSTRUCTIONS", "PERF_COUNT_HW_INSTRUCTIONS", "PAPI_TOT_INS":
		return metric{name, "instructions"}
	}
	return metric{event: name}
}

var gpuFamilies = []string{"GPUOP", "GKER", "GMEM", "GMSET", "GXCOPY", "GICOPY", "GSYNC", "GINS", "GSAMP"}

func (m metric) isGPU() bool {
	family, _, _ := strings.Cut(m.event, ":")
	return slices.Contains(gpuFamilies, family)
}

// mainMetric returns the position of the metric that best tells where the time went. The file's order
// of metrics is arbitrary, so the name decides a tie.
func (m *meta) mainMetric() int {
	best := 0
	for i, candidate := range m.metrics {
		lead := m.metrics[best].rank() - candidate.rank()
		if lead > 0 || lead == 0 && candidate.event < m.metrics[best].event {
			best = i
		}
	}
	return best
}

func (m metric) rank() int {
	return slices.Index([]bool{
		m.event == "REALTIME",
		m.event == "CPUTIME",
		m.unit == "cycles",
		!m.isGPU(),
		m.event == "GPUOP",
		m.unit == schema.Seconds,
		true,
	}, true)
}
