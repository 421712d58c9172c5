package queries_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/internal/madeup"
	"github.com/perfql/perfql/queries"
)

var seeds = flag.Int("seeds", 10, "how many series of each kind to simulate")

// withRuns returns a database with these runs. Each is its report, app, label, workers, set-up, day and wall time.
func withRuns(t *testing.T, runs ...string) database {
	db := loaded(t)
	var rows []string
	for _, run := range runs {
		rows = append(rows, "(['"+strings.Join(strings.Fields(run), "', '")+"'])")
	}
	db.rows(`INSERT INTO runs BY NAME
		SELECT r[1] AS report, r[2] AS app, r[3] AS run, r[3] AS config, r[4] AS workers, r[5] AS setup_key,
			DATE '2026-01-01' + try_cast(r[6] AS INT) AS started_at, r[7] AS wall_s,
			false AS wall_estimated, false AS thread_sum_estimated
		FROM (VALUES ` + strings.Join(rows, ", ") + `) given(r)`)
	db.addReports()
	return db
}

// addReports adds the reports that runs names, each with its version as the tag commit.
func (db database) addReports() {
	db.rows(`INSERT INTO reports BY NAME
		SELECT DISTINCT report, split_part(report, '@', 1) AS family, TIMESTAMP '2026-06-01' AS loaded_at,
			coalesce(try_cast(split_part(report, '@', 2) AS INT), 1) AS version,
			MAP {'commit': 'c' || version, 'branch': 'main'} AS tags
		FROM runs`)
}

func TestSeries(t *testing.T) {
	for name, c := range map[string]struct{ runs, want string }{
		"versions go in their order, whatever the app, set-up, workers and date": {
			"n a r 8 k 5 10; n@2 b r 4 l 1 15; other a r 8 k 6 99",
			"a x8|other|NULL; n|n|NULL; n|n@2|50"},
		"other reports need one set-up and the same workers, and go by date": {
			"a py r 1 k 2 30; b py r 1 k 1 10; c py r 1 l 3 99; d py r 2 k 4 5",
			"py x1 #k|b|NULL; py x1 #k|a|200; py x1 #l|c|NULL; py x2|d|NULL"},
		"sweeps go by workers, whatever the labels": {
			"n a r0 1 k 1 8; n a r1 4 k 1 2; n@2 a r0 1 k 2 12; n@2 a r1 2 k 2 6; n@2 a r2 4 k 2 4",
			"n x1|n|NULL; n x1|n@2|50; n x2|n@2|NULL; n x4|n|NULL; n x4|n@2|100"},
		"versions that take turns go by workers": {
			"n a r 1 k 1 8; n@2 a r 4 k 2 2; n@3 a r 1 k 3 12; n@4 a r 4 k 4 4",
			"n x1|n|NULL; n x1|n@3|50; n x4|n@2|NULL; n x4|n@4|100"},
		"configurations stay apart": {
			"n a O0 1 k 1 8; n a O3 1 k 1 2; n@2 a O3 1 k 2 3; p a O0 1 k 3 8; p a O3 1 k 3 2; q a O3 1 k 4 4",
			"a O0 x1|p|NULL; a O3 x1|p|NULL; a x1|q|NULL; n O0 x1|n|NULL; n O3 x1|n|NULL; n O3 x1|n@2|50"},
		"labels without a date say nothing about another report's": {
			"p a r0 1 k - 8; p a r1 1 k - 2; q a r0 1 k - 1",
			"a x1|q|NULL; p r0 x1|p|NULL; p r1 x1|p|NULL"},
		"a comparison adds only the executions that are new": {
			"both a r1 1 k 1 10.00; both a r2 1 k 2 20.008; one a r 1 k 1 10.004",
			"a x1|one|NULL; a x1|both|100"},
		"a baseline that each night's comparison repeats counts once": {
			"n a base 1 k 1 10; n a new 1 k 2 20; n@2 a base 1 k 1 10; n@2 a new 1 k 3 30",
			"n base x1|n|NULL; n new x1|n|NULL; n new x1|n@2|50"},
		"a copy counts once, and versions all count": {
			"n a r 1 k 1 10; n@2 a r 1 k 1 10; copy a r 1 k 1 10",
			"n|n|NULL; n|n@2|0"},
	} {
		t.Run(name, func(t *testing.T) {
			db := withRuns(t, strings.Split(c.runs, "; ")...)
			db.want("SELECT series, report, change_pct FROM history()", strings.Split(c.want, "; ")...)
		})
	}
}

