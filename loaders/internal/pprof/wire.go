package pprof

import "encoding/binary"

// Wire types of protocol buffers. A profile uses no others.
const (
	varint    = 0
	delimited = 2
)

// Numbers of the fields of the message Profile.
const (
	sampleTypeField = 1
	stringField     = 6
	periodTypeField = 11
	commentField    = 13
	lastField       = 15
)

// field is one field of a message.
type field struct {
	number, wireType uint64
	content          []byte // Of a delimited field.
}

// nextField returns the first field of data and what follows it. It fails if no whole field is there.
func nextField(data []byte) (f field, rest []byte, ok bool) {
	key, size := binary.Uvarint(data)
	if size <= 0 {
		return f, nil, false
	}
	f = field{number: key >> 3, wireType: key & 7}
	data = data[size:]
	value, size := binary.Uvarint(data)
	if size <= 0 {
		return f, nil, false
	}
	data = data[size:]
	if f.wireType != delimited {
		return f, data, f.wireType == varint
	}
	if value > uint64(len(data)) {
		return f, nil, false
	}
	f.content = data[:value]
	return f, data[value:], true
}

// fitsProfile reports whether Profile has a field of that number and type.
func (f field) fitsProfile() bool {
	switch {
	case f.number == 0 || f.number > lastField:
		return false
	case f.number <= stringField || f.number == periodTypeField:
		return f.wireType == delimited
	}
	return f.wireType == varint || f.number == commentField && f.wireType == delimited
}

// holdsValueType reports whether the content is just the indices of a type and of its unit.
func (f field) holdsValueType() bool {
	kind, rest, ok := nextField(f.content)
	if !ok || kind.number != 1 || kind.wireType != varint {
		return false
	}
	if len(rest) == 0 {
		return true
	}
	unit, rest, ok := nextField(rest)
	return ok && unit.number == 2 && unit.wireType == varint && len(rest) == 0
}

// startsProfile tells a profile by its first bytes. There is no magic number and fields come in any order.
// So all of them must fit, and one must be telling: a value type, or the empty string that opens the table.
func startsProfile(head []byte) bool {
	var isTelling, hasStrings, hasMore bool
	for len(head) > 0 {
		f, rest, whole := nextField(head)
		if !whole {
			return isTelling && (f.number == 0 || f.fitsProfile())
		}
		switch {
		case !f.fitsProfile():
			return false
		case f.number == sampleTypeField || f.number == periodTypeField:
			if len(f.content) > 0 && !f.holdsValueType() {
				return false
			}
			isTelling = isTelling || len(f.content) > 0
		case f.number == stringField && !hasStrings:
			if len(f.content) > 0 {
				return false
			}
			hasStrings = true
			isTelling = true
		default:
			hasMore = true
		}
		head = rest
	}
	return isTelling && hasMore
}

// checkFields finds where a message stops being a sequence of whole fields.
func checkFields(data []byte) error {
	for rest := data; len(rest) > 0; {
		_, after, whole := nextField(rest)
		if !whole {
			return damagedAt(len(data) - len(rest))
		}
		rest = after
	}
	return nil
}
