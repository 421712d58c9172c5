package queries_test

import (
	"testing"

	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
)

func TestOneKeyAcrossRealBuilds(t *testing.T) {
	db := loaded(t, fixture.Case(t, "fortran"), fixture.Real(t, "2.16/nbody"))
	db.want(`SELECT code_key, short_name, sum(max_thread_s) FROM functions WHERE function LIKE '%resid%'
		GROUP BY report, code_key, short_name ORDER BY 3`, "exe:resid|resid|5.285", "exe:resid|resid|5.595")
	db.want("SELECT code_key, count(DISTINCT report) FROM functions WHERE function LIKE 'move_particles%' GROUP BY 1",
		"exe:move_particles|5")
	db.want(`SELECT DISTINCT short_name FROM (
		SELECT function, short_name FROM loops UNION ALL SELECT function, short_name FROM thread_functions
		UNION ALL SELECT function, short_name FROM thread_loops UNION ALL SELECT function, short_name FROM call_frames
	) WHERE function LIKE '%resid%'`, "resid")
}

func TestStacksShowTheOwnerOfABody(t *testing.T) {
	const fork = ";__kmpc_fork_call;__kmp_fork_call;__kmp_invoke_task_func;__kmp_invoke_microtask;"
	db := loaded(t, fixture.File(t, "a.folded", "MAIN__;step_"+fork+".omp_outlined..3 10\n"+
		"start_thread;__kmp_launch_thread;__kmp_invoke_microtask;.omp_outlined..3 30\n"+
		"MAIN__;one"+fork+".omp_outlined. 5\nMAIN__;two"+fork+".omp_outlined. 5\n"+
		"MAIN__;step_"+fork+".omp_outlined..3;__kmp_invoke_task;.omp_task_entry. 5\n"))
	db.want("SELECT function, code_key FROM functions WHERE cost > 0 ORDER BY 1",
		".omp_outlined.|exe:.omp_outlined.", ".omp_outlined..3|exe:step", ".omp_task_entry.|exe:.omp_task_entry.")
	db.want("SELECT stack[2], stack[-1] FROM call_paths WHERE round(cost) = 10", "step|step")
}

func TestScalingSumsTheBodiesOfAFunction(t *testing.T) {
	run := func(label string, threads int, wall, each float64) madeup.Run {
		r := madeup.Run{Label: label, Config: label, Processes: 1, Threads: threads, Wall: wall}
		for _, name := range []string{"__nv_step__F1L5_1", "__nv_step__F1L9_2"} {
			r.Functions = append(r.Functions, madeup.Function{Name: name, Times: madeup.Even(threads, each)})
		}
		return r
	}
	apart := run("four", 4, 5, 0)
	apart.Functions[0].Times = []float64{4, 4, 0, 0}
	apart.Functions[1].Times = []float64{0, 0, 4, 4}
	db := experiments(t, map[string]madeup.Experiment{
		"r": {App: "a", Runs: []madeup.Run{run("one", 1, 16, 8), run("two", 2, 10, 5), apart}},
	})
	db.want("SELECT workers, function, clock_s, base_s, work_s FROM function_scaling() ORDER BY 1",
		"1|step|16|16|16", "2|step|10|16|20", "4|step|5|16|16")
}

func TestStabilityKeepsExecutablesApart(t *testing.T) {
	run := func(label string, ocean, atmos float64) madeup.Run {
		return madeup.Run{Label: label, Config: "c", Processes: 1, Threads: 1, Wall: 100, Functions: []madeup.Function{
			{Name: "main", Module: "ocean", Times: []float64{ocean}},
			{Name: "main", Module: "atmos", Times: []float64{atmos}},
		}}
	}
	db := experiments(t, map[string]madeup.Experiment{
		"r": {App: "ocean", Runs: []madeup.Run{run("run_0", 40, 60), run("run_1", 90, 10)}},
	})
	db.want("SELECT name, min_s, max_s FROM stability() WHERE kind = 'function' ORDER BY 1",
		"main in atmos|10|60", "main in ocean|40|90")
}
