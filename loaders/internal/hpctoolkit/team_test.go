package hpctoolkit

import (
	"testing"

	"github.com/perfql/perfql/schema"
)

func TestARankStandsForItsProcess(t *testing.T) {
	var all team
	for rank := range int64(2) {
		thread := all.add(schema.Thread{Rank: schema.Of(rank), Thread: schema.Of[int64](0)}, false)
		if thread.Process != schema.Of(rank) {
			t.Errorf("rank %d has the process %v", rank, thread.Process)
		}
	}
}
