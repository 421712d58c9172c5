package lists

import (
	"fmt"
	"strings"
	"testing"
)

func TestSplitKeepsTheOrder(t *testing.T) {
	words := Map([]string{"bb", "a", "cc", "d"}, strings.ToUpper)
	if got := fmt.Sprint(Split(words, func(word string) int { return len(word) })); got != "[[BB CC] [A D]]" {
		t.Errorf("got %s", got)
	}
}
