package hpctoolkit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/format"
	"github.com/perfql/perfql/schema"
)

const (
	profileHeaderSize = 0x30
	valueSize         = 10
	indexSize         = 12
	isSummary         = 1 << 0
	isPhysical        = 1 << 0
)

// profile is a thread or a GPU stream, and where its values are.
type profile struct {
	thread schema.Thread
	isGPU  bool

	values, valueCount  uint64
	indices, indexCount uint64
}

// value is the cost of a context with all that is below it.
type value struct {
	node   *node
	metric int
	cost   float64
}

// readProfiles hands over one profile at a time, in the order of the file, and leaves out summaries.
func readProfiles(ctx context.Context, input *format.Input, m *meta, add func(profile, []value)) error {
	file := &forwardFile{ctx: ctx, input: input, path: input.Root.Join(profileName)}
	info, err := file.path.Stat()
	if err != nil {
		return err
	}
	file.size = uint64(info.Size())
	defer file.close()
	profiles, err := listProfiles(file, m.idKinds)
	if err != nil {
		return err
	}
	slices.SortStableFunc(profiles, func(a, b profile) int { return cmp.Compare(a.values, b.values) })
	var values []value
	end := uint64(0)
	for _, p := range profiles {
		values = values[:0]
		if p.valueCount > 0 {
			if p.values < end || p.indices < p.values || p.valueCount > (p.indices-p.values)/valueSize {
				return faultAt(file.path.String(), p.values, "a thread's values overlap other data")
			}
			end = p.indices + p.indexCount*indexSize
			b := file.read(p.values, end-p.values)
			values = p.appendValues(values, b, m)
			if b.err != nil {
				return b.err
			}
		}
		add(p, values)
	}
	footer := file.read(file.size-footerSize, footerSize)
	footer.checkFooter("_prof.db")
	if footer.err != nil {
		return footer.err
	}
	// Meeting the end spares the content hash a second reading.
	_, err = io.Copy(io.Discard, file.stream)
	return err
}

func listProfiles(file *forwardFile, idKinds []string) ([]profile, error) {
	header := file.read(0, profileHeaderSize)
	header.checkHeader(profileMagic)
	if header.err != nil {
		return nil, header.err
	}
	list := file.read(header.u64(0x18), header.u64(0x10))
	tuples := file.read(header.u64(0x28), header.u64(0x20))
	var profiles []profile
	first := list.u64(list.start)
	for at := range list.array(first, list.u32(list.start+8), list.u8(list.start+0x0c), 0x2c) {
		if at == first || list.u32(at+0x28)&isSummary != 0 {
			continue
		}
		p := profile{
			valueCount: list.u64(at),
			values:     list.u64(at + 8),
			indexCount: list.u32(at + 0x10),
			indices:    list.u64(at + 0x18),
		}
		p.identify(tuples, list.u64(at+0x20), idKinds)
		profiles = append(profiles, p)
	}
	return profiles, cmp.Or(list.err, tuples.err)
}

func (p *profile) identify(b *block, tuple uint64, idKinds []string) {
	count := b.u16(tuple)
	if count > uint64(len(idKinds)) {
		b.fail(tuple, "a thread has more identifiers than there are kinds")
	}
	for at := range b.array(tuple+8, count, 0x10, 0x10) {
		if b.u8(at) >= uint64(len(idKinds)) {
			b.fail(at, "an identifier is of a kind that %s does not name", metaName)
			return
		}
		id := b.u32(at + 4)
		switch kind := idKinds[b.u8(at)]; {
		case kind == "NODE":
			if b.u16(at+2)&isPhysical != 0 {
				id = b.u64(at + 8)
			}
			p.thread.Host = fmt.Sprintf("%08x", id) // As the hostid command prints it.
		case kind == "RANK":
			p.thread.Rank = schema.Of(int64(id))
		case kind == "THREAD":
			p.thread.Thread = schema.Of(int64(id))
		case strings.HasPrefix(kind, "GPU"):
			p.isGPU = true
		}
	}
}

// appendValues passes over the contexts that meta.db leaves out, whose costs are in their parents'.
func (p profile) appendValues(values []value, b *block, m *meta) []value {
	for index := range b.array(p.indices, p.indexCount, indexSize, indexSize) {
		first := b.u64(index + 4)
		end := p.valueCount
		if next := index + indexSize; next < p.indices+p.indexCount*indexSize {
			end = b.u64(next + 4)
		}
		if first > end || end > p.valueCount {
			b.fail(index, "a context's values are out of order")
		}
		n := m.nodes[b.u32(index)]
		if n == nil {
			continue
		}
		for at := range b.array(p.values+first*valueSize, end-first, valueSize, valueSize) {
			metric, isInclusive := m.metricOf[b.u16(at)]
			if !isInclusive {
				continue
			}
			cost := math.Float64frombits(b.u64(at + 2))
			if !(math.Abs(cost) <= math.MaxUint64) {
				b.fail(at, "%v cannot be a measurement", cost)
			}
			values = append(values, value{n, metric, cost})
		}
	}
	return values
}

// forwardFile reads parts of a stream. To go back, it opens the file again.
type forwardFile struct {
	ctx      context.Context
	input    *format.Input
	path     files.Path
	size     uint64
	stream   io.ReadCloser
	position uint64
}

func (f *forwardFile) read(offset, size uint64) *block {
	b := &block{file: f.path.String(), start: offset}
	switch {
	case offset > f.size || size > f.size-offset:
		b.fail(offset, "%d bytes are missing; the file is cut or damaged", size)
	case size > MaxBlock:
		b.fail(offset, "a block is larger than the limit of %d MiB", MaxBlock>>20)
	default:
		b.data = make([]byte, size)
		if err := f.fill(b.data, offset); err != nil {
			b.err = fmt.Errorf("%s: at offset %d: %w", f.path, offset, err)
		}
	}
	return b
}

func (f *forwardFile) fill(data []byte, offset uint64) error {
	if f.stream == nil || offset < f.position {
		f.close()
		stream, err := f.input.Open(f.ctx, f.path)
		if err != nil {
			return err
		}
		f.stream = stream
	}
	if _, err := io.CopyN(io.Discard, f.stream, int64(offset-f.position)); err != nil {
		return err
	}
	f.position = offset + uint64(len(data))
	_, err := io.ReadFull(f.stream, data)
	return err
}

func (f *forwardFile) close() {
	if f.stream != nil {
		_ = f.stream.Close() // It was only read.
	}
	f.stream = nil
	f.position = 0
}
