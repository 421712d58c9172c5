package main

import "testing"

func TestALargeHeapIsCollectedAtTheUsualPace(t *testing.T) {
	t.Parallel()
	for mebibytes, want := range map[uint64]int{0: 400, 10: 400, 48: 200, 96: 100, 5000: 100} {
		if got := gcPercent(mebibytes << 20); got != want {
			t.Errorf("with %d MiB in use, got %d%%, want %d%%", mebibytes, got, want)
		}
	}
}
