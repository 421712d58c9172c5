package maqao

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/perfql/perfql/loaders/internal/files"
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/loaders/internal/maqao/vocab"
	"github.com/perfql/perfql/schema"
)

// profileChains reads the files of chains in a run's profile. It returns nil if they are not there.
func (r *reader) profileChains(run *schema.Run, profile folder) (*runChains, error) {
	if !profile.has(chainsFolder) {
		return nil, nil
	}
	f, err := r.list(profile.Join(chainsFolder))
	if err != nil || len(f.entries) == 0 {
		return nil, err
	}
	if !f.has(functionChainsFile) {
		r.warnOfChains(f.Join(functionChainsFile), "the file of call chains is missing")
		return nil, nil
	}
	var layout chainLayout
	layout.hasIDs = slices.ContainsFunc(run.Functions, func(f schema.Function) bool { return f.FunctionID.Valid })
	if f.has(dictionaryFile) {
		text, err := r.text(f.Join(dictionaryFile))
		if err != nil {
			return nil, err
		}
		layout.dictionary = dictionaryOf(text)
	}

	found := newRunChains(run)
	originOf := func(f *schema.Function) schema.Origin { return f.Origin }
	rows := rowsFrom(profile.Join(functionsFile), run.Functions, originOf)
	err = r.chainFile(f.Join(functionChainsFile), layout, rows, found.functions)
	if errors.Is(err, errNoDictionary) {
		r.warnOfChains(f.Join(dictionaryFile), "the file is missing, so the call chains beside it cannot be read")
		return nil, nil
	}
	rows = rowsFrom(profile.Join(loopsFile), run.Loops, func(l *schema.Loop) schema.Origin { return l.Origin })
	if err != nil || len(rows) == 0 {
		return found, err
	}
	if !f.has(loopChainsFile) {
		r.warnOfChains(f.Join(loopChainsFile), "the file is missing, so no call path names its loop")
		return found, nil
	}
	return found, r.chainFile(f.Join(loopChainsFile), layout, rows, found.loops)
}

