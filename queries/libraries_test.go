package queries_test

import (
	"fmt"
	"testing"
)

func TestALoneWorkerDoesNotWait(t *testing.T) {
	db := blank(t)
	db.given("functions", "function, module, role, coverage_pct", "'lock', 'libc.so.6', 'sync', 1")
	for workers, want := range map[string]string{"1": "0", "2": "1"} {
		db.given("runs", "workers, wall_s", workers+", 100")
		db.want("SELECT count(*) FROM costs() WHERE target = 'waiting threads'", want)
	}
}

func TestALibraryOnOneWorkerTellsItsMean(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "1, 4, 100")
	for sum, want := range map[int]string{
		40:  "The slowest worker takes 40 s, the mean one 10 s. No call chain shows the caller.",
		160: "No call chain shows the caller.",
	} {
		db.given("functions", "function, module, role, coverage_pct, max_thread_s, thread_sum_s",
			fmt.Sprint("'fault', 'kernel', 'system', 50, 40, ", sum))
		db.want("SELECT evidence FROM costs()", want)
	}
}

func TestASmallCallerIsNotThePlaceToChange(t *testing.T) {
	db := blank(t)
	db.given("runs", "workers, wall_s", "1, 100")
	db.given("functions", "function, module, role, coverage_pct", "'fault', 'kernel', 'system', 50")
	db.given("call_frames", "frame, function, short_name, module, role, file, line",
		"1, 'f', 'f', 'a', 'program', 'f.c', 7", "2, 'fault', 'fault', 'kernel', 'system', NULL, NULL")
	for known, want := range map[int]string{5: "NULL|NULL", 20: "f|f.c:7"} {
		db.given("call_paths", "stack, frames, callers_known, coverage_pct",
			fmt.Sprint("['f', 'fault'], [1, 2], true, ", known), fmt.Sprint("['fault'], [2], false, ", 50-known))
		db.want("SELECT function, location FROM costs()", want)
	}
}

func TestStreamingOutweighsALittleIntegerWork(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "1, 8, 100")
	for speedup, want := range map[string]string{"1.25": "true|NULL", "2": "false|25"} {
		db.given("loops", "function, loop_id, max_thread_s, vectorization_pct, flops, bytes_loaded, bytes_stored, "+
			"speedup_no_scalar_int", "'f', 1, 50, 100, 8, 80, 20, "+speedup)
		db.want("SELECT remedy LIKE 'Move less data%', gain_s FROM costs()", want)
	}
}

func TestTheStartOfMPIIsNoGain(t *testing.T) {
	db := blank(t)
	db.given("runs", "processes, workers, wall_s", "4, 4, 100")
	for call, want := range map[string]string{"MPI_Init": "60|NULL", "MPI_Allreduce": "60|60"} {
		db.given("functions", "function, short_name, module, role, coverage_pct, max_thread_s, thread_sum_s",
			fmt.Sprintf("'%s', '%[1]s', 'libmpi.so', 'mpi', 60, 60, 240", call))
		db.given("call_frames", "frame, function, short_name, module, role", "1, 'main', 'main', 'a', 'program'",
			fmt.Sprintf("2, '%s', '%[1]s', 'libmpi.so', 'mpi'", call))
		db.given("call_paths", "stack, frames, callers_known, coverage_pct", "['main', '"+call+"'], [1, 2], true, 60")
		db.want("SELECT time_s, gain_s FROM costs() WHERE target = 'MPI'", want)
	}
}
