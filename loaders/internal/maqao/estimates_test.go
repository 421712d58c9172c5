package maqao_test

import "testing"

// The slowest thread's 8 s are 40% of the wall time, though the profile covers only 10 s.
func TestWallTimeFromTheSlowestThread(t *testing.T) {
	const header = "Name|Module|Max Thread Time / Walltime (%)|Coverage (%)|" +
		"Max Inclusive Time Over Threads (s)|Inclusive Time w.r.t. Wall Time (s)\n"
	loadText(t, header+"f|a|40|60|8|6\ng|a|25|40|5|4\n").want("runs: wall_s | wall_estimated", "20|true")
}

// Four threads were active for 37.5 s on average.
func TestThreadSumFromTheAverageActiveTime(t *testing.T) {
	files, _ := scenario(t, "pages-2026")
	delete(files, "application.html")
	loadFiles(t, files).want("runs: thread_sum_s | thread_sum_estimated", "150|false")
}

// Two static functions share a name, so nothing tells which of them has the loop.
func TestTimeOutsideLoopsOfNamesakes(t *testing.T) {
	files, _ := scenario(t, "directory-2.12")
	delete(files, "RESULTS/dot_one_html/fcts_and_loops.html")
	files["shared/lprof/lprof_functions.csv"] = "module;function_name;source_info;time_p;time_s;time_s_max;\n" +
		"binary;kernel;dot.c:1-20;95;7.6;7.6;\n" +
		"binary;kernel;other.c:1-9;3;0.24;0.24;\n" +
		"binary;main;main.c:1-9;2;0.16;0.16;\n"
	loadFiles(t, files).want("functions: file | outside_loops_pct", "dot.c|NULL", "other.c|NULL", "main.c|2")
}

// Without MPI, the file of ranks labels a process by its id.
func TestProcessIDIsNoRank(t *testing.T) {
	files, _ := scenario(t, "directory-2026")
	files["shared/lprof_run_0/lprof_ranks_labels.csv"] = "key;label;is_mpi;is_omp;\n" +
		"new_70;70;false;false;\nnew_80;80;false;false;\n"
	loadFiles(t, files).want("thread_loops where loop_id=1: process | rank", "70|NULL", "80|NULL")
}