// rowsFrom returns the positions of the rows that came from a file, in that file's order.
func rowsFrom[Row any](file files.Path, rows []Row, originOf func(*Row) schema.Origin) []int {
	name := file.String()
	var positions []int
	for i := range rows {
		if originOf(&rows[i]).OriginFile == name {
			positions = append(positions, i)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int {
		return cmp.Compare(originOf(&rows[a]).OriginLine.V, originOf(&rows[b]).OriginLine.V)
	})
	return positions
}

// chainFile puts each record of a file at the position of its row. The order is the only key.
func (r *reader) chainFile(file files.Path, layout chainLayout, rows []int, into [][]chain) error {
	data, err := r.input.ReadFile(r.ctx, file)
	if err != nil {
		return err
	}
	records, err := decodeChains(data, layout, len(rows))
	if errors.Is(err, errNoDictionary) {
		return fmt.Errorf("%s: %w", file, err)
	}
	if err != nil {
		// In some versions one table has the column of ids and the other lacks it, so the tables
		// are no proof of the layout. The wrong one does not lead to the file's last byte.
		layout.hasIDs = !layout.hasIDs
		var errOther error
		records, errOther = decodeChains(data, layout, len(rows))
		if errOther != nil {
			return grid.Errorf(file.String(), 0, "%v", err)
		}
	}
	for i, chains := range records {
		into[rows[i]] = r.plausible(chains, file)
	}
	return nil
}

// chainLayout is what a file of chains does not say of itself.
type chainLayout struct {
	hasIDs     bool     // Each frame has its function's id.
	dictionary []string // It is nil where there is no such file. From 2.19 the strings are in the file itself.
}

func dictionaryOf(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// chainsMagic starts a file that has its own strings.
const chainsMagic = "\xff\xff\xff\xffOV_CALLC"

var errNoDictionary = errors.New("its names are in " + dictionaryFile + ", which is missing")

// chainDecoder reads a file of chains, which is little-endian:
//
//	file   = [magic, u32 version, u32 count, (u32 length, bytes)...] record...
//	record = u32 count, chain...
//	chain  = f64 share, u32 depth, frame...
//	frame  = u32 label, [u32 function id,] u32 module
//
// After a fault, every read gives zero.
type chainDecoder struct {
	chainLayout
	data   []byte
	offset int
	err    error
	labels []caller // Each string of the dictionary, read as a frame's label.
}

// decodeChains returns the chains of each row. The file must have one record for each, and end there.
func decodeChains(data []byte, layout chainLayout, rows int) ([][]chain, error) {
	d := chainDecoder{chainLayout: layout, data: data}
	if bytes.HasPrefix(data, []byte(chainsMagic)) {
		d.readHeader()
	}
	for _, text := range d.dictionary {
		d.labels = append(d.labels, parseLabel(text))
	}
	records := make([][]chain, rows)
	for i := range records {
		if d.offset == len(data) {
			d.failf(d.offset, "the file ends after %d records, and its table has %d rows", i, rows)
		}
		records[i] = d.record()
	}
	if d.offset < len(data) {
		d.failf(d.offset, "the file goes on after the records of its table's %d rows", rows)
	}
	return records, d.err
}

func (d *chainDecoder) failf(offset int, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("at byte %d: %s", offset, fmt.Sprintf(format, args...))
	}
}

// take returns the next bytes, or nil.
func (d *chainDecoder) take(size int) []byte {
	if size > len(d.data)-d.offset {
		d.failf(d.offset, "the file is cut short")
	}
	if d.err != nil {
		return nil
	}
	d.offset += size
	return d.data[d.offset-size : d.offset]
}

func (d *chainDecoder) uint32() uint32 {
	field := d.take(4)
	if field == nil {
		return 0
	}
	return binary.LittleEndian.Uint32(field)
}

func (d *chainDecoder) float64() float64 {
	field := d.take(8)
	if field == nil {
		return 0
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(field))
}

// count reads how many things follow, each of at least some bytes. The rest of the file must have room for them.
func (d *chainDecoder) count(things string, leastSize int) int {
	start := d.offset
	count := d.uint32()
	if int64(count) > int64((len(d.data)-d.offset)/leastSize) {
		d.failf(start, "the file is cut short or damaged: it has no room for %d %s", count, things)
		return 0
	}
	return int(count)
}

func (d *chainDecoder) readHeader() {
	d.take(len(chainsMagic))
	version := d.uint32()
	if version != 1 {
		d.failf(len(chainsMagic), "the file has version %d of its format, and only 1 is known", version)
	}
	d.hasIDs = true
	d.dictionary = make([]string, d.count("strings", 4))
	for i := range d.dictionary {
		d.dictionary[i] = grid.Text(d.take(d.count("bytes of text", 1)))
	}
}

func (d *chainDecoder) record() []chain {
	chains := make([]chain, d.count("chains", 12))
	for i := range chains {
		chains[i].share = d.float64()
		chains[i].callers = make([]caller, d.count("frames", 8))
		for depth := range chains[i].callers {
			chains[i].callers[depth] = d.frame()
		}
	}
	return chains
}

func (d *chainDecoder) frame() caller {
	label := d.stringIndex()
	if d.hasIDs {
		d.take(4) // A frame is joined to its function by name, as it must be on pages.
	}
	module := d.stringIndex()
	if d.err != nil {
		return caller{}
	}
	frame := d.labels[label]
	frame.module = d.dictionary[module]
	return frame
}

// stringIndex reads the number of a string, which counts from 1, and returns its position.
func (d *chainDecoder) stringIndex() int {
	start := d.offset
	number := d.uint32()
	if d.dictionary == nil && d.err == nil {
		d.err = errNoDictionary
	}
	if number == 0 || int64(number) > int64(len(d.dictionary)) {
		d.failf(start, "a frame refers to string %d, and there are %d", number, len(d.dictionary))
		return 0
	}
	return int(number) - 1
}

// parseLabel reads "name - path:line", or a name alone. Both a template's name and a path may hold the dash.
func parseLabel(label string) caller {
	const dash = " - "
	at := strings.Index(label, dash+"/")
	if at < 0 {
		at = strings.LastIndex(label, dash)
	}
	if at < 0 || !strings.HasSuffix(strings.TrimRight(label, "0123456789"), ":") {
		return caller{name: label}
	}
	site := vocab.CallSite(label[at+len(dash):])
	return caller{name: label[:at], file: site.File, line: site.LineFirst.V}
}
