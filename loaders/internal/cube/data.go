package cube

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

const (
	indexSuffix = ".index"
	dataSuffix  = ".data"
	indexMarker = "CUBEX.INDEX"
	dataMarker  = "CUBEX.DATA"
)

// index says which rows a data file has.
type index struct {
	order     binary.ByteOrder
	isDense   bool // Every call path has a row, and positions is empty.
	positions []uint32
}

// parseIndex reads a marker, a 1 in the file's byte order, a version, a kind, and any count and positions.
func parseIndex(data []byte) (index, error) {
	const (
		headerSize = len(indexMarker) + 4 + 2 + 1
		sparse     = 1
	)
	if len(data) < headerSize || string(data[:len(indexMarker)]) != indexMarker {
		return index{}, errors.New("it has no index header")
	}
	var x index
	switch string(data[len(indexMarker):][:4]) {
	case "\x01\x00\x00\x00":
		x.order = binary.LittleEndian
	case "\x00\x00\x00\x01":
		x.order = binary.BigEndian
	default:
		return x, errors.New("its byte order is unknown")
	}
	list := data[headerSize:]
	if kind := data[headerSize-1]; kind != sparse {
		if len(list) > 0 {
			return x, fmt.Errorf("an index of kind %d is not supported", kind)
		}
		x.isDense = true
		return x, nil
	}
	if len(list) < 4 || int64(len(list)-4) != 4*int64(x.order.Uint32(list)) {
		return x, errors.New("its count of rows does not match its size")
	}
	for at := 4; at < len(list); at += 4 {
		x.positions = append(x.positions, x.order.Uint32(list[at:]))
	}
	return x, nil
}

// rows returns the call path of each row, given all of them in the metric's order.
func (x index) rows(nodes []*node) ([]*node, error) {
	if x.isDense {
		return nodes, nil
	}
	var rows []*node
	seen := make([]bool, len(nodes))
	for _, position := range x.positions {
		if int64(position) >= int64(len(nodes)) || seen[position] {
			return nil, fmt.Errorf("its index has call path %d twice, or beyond the %d that exist", position, len(nodes))
		}
		seen[position] = true
		rows = append(rows, nodes[position])
	}
	return rows, nil
}

// numberType is how a value is stored.
type numberType struct {
	size   int
	decode func(binary.ByteOrder, []byte) float64
}

// typeNamed knows the types that add up. Minima, maxima, histograms and the like do not.
func typeNamed(name string) (numberType, bool) {
	type order = binary.ByteOrder
	switch strings.ToUpper(strings.TrimSpace(name)) {
	case "DOUBLE", "FLOAT":
		return numberType{8, func(o order, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }}, true
	case "INTEGER", "INT64", "SIGNED INTEGER", "UINT64", "UNSIGNED INTEGER":
		// No real count sets the highest bit. One that does has wrapped below zero.
		return numberType{8, func(o order, b []byte) float64 { return float64(int64(o.Uint64(b))) }}, true
	case "UINT32", "UNSIGNED INT":
		return numberType{4, func(o order, b []byte) float64 { return float64(o.Uint32(b)) }}, true
	case "INT32", "INT", "SIGNED INT":
		return numberType{4, func(o order, b []byte) float64 { return float64(int32(o.Uint32(b))) }}, true
	case "UINT16", "UNSIGNED SHORT INT":
		return numberType{2, func(o order, b []byte) float64 { return float64(o.Uint16(b)) }}, true
	case "INT16", "SHORT INT", "SIGNED SHORT INT":
		return numberType{2, func(o order, b []byte) float64 { return float64(int16(o.Uint16(b))) }}, true
	case "UINT8", "CHAR":
		return numberType{1, func(_ order, b []byte) float64 { return float64(b[0]) }}, true
	case "INT8":
		return numberType{1, func(_ order, b []byte) float64 { return float64(int8(b[0])) }}, true
	}
	return numberType{}, false
}

// openData returns the bytes of a data file's rows. The file has at most one block for each call path.
func openData(content io.Reader, order binary.ByteOrder, paths int) (io.Reader, error) {
	source := bufio.NewReader(content)
	head, _ := source.Peek(len(dataMarker) + 1)
	rest, isCompressed := strings.CutPrefix(string(head), "Z")
	if !strings.HasPrefix(rest, dataMarker) {
		return nil, errors.New("it has no data header")
	}
	if !isCompressed {
		_, err := source.Discard(len(dataMarker))
		return source, err
	}
	var header struct {
		Marker [len(dataMarker) + 1]byte
		Blocks uint64
	}
	if err := binary.Read(source, order, &header); err != nil {
		return nil, err
	}
	if header.Blocks > uint64(paths) {
		return nil, fmt.Errorf("it has %d blocks for %d call paths", header.Blocks, paths)
	}
	blocks := &blockReader{source: source, blocks: make([]block, header.Blocks)}
	return blocks, binary.Read(source, order, blocks.blocks)
}

// block is an entry in the table of a compressed file. The blocks follow the table without gaps.
type block struct{ PlainStart, Start, Size int64 }

// blockReader decompresses one block after another.
type blockReader struct {
	source  io.Reader
	blocks  []block
	current io.Reader
}

func (r *blockReader) Read(p []byte) (int, error) {
	for r.current == nil {
		if len(r.blocks) == 0 {
			return 0, io.EOF
		}
		size := r.blocks[0].Size
		r.blocks = r.blocks[1:]
		if size == 0 {
			continue
		}
		unpacked, err := zlib.NewReader(io.LimitReader(r.source, size))
		if err != nil {
			return 0, err
		}
		r.current = unpacked
	}
	n, err := r.current.Read(p)
	if errors.Is(err, io.EOF) {
		r.current = nil
		return n, nil
	}
	return n, err
}
