package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

// twoProfiles returns the reports a and b of another profiler. Over two threads, f takes 6 s and then 18 s,
// of which the slowest has 4 and 10. g takes 2 s in both.
func twoProfiles(t *testing.T) database {
	profile := func(times ...float64) madeup.Experiment {
		return madeup.Experiment{App: "app", Runs: []madeup.Run{{
			Label: "r", Processes: 1, Threads: 2, Wall: 12,
			Functions: []madeup.Function{{Name: "f", Times: times}, {Name: "g", Times: []float64{1, 1}}},
		}}}
	}
	db := experiments(t, map[string]madeup.Experiment{"a": profile(4, 2), "b": profile(10, 8)})
	db.rows(`UPDATE reports SET tool = 'other'; UPDATE runs SET event = 'e';
		INSERT INTO functions BY NAME
		SELECT app, report, run, module, 'caller' AS function, 0 AS cost, 0 AS coverage_pct, extra, categories
		FROM functions WHERE function = 'g'`)
	return db
}

func TestDiffComparesLikeWithLike(t *testing.T) {
	const (
		inSeconds = "SELECT name, status, old_s, new_s FROM changes WHERE kind = 'function' ORDER BY name"
		inUnits   = "SELECT name, status, unit, old, new FROM changes WHERE kind = 'function' ORDER BY name"
	)
	shares := []string{"f|more|%|75|90", "g|less|%|25|10"}
	slowest := []string{"f|slower|4|10", "g|same|1|1"}
	for name, c := range map[string]struct {
		change, query, note string
		want                []string
	}{
		"threads":      {"FROM runs", inSeconds, "", slowest},
		"MAQAO":        {"UPDATE reports SET tool = 'maqao'; UPDATE runs SET event = report", inSeconds, "", slowest},
		"other events": {"UPDATE runs SET event = report", inUnits, "measures a in s and the new one b in s", shares},
		"other units":  {"UPDATE runs SET unit = 'cycles' WHERE report = 'b'", inUnits, "share of each run", shares},
		"no units":     {"UPDATE runs SET unit = NULL", inUnits, "an unknown unit", shares},
		"one unit": {
			"UPDATE runs SET unit = 'cycles'", inUnits, "e in cycles",
			[]string{"f|more|cycles|6|18", "g|same|cycles|2|2"},
		},
		"few samples": {
			"UPDATE runs SET unit = 'samples', sample_period_s = length(report) + ascii(report)", inUnits, "same rate",
			[]string{"f|noise|%|75|90", "g|noise|%|25|10"},
		},
		"no threads": {
			"UPDATE functions SET max_thread_s = NULL, time_s = NULL, avg_thread_s = NULL WHERE report = 'b'",
			inSeconds, "time over all threads", []string{"f|slower|6|18", "g|same|2|2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := twoProfiles(t)
			db.rows(c.change)
			wantText(t, strings.Join(db.diff("a", "b").Notes, "\n"), c.note)
			db.want(c.query, c.want...)
			db.want(`SELECT count(*) > 0 FROM (DESCRIBE changes) WHERE ends_with(column_name, '_s')`,
				fmt.Sprint(c.query == inSeconds))
		})
	}
}

func TestDiffOfRunsWithoutWallTime(t *testing.T) {
	const run = "SELECT name, status, unit, old, new FROM changes WHERE kind = 'run'"
	db := twoProfiles(t)
	db.rows("UPDATE runs SET unit = 'instructions', wall_s = NULL, cost = round(cost) * 1000001")
	wantGate(t, db.diff("a", "b"), 5, false, "+150.0%")
	db.want(run, "a -> b (total)|more|instructions|8000008|20000020")

	db.rows("UPDATE runs SET unit = 'cycles' WHERE report = 'b'")
	_, _, err := db.diff("a", "b").Gate(5)
	wantError(t, err, "needs both wall times")
	db.want(run, "a -> b|unknown|s|NULL|NULL")
}
