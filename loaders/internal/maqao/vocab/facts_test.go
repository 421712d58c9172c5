package vocab

import (
	"testing"

	"github.com/perfql/perfql/schema"
)

func TestMetricKey(t *testing.T) {
	for label, key := range map[string]string{
		"Total Time (s)":                             "application_time",
		"Time spent in loops (%)":                    "loops_time",
		"If FP Vectorized: Potential Speedup":        "speedup_if_fp_vect",
		"Perfect OpenMP + MPI + Pthread":             "speedup_if_perfect_MPI_OMP_PTHREAD",
		"Perfect OpenMP + Perfect Load Distribution": "speedup_if_perfect_MPI_OMP_PTHREAD_LOAD_DISTRIBUTION",
		"Something New!":                             "something_new",
	} {
		want(t, key, metricKey(label))
	}
}

func TestGlobalMetrics(t *testing.T) {
	g := gridOf(t, "Metric||r0|r1|r2\nTotal Time (s)||1|same as r1|3\n"+
		"FP Vectorised|Potential Speedup|2|NA|2\n||Nb Loops to get 80%|4|5|same as r2\n")
	g.ID = globalMetricsID
	runs := readGrid(t, g).Runs
	want(t, "1 1 3 2", runs[0].Wall, runs[1].Wall, runs[2].Wall, len(runs[1].Metrics))
	want(t, "nb_loops_80_if_fp_vect 5", runs[2].Metrics[2].Metric, runs[2].Metrics[2].Value)
}

func TestSummary(t *testing.T) {
	g := gridOf(t, "Application|a.out|Model Name|Xeon\nExperiment Type|MPI; |Number of threads observed|8\n"+
		"Timestamp|2024-01-02 03:04:05|Number Nodes|0\nMachine|n|Hostname|later\nCompilation Options|+ m: -O2\n")
	g.ID = summaryIDPrefix + "1"
	run := readGrid(t, g).Runs[0]
	want(t, "a.out Xeon MPI 8 2024 - n m: -O2", run.Executable, run.CPU, run.Parallelism, run.ObservedThreads,
		run.StartedAt.Year(), run.Nodes, run.Host, run.Metrics[2].Text)
}

func TestTextReport(t *testing.T) {
	const report = "+ 1.1 - Experiment Summary +\nRun Command: a|b\n+ 1.2 - Global Metrics     +\n" +
		"Profiled Time: 2.5 s\nIf Fully Vectorized:\nPotential Speedup: 3\n+ 2.1 - Categorization     +\n" +
		"Category|Binary|MPI\nTime (%)|70|30\n" + treeHeader + "\nf|m|1\n"
	tables, err := new(Reader).Read(gridOf(t, report+report))
	if err != nil || len(tables) != 8 {
		t.Fatalf("got %d tables, %v", len(tables), err)
	}
	metrics := tables[1].Runs[0]
	category := tables[2].Runs[0].Categories[0]
	want(t, "a|b 2.5 speedup_if_fully_vectorised", tables[0].Runs[0].Command, metrics.Profiled,
		metrics.Metrics[1].Metric)
	want(t, "Exe 70 run_0 run_1", category.Category, category.Coverage, tables[3].Runs[0].Label,
		tables[7].Runs[0].Label)
}

func TestCategoryCounts(t *testing.T) {
	run := read(t, "Metric|Node|Process|Thread|Time(s)|Binary|/lib/libm.so|Nb samples",
		"cycles|_ALL|_ALL|_ALL|8|30|10|40", "cycles|n|1|2|4|0|10|10", "other|_ALL|_ALL|_ALL|1|1|1|2").Runs[0]
	want(t, "8 2 Exe 75", run.Profiled, len(run.Categories), run.Categories[0].Category, run.Categories[0].Coverage)
	c := run.ThreadCategories[0]
	want(t, "libm.so n 1 2 100 4", c.Category, c.Host, c.Process, c.Thread.Thread, c.Coverage, c.Time)
}

func TestCategoryTree(t *testing.T) {
	const header = "ID|Time(s)|MPI(%)|Binary(%)"
	run := read(t, header, "▼a|8|25|75", "Node n|7|50|50", "MPI # 3 (PID 10)|7|50|50", "x (TID 11)|6|50|50").Runs[0]
	c := run.ThreadCategories[0]
	want(t, "a 25 n 3 10 11 3", run.Label, run.Categories[0].Coverage, c.Host, c.Rank, c.Process, c.Thread.Thread,
		c.Time)
	run = read(t, header, "Node n|7|50|50").Runs[0]
	want(t, "2 7", len(run.Categories), run.Profiled)
	run = read(t, header, "Node n|7|50|50", "Node o|9|0|100").Runs[0]
	want(t, "0 9", len(run.Categories), run.Profiled)
}

func TestEnvironment(t *testing.T) {
	var run schema.Run
	Describe(&run, "Dataset: big\nmy_var: 1\nOMP_PLACES: cores")
	ReadEnvDump(&run, "TOKEN=secret\nOMPI_KEY=secret\nexport OMP_NUM_THREADS=\"4,2\"\nOMP_PLACES=later\n")
	want(t, "big 4 [{OMP_NUM_THREADS 4,2} {OMP_PLACES cores} {my_var 1}]", run.Dataset, run.Threads, run.Env)
}
