package engine_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/sqltext"
)

func TestRealReports(t *testing.T) {
	var notes []string
	db := open(t, engine.Options{Notify: func(message string) { notes = append(notes, message) }})
	db.load(engine.LoadOptions{}, fixture.Real(t, ""))
	if len(notes) != 1 || !strings.Contains(notes[0], "aborted") {
		t.Errorf("got the notes %q, want one of an aborted experiment", notes)
	}
	db.want("SELECT count(*) FROM reports", "28")
	db.want("FROM audit() WHERE severity = 'error'")
	db.want("SELECT report, run FROM loops GROUP BY ALL HAVING sum(coverage_pct) > 101")
	db.want(`SELECT report, run FROM thread_functions JOIN runs USING (app, report, run)
		GROUP BY report, run, process, thread, wall_s HAVING sum(time_s) > 1.1 * wall_s + 0.05`)

	// Each line was worked out from the report's own files, by other means than perfql.
	lines, err := csv.NewReader(strings.NewReader(fixture.Read(t, fixture.Real(t, "../expected.csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		run := fmt.Sprintf("JOIN runs USING (app, report, run) WHERE report = %s AND run_index = %s", sqltext.Quote(line[0]), line[1])
		got := strings.Split(db.rows(fmt.Sprintf(`SELECT any_value(wall_s), sum(coverage_pct), max(coverage_pct),
			(SELECT coalesce(sum(coverage_pct), 0) FROM loops %[1]s), (SELECT coalesce(max(coverage_pct), 0) FROM loops %[1]s),
			(SELECT coalesce(arg_max(loop_id, coverage_pct)::VARCHAR, '') FROM loops %[1]s), arg_max(function, coverage_pct) FROM functions %[1]s`, run))[0], "|")
		for i, want := range line[2:] {
			if want != "" && !agree(got[i], want) && (i != 6 || !strings.Contains(got[i], want)) {
				t.Errorf("%s, run %s: %s is %s, want %s", line[0], line[1], lines[0][i+2], got[i], want)
			}
		}
	}

	// MAQAO's own global figure follows from its loops by Amdahl's law, up to the two decimals of their speed-ups.
	db.want(`SELECT abs(100 / (100 - sum(coverage_pct * (1 - 1 / speedup_fully_vectorized))) - own) < 0.0005 FROM loops
		JOIN (VALUES ('2026.0/mg/omp-g++', 1.0545), ('2026.0/mg/omp-aocc', 1.2131), ('2026.0/mg/mpi-gfortran', 1.0612)) v(report, own)
		USING (report) GROUP BY report, own`, "true", "true", "true")
	db.want("SELECT workers FROM runs WHERE report LIKE '%opt2-gcc' OR report LIKE '%bt-mz%' ORDER BY report, run_index", "1", "2", "4", "8")
	db.want(`SELECT processes, (SELECT coverage_pct > 10 FROM categories c WHERE c.report = r.report AND category = 'MPI'),
		(SELECT arg_max(vectorization_pct IS NOT NULL, coverage_pct) FROM loops l WHERE l.report = r.report)
		FROM runs r WHERE report LIKE '%cp2k-html/master'`, "16|true|true")

	db.want("SELECT speedup, efficiency, serial_fraction FROM scaling() WHERE report LIKE '%nbody-omp-scaling' AND workers = 32", "23.21|0.725|0.0122")
	db.want("SELECT efficiency FROM scaling() WHERE report LIKE '%bt-mz%'", "1", "1.01", "0.93")
	db.want("SELECT target LIKE 'loop 23 in zran3%', gain_s FROM opportunities() WHERE report LIKE '%omp-aocc' AND kind = 'vectorize' LIMIT 1", "true|4.65")
	db.want("SELECT target FROM opportunities() WHERE report LIKE '%omp-aocc' AND kind = 'serial' LIMIT 1", "zran3")
	db.want(`SELECT DISTINCT verdict FROM function_scaling() WHERE report LIKE '%mg/omp-scaling' AND workers > 1
		AND regexp_matches(function, 'zran3|vranlc') AND clock_s > 1`, "serial")
	db.want(`SELECT round(base_work_s), round(work_s), verdict FROM function_scaling()
		WHERE report LIKE '%mg/omp-scaling' AND function LIKE 'resid%' LIMIT 1`, "12|43|more work")

	for _, report := range db.rows("SELECT report FROM reports") {
		for _, c := range db.diff(report, report).Changes {
			if c.Status != "same" {
				t.Errorf("%s against itself: %+v", report, c)
			}
		}
	}
}

func TestRealDiffs(t *testing.T) {
	db, mg := open(t, engine.Options{}), fixture.Real(t, "2026.0/mg")+"/"
	c := db.diff(mg+"stability-g++", mg+"stability-aocc")
	db.want("SELECT status, delta_pct FROM changes WHERE kind = 'run'", "slower|38.7")
	db.want("SELECT name LIKE 'zran3%', delta_s FROM changes WHERE kind = 'function' LIMIT 1", "true|5.0")
	db.want("SELECT status IN ('noise', 'minor') FROM changes WHERE kind = 'function' AND name LIKE 'resid%'", "true")
	wantGate(t, c, 5, false, "p = ")
	wantGate(t, db.diff(mg+"stability-aocc", mg+"stability-g++"), 5, true, "within")
	wantGate(t, db.diff(mg+"stability-g++", mg+"omp-aocc"), 5, false, "threshold alone")

	c = db.diff(fixture.Real(t, "2.16/nbody/opt1-gcc"), fixture.Real(t, "2.16/nbody/opt2-gcc"))
	wantText(t, strings.Join(c.Setup, "\n"), "workers: 1 -> 8")
	db.diff(fixture.Real(t, "2026.0/cp2k-html/master"), fixture.Real(t, "2026.0/cp2k-html/chebyshev"))
	db.want(`SELECT count(*) FILTER (name LIKE '__kmpc_atomic_%') > 0, count(*) FILTER (name LIKE '%exp_reduced%') > 0
		FROM (FROM changes WHERE kind = 'function' LIMIT 8) WHERE delta_s > 1`, "true|true")
}
