package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Reading many small files makes garbage fast and keeps little, so collecting less often costs little memory.
// One large file keeps much, and then gets Go's usual pace, at which the heap may double.
const (
	usualGCPercent = 100
	lazyGCPercent  = 400
	garbageBytes   = 96 << 20
)

// gcPercent returns by how much the heap may grow, when so many bytes are in use.
func gcPercent(liveBytes uint64) int {
	percent := 100 * garbageBytes / max(liveBytes, 1)
	return int(max(usualGCPercent, min(percent, lazyGCPercent)))
}

// paceCollector sets the pace of the garbage collector, now and after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	// Nothing refers to this object, so the next collection frees it.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
