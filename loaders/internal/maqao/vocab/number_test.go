package vocab

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/schema"
)

func TestParseNumber(t *testing.T) {
	for _, c := range []struct {
		cell     string
		notation notation
		isCount  bool
		want     float64
		err      error
	}{
		{"7", undecided, false, 7, nil},
		{"-1.5e2", undecided, false, -150, nil},
		{"44.0 E-3", undecided, false, 0.044, nil},
		{"1,234 E3", undecided, false, 1234, nil},
		{"12.5 %", undecided, false, 12.5, nil},
		{"−2", undecided, false, -2, nil},
		{"3.", undecided, false, 3, nil},
		{"0,125", undecided, false, 0.125, nil},
		{"1,234.5", undecided, false, 1234.5, nil},
		{"1.234,5", undecided, false, 1234.5, nil},
		{"1 234,5", undecided, false, 1234.5, nil},
		{"1'234'567", undecided, false, 1234567, nil},
		{"1,234", undecided, false, 0, errAmbiguous},
		{"1,234", undecided, true, 1234, nil},
		{"1,234", decimalPoint, false, 1234, nil},
		{"1,234", decimalComma, false, 1.234, nil},
		{"4,000", undecided, true, 4000, nil},
		{"4,000", decimalComma, true, 4, nil},
		{"1.234", undecided, false, 1.234, nil},
		{"1.234", decimalComma, false, 0, errAmbiguous},
		{"1.234", decimalComma, true, 1234, nil},
		{"28.17 - 13.99", undecided, false, 13.99, errRange},
		{"1 - x", undecided, false, 0, errNotNumber},
		{"-nan", undecided, false, 0, errNotFinite},
		{"Inf", undecided, false, 0, errNotFinite},
		{"3x.2", undecided, false, 0, errNotNumber},
		{"0x1p2", undecided, false, 0, errNotNumber},
		{"1_000", undecided, false, 0, errNotNumber},
		{"1e999", undecided, false, 0, errNotNumber},
		{"", undecided, false, 0, nil},
		{"NA", undecided, false, 0, nil},
		{"Not Available", undecided, false, 0, nil},
	} {
		got, err := parseNumber(c.cell, c.notation, c.isCount)
		want := schema.Float{V: c.want, Valid: c.want != 0}
		if got != want || !errors.Is(err, c.err) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestProvenNotation(t *testing.T) {
	for want, cells := range map[notation][]string{
		undecided:    {"", "12", "1.234", "1,234", "a.b"},
		decimalPoint: {"1.5", "0.125", "1,234.5"},
		decimalComma: {"1,5", "0,125", "1.234,5"},
	} {
		for _, cell := range cells {
			if provenNotation(cell) != want {
				t.Errorf("%q does not give notation %d", cell, want)
			}
		}
	}
}

func FuzzParseNumber(f *testing.F) {
	f.Add("1 234,5 E-3", 1234.5)
	f.Add("1 - 2", 1e-9)
	f.Fuzz(func(t *testing.T, cell string, value float64) {
		for _, n := range []notation{undecided, decimalPoint, decimalComma} {
			got, _ := parseNumber(cell, n, false)
			if math.IsNaN(got.V) || math.IsInf(got.V, 0) {
				t.Errorf("%q gives %v", cell, got)
			}
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return
		}
		written := strings.Replace(strconv.FormatFloat(value, 'g', -1, 64), ".", ",", 1)
		got, err := parseNumber(written, decimalComma, false)
		if err != nil || got != schema.Of(value) {
			t.Errorf("%q gives %v, %v", written, got, err)
		}
	})
}