func TestHistoryOfRealReports(t *testing.T) {
	mg := func(name string) string { return fixture.Real(t, "2026.0/mg/"+name) }
	db := loaded(t, mg("comparison"), mg("omp-g++"), mg("omp-aocc"), fixture.Real(t, "2.20"))
	for _, name := range []string{"stability-g++", "stability-aocc"} {
		if _, err := db.Load(t.Context(), engine.LoadOptions{}, "nightly="+mg(name)); err != nil {
			t.Fatal(err)
		}
	}
	// The medians are 13.547 and 18.784 s, and Titanic takes 75.20 and 68.56 s.
	db.want("SELECT change_pct FROM history() WHERE change_pct IS NOT NULL", "38.7", "-8.8")
	db.want("SELECT count(*) FROM history() WHERE report LIKE '%comparison'", "0")
}

// storeNights adds the versions of a name. The functions are f0, f1 and so on, and the one after the hot ones waits.
func (db database) storeNights(name string, n madeup.Nights) {
	list := func(values []float64) string {
		var texts []string
		for _, value := range values {
			texts = append(texts, strconv.FormatFloat(value, 'f', 4, 64))
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
	var functions []string
	for _, times := range n.Functions {
		functions = append(functions, list(times))
	}
	key := fmt.Sprintf("'app' AS app, '%s@' || night AS report, 'r' AS run", name)
	db.rows(fmt.Sprintf(`
		INSERT INTO runs BY NAME
		SELECT %[1]s, 'r' AS config, 8 AS workers, wall AS wall_s, 8 * wall AS cost, 's' AS unit,
			%[4]v AS sample_period_s, false AS wall_estimated, false AS thread_sum_estimated
		FROM unnest('%[2]s'::DOUBLE[]) WITH ORDINALITY w(wall, night);
		INSERT INTO functions BY NAME
		SELECT %[1]s, 'f' || (f - 1) AS function, function AS short_name, function AS code_key, MAP {} AS extra,
			CASE WHEN f - 1 = %[5]d THEN 'sync' ELSE 'program' END AS role,
			time AS max_thread_s, 8 * time AS cost, time AS coverage_pct
		FROM (SELECT f, unnest(times) AS time, generate_subscripts(times, 1) AS night
			FROM unnest('[%[3]s]'::DOUBLE[][]) WITH ORDINALITY l(times, f))
		WHERE time > 0`, key, list(n.Wall), strings.Join(functions, ","), madeup.NightSample, madeup.Hot))
}

// stepped returns a database with eight versions of n. Each pair is a level before and from n@5: that of the wall time,
// and then those of the functions.
func stepped(t *testing.T, wall [2]float64, functions map[int][2]float64) database {
	levels := func(pair [2]float64) []float64 { return append(madeup.Even(4, pair[0]), madeup.Even(4, pair[1])...) }
	n := madeup.Nights{Wall: levels(wall)}
	for f := range madeup.Hot + 1 {
		n.Functions = append(n.Functions, levels(functions[f]))
	}
	db := loaded(t)
	db.storeNights("n", n)
	db.addReports()
	return db
}

func TestChangesNameTheCode(t *testing.T) {
	db := stepped(t, [2]float64{100, 110}, map[int][2]float64{
		0: {40, 48}, 1: {0, 11}, 2: {12, 0}, 3: {20, 23}, 4: {5, 5}, 5: {1, 1.1}, madeup.Hot: {1, 14},
	})
	db.want("SELECT kind, name, old_s, new_s, delta_pct FROM changes()",
		"run|wall time|100|110|10", "function|f0|40|48|20", "function|f3|20|23|15",
		"function|f7|1|14|1300", "function|f1|0|11|NULL", "function|f2|12|0|-100")
	db.want("SELECT name, in_place_of, run_pct FROM changes() WHERE in_place_of IS NOT NULL", "f1|f2|11")
	db.want("SELECT DISTINCT series, report, old_report, tags, old_tags['branch'], new_tags['commit'], nights_after FROM changes()",
		"n|n@5|n@4|commit c4 -> c5|main|c5|4")
	db.want("SELECT report, lasting FROM history() WHERE lasting IS NOT NULL", "n@5|+10.0% f0")
	db.want("FROM changes(min_pct := 15)")

	db.rows(`UPDATE reports SET tags = MAP {'commit': repeat('ab12', 10)} WHERE version = 5;
		UPDATE runs SET workers = 4 WHERE report >= 'n@5'`)
	db.want("SELECT DISTINCT tags FROM changes()", "branch main -> none, commit c4 -> ab12ab12ab, workers 8 -> 4")

	// Parts of one function add up, whatever they are called.
	db.rows("UPDATE functions SET code_key = 'f1' WHERE function = 'f2'")
	db.want("SELECT old_s, new_s FROM changes() WHERE name IN ('f1', 'f2')", "12|11")
}

func TestChangesBlameNoBystander(t *testing.T) {
	db := stepped(t, [2]float64{100, 120}, map[int][2]float64{0: {10, 14}})
	db.want("SELECT lasting FROM history() WHERE lasting IS NOT NULL", "+20.0% unexplained")

	db = stepped(t, [2]float64{100, 100}, map[int][2]float64{madeup.Hot: {1, 14}})
	db.want("FROM changes()")
}

func TestChangesOfOtherProfiles(t *testing.T) {
	const query = "SELECT name, old_s, unit, old, new FROM changes()"
	db := stepped(t, [2]float64{100, 100}, map[int][2]float64{0: {10, 20}, 1: {30, 20}})
	db.want(query, "f0|10|s|NULL|NULL", "f1|30|s|NULL|NULL")

	db = stepped(t, [2]float64{100, 110}, map[int][2]float64{0: {10, 20}})
	db.rows("DELETE FROM functions WHERE report = 'n@2'")
	db.want(query, "wall time|100|s|NULL|NULL", "f0|10|s|NULL|NULL")
	db.rows("UPDATE functions SET max_thread_s = NULL; UPDATE runs SET unit = 'cycles'")
	db.want(query, "wall time|100|s|NULL|NULL", "f0|NULL|cycles|80|160")
	db.rows("UPDATE runs SET wall_s = NULL; UPDATE reports SET tool = 'perf'; DELETE FROM runs WHERE report = 'n@2'")
	db.want(query, "total|NULL|cycles|800|880", "f0|NULL|cycles|80|160")
	db.rows("BEGIN; UPDATE runs SET unit = 'instructions' WHERE report >= 'n@5'")
	db.want(query)
	db.rows("ROLLBACK; UPDATE runs SET cost = NULL")
	db.want(query, "f0|NULL|%|10|20")
}

func TestChangesSayWhyThereAreNone(t *testing.T) {
	db := stepped(t, [2]float64{100, 100}, nil)
	for _, want := range []string{"nothing changed for good", "needs a series of 6 or more reports"} {
		err := db.Execute(t.Context(), engine.Script{Query: queries.Canned("changes")}, func(r *engine.Result) error {
			remark, err := r.Explain(t.Context())
			if !strings.Contains(remark, want) {
				t.Errorf("got %q, want %q", remark, want)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		db.rows("DELETE FROM runs WHERE report > 'n@5'")
	}
}

func TestChangesSurviveTransactions(t *testing.T) {
	db := stepped(t, [2]float64{100, 110}, nil)
	const count = "SELECT count(*) FROM changes()"
	for _, before := range []string{"BEGIN; DELETE FROM loops", "ROLLBACK; BEGIN", "COMMIT", "DROP MACRO TABLE changes"} {
		db.want(before+"; "+count, "1")
	}
}

func TestChangesOnSimulatedNights(t *testing.T) {
	db := loaded(t)
	var truths []string
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 3))
		culprit := random.IntN(madeup.Hot)
		night := 5 + random.IntN(91)
		nights := func() madeup.Nights { return madeup.SteadyNights(random, 100, 30) }
		db.storeNights(fmt.Sprint("steady", seed), nights())
		db.storeNights(fmt.Sprint("outlier", seed), nights().Slow(culprit, night+4, night+5, 0.05+random.Float64()))
		db.storeNights(fmt.Sprint("step", seed), nights().Slow(culprit, night, 100, 0.05))
		truths = append(truths, fmt.Sprintf("('step%d', %d, 'f%d')", seed, night+1, culprit))
	}
	db.addReports()
	db.rows("CREATE TEMP TABLE found AS FROM changes()")
	for kind, query := range map[string]string{
		"steady":  "SELECT DISTINCT series FROM found WHERE series LIKE 'steady%'",
		"outlier": "SELECT DISTINCT series FROM found WHERE series LIKE 'outlier%'",
		"step": `SELECT series FROM (VALUES ` + strings.Join(truths, ", ") + `) truth(series, night, culprit)
			LEFT JOIN (SELECT series, list(name ORDER BY found.rowid) AS names, list(version ORDER BY found.rowid) AS nights
				FROM found JOIN reports USING (report) GROUP BY series) USING (series)
			WHERE (names[:2] = ['wall time', culprit] AND abs(nights[1] - night) <= 1 AND nights[2] = nights[1]) IS NOT TRUE`,
	} {
		wrong := db.rows(query)
		t.Logf("%s: %d of %d wrong", kind, len(wrong), *seeds)
		if 20*len(wrong) > *seeds {
			t.Errorf("more than 5%% are wrong: %v", wrong)
		}
	}
}
