package pprof

import "encoding/binary"

// headerWords is the length of a gperftools header: 0, 3, the version 0, the period and 0.
const headerWords = 5

// words is how the machine that wrote a gperftools profile stores a number.
type words struct {
	size  int
	order binary.ByteOrder
}

var layouts = []words{{8, binary.LittleEndian}, {8, binary.BigEndian}, {4, binary.LittleEndian}, {4, binary.BigEndian}}

// legacyWords returns the layout in which data starts with a gperftools header.
func legacyWords(data []byte) (words, bool) {
	for _, w := range layouts {
		if len(data) < headerWords*w.size {
			continue
		}
		if w.at(data, 0) == 0 && w.at(data, 1) == 3 && w.at(data, 2) == 0 && w.at(data, 3) > 0 && w.at(data, 4) == 0 {
			return w, true
		}
	}
	return words{}, false
}

func (w words) at(data []byte, index int) uint64 {
	if w.size == 4 {
		return uint64(w.order.Uint32(data[index*w.size:]))
	}
	return w.order.Uint64(data[index*w.size:])
}

// check follows the samples, each a count, a depth and that many addresses, to the mark that ends them.
func (w words) check(data []byte) error {
	total := len(data) / w.size
	index := headerWords
	for index+2 <= total {
		depth := w.at(data, index+1)
		if depth > uint64(total-index-2) {
			break
		}
		if w.at(data, index) == 0 && depth == 1 && w.at(data, index+2) == 0 {
			return nil
		}
		index += 2 + int(depth)
	}
	return damagedAt(index * w.size)
}
