package suggest_test

import (
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/suggest"
)

func TestNear(t *testing.T) {
	names := []string{"hot-loops", "hotspots", "vectorization"}
	for typed, want := range map[string]string{
		"hotspot":   `; did you mean "hotspots"?`,
		"HOT_LOOPS": `; did you mean "hot-loops"?`,
		"vector":    `; did you mean "vectorization"?`,
		"scaling":   "",
		"ve":        "",
	} {
		if got := suggest.Near(typed, names); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestList(t *testing.T) {
	for letters, want := range map[string]string{
		"":        "",
		"abcdef":  "a, b, c, d, e, f",
		"abcdefg": "a, b, c, d, e and 2 more",
	} {
		if got := suggest.List(strings.Split(letters, "")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
