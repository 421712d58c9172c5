package ingest

import (
	"testing"

	"github.com/perfql/perfql/schema"
)

func TestCallersAreRowsButNotCountedAsFunctions(t *testing.T) {
	run := &schema.Run{
		Functions: make([]schema.Function, 3),
		CallPaths: make([]schema.CallPath, 10),
		Advice:    make([]schema.Advice, 100),
		Activity:  make([]schema.Activity, 1000),
	}
	// The threads of the third function are unknown.
	run.Functions[0].ActiveThreads = schema.Of[int64](0)
	run.Functions[1].ActiveThreads = schema.Of[int64](1)
	report := &schema.Report{Runs: []*schema.Run{run}}

	var summary Summary
	summary.count(report)
	if summary.Functions != 2 {
		t.Errorf("got %d functions, want 2", summary.Functions)
	}
	if rows := (parsed{report: report}).rows(); rows != 1113 {
		t.Errorf("got %d rows, want 1113", rows)
	}
}
