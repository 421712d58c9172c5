package hpctoolkit_test

import (
	"encoding/binary"

	"github.com/perfql/perfql/internal/madeup"
)

// image is a file in the making.
type image []byte

// put appends fields of a fixed size, and returns where they start.
func (m *image) put(fields ...any) uint64 {
	at := uint64(len(*m))
	for _, field := range fields {
		grown, err := binary.Append(*m, binary.LittleEndian, field)
		if err != nil {
			panic(err)
		}
		*m = grown
	}
	return at
}

func (m *image) text(s string) uint64 { return m.put([]byte(s + "\x00")) }

func (m *image) set(at int, v uint64) { binary.LittleEndian.PutUint64((*m)[at:], v) }

// The ids of the contexts. main calls solve from a line and waits; solve has two loops, one in the other.
const (
	entry = 1 + iota
	mainCall
	mainLine
	solveCall
	outerLoop
	innerLoop
	innerLine
	idleCall
)

func metaFile(metrics [2]string) string {
	m := make(image, 0x90)
	copy(m, "HPCTOOLKITmeta\x04")
	m.set(0x18, m.put(m.text("app"), uint64(0)))
	m.set(0x28, m.put(m.put(m.text("RANK"), m.text("THREAD"), m.text("GPUSTREAM")), uint8(3)))
	scope := m.put(m.text("execution"), uint64(2))
	var list []uint64
	for id, name := range metrics {
		// The last word stands for a field of a later version.
		list = append(list, m.text(name), m.put(scope, uint64(id)), 0, 1, 0)
	}
	m.set(0x38, m.put(m.put(list), uint32(2), []uint8{40, 16, 24}))

	module := m.put(uint64(0), m.text("/bin/app"))
	file := m.put(uint64(0), m.text("src/app.c"))
	node := func(id, flags, relation, kind uint64, flex []uint64, children ...uint64) []uint64 {
		fields := id | flags<<32 | relation<<40 | kind<<48 | uint64(len(flex))<<56
		return append([]uint64{8 * uint64(len(children)), m.put(children), fields, 0}, flex...)
	}
	function := func(name string, line uint64) []uint64 {
		return []uint64{m.put(m.text(name), module, uint64(0), file, line)}
	}
	nest := node(innerLine, 2, 0, 2, []uint64{file, 23})
	nest = node(innerLoop, 2, 0, 1, []uint64{file, 22}, nest...)
	nest = node(outerLoop, 2, 0, 1, []uint64{file, 21}, nest...)
	nest = node(solveCall, 1, 1, 0, function("solve [app]", 20), nest...)
	nest = node(mainLine, 2, 0, 2, []uint64{file, 7}, nest...)
	nest = node(mainCall, 1, 1, 0, function("main", 5), nest...)
	nest = append(nest, node(idleCall, 1, 1, 0, []uint64{m.put(m.text("<omp idle>"), [4]uint64{})})...)
	entries := m.put(8*uint64(len(nest)), m.put(nest), uint32(entry), uint32(1), m.text("main thread"))
	m.set(0x48, m.put(entries, uint16(1), uint8(32)))
	return string(m) + "_meta.db"
}

// profileFile has its list of threads after the values, so the reader must go back.
func profileFile() string {
	profiles := []struct {
		kind, id uint32
		metric   uint16
		costs    []float64 // Inclusive, by the id of the context. meta.db leaves out the tenth.
	}{
		{1, 0, 1, []float64{10, 10, 10, 10, 9, 8, 6, 6, 0, 6}},
		{1, 1, 1, []float64{10, 10, 3, 3, 3, 3, 2, 2, 7}},
		{1, 2, 1, nil},
		{2, 0, 0, []float64{64, 64, 64, 64, 48}},
	}
	m := make(image, 0x30)
	copy(m, "HPCTOOLKITprof\x04")
	const tupleSize = 40
	tuples := m.put()
	for _, p := range profiles {
		m.put(uint64(2), []uint32{0, 5, 5, 0}, []uint32{p.kind, p.id, p.id, 0})
	}
	m.set(0x20, m.put()-tuples)
	m.set(0x28, tuples)
	list := []uint64{0, 0, 0, 0, 0, 1}
	for i, p := range profiles {
		values := m.put()
		for _, cost := range p.costs {
			m.put(p.metric, cost)
		}
		indices := m.put()
		for id := range p.costs {
			m.put(uint32(id), uint64(id))
		}
		count := uint64(len(p.costs))
		list = append(list, count, values, count, indices, tuples+uint64(i)*tupleSize, 0)
	}
	section := m.put(m.put()+16, uint32(1+len(profiles)), uint32(48), list)
	m.set(0x10, m.put()-section)
	m.set(0x18, section)
	return string(m) + "_prof.db"
}

func database() madeup.Files {
	return madeup.Files{
		"db/meta.db":    metaFile([2]string{"GXCOPY:H2D (B)", "REALTIME (sec)"}),
		"db/profile.db": profileFile(),
	}
}
