package engine_test

import (
	"slices"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

// addChains adds the report "chains", in which main calls step. That takes 40% itself, sends through a wrapper
// from two lines (20% and 10%), and calls a stripped libm (15%). The callers of another 10% in MPI and 5% in
// libm are unknown.
func (db database) addChains() {
	db.t.Helper()
	db.load(engine.LoadOptions{}, "chains="+fixture.File(db.t, "chains", `Name|Module|Coverage (%)
step|app|40
poll_nearby|libmpi.so.40|40
nearby|libm.so.6|20
`))
	const run = "(SELECT app, report, run FROM runs WHERE report = 'chains')"
	db.rows(`INSERT INTO call_frames BY NAME SELECT *, function AS short_name FROM ` + run + `, (VALUES
			(1, 'app', 'main', 'a.c', 5, 'program'), (2, 'app', 'step', 'a.c', 10, 'program'),
			(3, 'app', 'step', 'a.c', 11, 'program'), (4, 'app', 'send', 'wrap.c', 7, 'program'),
			(5, 'libmpi.so.40', 'PMPI_Send', NULL, NULL, 'mpi'), (6, 'libmpi.so.40', 'poll_nearby', NULL, NULL, 'mpi'),
			(7, 'libm.so.6', 'nearby', NULL, NULL, 'math-library')) v(frame, module, function, file, line, role);
		INSERT INTO call_paths BY NAME SELECT *, ['?'] AS stack, len(frames) > 1 AS callers_known FROM ` + run + `,
			(VALUES ([1, 2], 40), ([1, 2, 4, 5, 6], 20), ([1, 3, 4, 5, 6], 10), ([6], 10), ([1, 3, 7], 15), ([7], 5))
			v(frames, coverage_pct);
		INSERT INTO call_edges BY NAME SELECT *, 'app' AS caller_module, 'app' AS callee_module, 'a.c' AS file
			FROM ` + run + `, (VALUES ('main', 'step', 5, 85), ('step', 'send', 10, 20), ('step', 'send', 11, 10))
			v(caller, callee, line, coverage_pct);
		INSERT INTO functions SELECT * REPLACE ('send' AS function, 'send' AS short_name, 0 AS coverage_pct,
			0 AS active_threads, 30 AS with_callees_pct) FROM functions WHERE report = 'chains' AND function = 'step'`)
}

func TestLibraryTimeGoesToTheProgramsCall(t *testing.T) {
	db := open(t, engine.Options{})
	db.addChains()
	db.want("SELECT target, coverage_pct, time_s, caller, location, explained_pct, evidence FROM _libraries() ORDER BY role",
		"libm|20|NULL|step|a.c:11|75|Calls in step take 75% of it, at a.c:11. Call chains explain 75%.",
		"MPI|40|NULL|send|wrap.c:7|75|MPI_Send in send from step takes 75% of it (75% at a.c:10 and 11). "+
			"Call chains explain 75%.")
	db.want("SELECT call, caller, location, coverage_pct, called_from, explained_pct FROM mpi_calls()",
		"MPI_Send|send|wrap.c:7|20|step (a.c:10)|75", "MPI_Send|send|wrap.c:7|10|step (a.c:11)|75",
		"NULL|NULL|NULL|10|NULL|75")
	db.want("SELECT caller, location, share_pct, coverage_pct, explained_pct FROM callers() WHERE function = 'libm.so.6'",
		"step|a.c:11|75|15|75", "NULL|NULL|25|5|75")
	db.want("SELECT tree, with_callees_pct, coverage_pct FROM call_tree(min_pct := 6)",
		"main|85|0", "└ step|85|40", "  └ send|30|0", "    └ PMPI_Send|30|30", "  └ libm.so.6|15|15", "libmpi.so.40|10|10")
}

func TestWhichNamesInALibraryAreTrusted(t *testing.T) {
	db := loaded(t, fixture.Tables("comd"))
	db.want(`SELECT _call_name(name, called) FROM (VALUES ('exp', true), ('exp', false), ('f32subf64x', true),
		('__libm_exp_l9', false), ('mkl_blas_avx512_sgemm_kernel_0', false), ('mpi_send_f08_', true),
		('MPI_Barrier', false), ('omp_get_num_procs', true), ('__libc_malloc', true)) v(name, called)`,
		"exp", "NULL", "NULL", "exp", "sgemm", "MPI_send", "NULL", "NULL", "malloc")
}

func TestFilterByFunction(t *testing.T) {
	db := open(t, engine.Options{})
	db.addChains()
	db.rows("UPDATE functions SET function = 'step(int)' WHERE function = 'step'")
	count := func(q *queries.Query, function string) (n int, err error) {
		script := engine.Script{Query: q, Params: engine.Params{"function": function}}
		err = db.Execute(t.Context(), script, func(r *engine.Result) (err error) {
			n, err = r.Count(t.Context())
			return err
		})
		return n, err
	}
	for _, c := range []struct {
		query    *queries.Query
		function string
		want     int
	}{
		{queries.Plain("", "SELECT function FROM functions"), "step", 1},
		{queries.Plain("", "SELECT short_name FROM functions"), "step(int)", 1},
		{queries.Canned("callers"), "send", 2},
		{queries.Canned("call-tree"), "step(int)", 4},
	} {
		if n, err := count(c.query, c.function); n != c.want || err != nil {
			t.Errorf("%s in %s: %d rows, %v; want %d", c.function, c.query.Question, n, err, c.want)
		}
	}
	_, err := count(queries.Canned("overview"), "step")
	wantError(t, err, "no column function")
	_, err = count(queries.Canned("callers"), "stepp")
	wantError(t, err, `no function "stepp"`, `"step"`)
}

func TestLibrariesOfRealReports(t *testing.T) {
	db := loaded(t, "cp2k="+fixture.Real(t, "2026.0/cp2k-html/chebyshev"), "mg="+fixture.Real(t, "2026.0/mg/mpi-gfortran"),
		"nbody="+fixture.Real(t, "2.16/nbody/opt2-gcc"))
	db.rows("CREATE TEMP TABLE found AS FROM _libraries()")
	for where, parts := range map[string][]string{
		"report = 'cp2k' AND role = 'atomics'":       {"nnp_acsf.F:499 and 500"},
		"report = 'cp2k' AND role = 'mpi'":           {"Balance the ranks"},
		"report = 'mg' AND role = 'mpi'":             {"MPI_SEND in give3", "even work"},
		"report = 'nbody' AND role = 'math-library'": {"libm|nbody.c:158-170", "likely", "move_particles"},
	} {
		rows := db.rows("SELECT target, location, evidence, remedy FROM found WHERE " + where)
		for _, part := range parts {
			wantText(t, slices.Concat(rows, []string{""})[0], part)
		}
	}
	db.want("SELECT count(*) FROM found WHERE regexp_matches(found::VARCHAR, 'fi_getinfo|f64xsubf128')", "0")
	db.want(`SELECT count(*) > 1, max(abs(f.time_s - b.time_s)) < 0.01 FROM found f JOIN _budget() b USING (report, run)
		WHERE role = part::VARCHAR AND role IN ('mpi', 'sync')`, "true|true")
}
