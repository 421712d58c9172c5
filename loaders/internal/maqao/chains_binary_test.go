package maqao

import (
	"strings"
	"testing"
)

// FuzzDecodeChains takes the decoder alone, which is far faster than a whole load.
func FuzzDecodeChains(f *testing.F) {
	const one = "\x01\x00\x00\x00"
	const record = one + "\x00\x00\x00\x00\x00\x00\xe0\x3f" + one + one + one + one
	f.Add([]byte(record), uint8(1), true)
	f.Add([]byte(chainsMagic+one+one+one+"f"+record+record), uint8(2), false)
	f.Fuzz(func(t *testing.T, data []byte, rows uint8, hasIDs bool) {
		layout := chainLayout{hasIDs: hasIDs, dictionary: []string{"f - /a.c:1", "app"}}
		records, err := decodeChains(data, layout, int(rows))
		if err != nil && !strings.HasPrefix(err.Error(), "at byte ") {
			t.Errorf("the error does not name its place: %v", err)
		}
		size := 0
		for _, chains := range records {
			for _, c := range chains {
				size += 12 + 8*len(c.callers)
			}
		}
		if err == nil && size > len(data) {
			t.Errorf("%d bytes gave chains that take %d", len(data), size)
		}
	})
}
