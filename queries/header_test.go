package queries_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/sqltext"
	"github.com/perfql/perfql/queries"
)

func TestHeader(t *testing.T) {
	q, err := queries.Parse("mine", "mine.sql", "-- What is slow?\n--\n-- param least = 0.5: in seconds\n-- chart bar: x=function y=time_s\nFROM loops WHERE time_s > $least AND file = $file")
	if err != nil {
		t.Fatal(err)
	}
	want := []queries.Param{{Name: "least", Default: "0.5", Doc: "in seconds"}, {Name: "file", Required: true}}
	if q.Question != "What is slow?" || !slices.Equal(q.Params, want) || q.Chart.Y != "time_s" {
		t.Errorf("got %+v", q)
	}
}

func TestHeaderWithOtherLineEndsAndSpaces(t *testing.T) {
	const text = "-- What is slow?\n-- param least = 5: in seconds\n-- versions: latest\nFROM hotspots(versions := $versions)"
	for _, change := range [][2]string{{"\n", "\r"}, {"\n", "\r\n"}, {" ", "\u00a0"}, {" ", "\u202f"}} {
		q, err := queries.Parse("mine", "mine.sql", strings.ReplaceAll(text, change[0], change[1]))
		if err != nil {
			t.Fatal(err)
		}
		least := queries.Param{Name: "least", Default: "5", Doc: "in seconds"}
		if q.Question != "What is slow?" || len(q.Params) != 2 || q.Params[0] != least || q.Versions != queries.Latest {
			t.Errorf("with %q: got %+v", change[1], q)
		}
	}
}

func TestHeaderCannotPromiseVersionsAlone(t *testing.T) {
	_, err := queries.Parse("mine", "mine.sql", "-- versions: latest\nFROM runs")
	if err == nil || !strings.Contains(err.Error(), "$versions") {
		t.Errorf("got %v", err)
	}
}

func TestLatestCalls(t *testing.T) {
	for text, want := range map[string][]string{
		"FROM hotspots(), overview(), HOT_LOOPS(versions => 'all')":       {"hotspots ", "hot-loops 'all'"},
		"FROM opportunities(which := 'all', min_pct := least(1, 2))":      {"opportunities "},
		"FROM scaling('weak', false, 'all') -- modules()":                 {"scaling 'all'"},
		"WITH scaling(a, b) AS (SELECT 'modules()', 2) FROM scaling":      nil,
		"CREATE TABLE modules (name VARCHAR(9)); FROM (FROM imbalance())": {"imbalance "},
	} {
		var got []string
		for _, call := range queries.LatestCalls(text) {
			got = append(got, call.Query.Name+" "+call.Versions)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range queries.CannedNames() {
		f.Add(queries.Canned(name).Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range queries.LatestCalls(text) {
			if !slices.Contains([]byte(")]}"), text[call.End]) {
				t.Errorf("%+v does not end in a bracket", call)
			}
		}
		q, err := queries.Parse("q", "q.sql", text)
		if err != nil {
			return
		}
		for _, name := range sqltext.Params(q.Text) {
			if !slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Name == name }) {
				t.Errorf("$%s is not among the parameters", name)
			}
		}
	})
}

func TestLayout(t *testing.T) {
	const header = `-- What is slow?
-- context: site, node_*
-- bar: lost_s
-- unit share, done: %
-- unit odd_s: cycles
-- subject: the loops that we care about
-- unit tests: none so far
FROM loops`
	q, err := queries.Parse("mine", "mine.sql", header)
	if err != nil {
		t.Fatal(err)
	}
	plain := queries.Plain("", "FROM loops")
	noBar, err := queries.Parse("mine", "mine.sql", "-- bar:\nFROM loops")
	if err != nil {
		t.Fatal(err)
	}
	for claim, holds := range map[string]bool{
		"a header names its context":           q.IsContext("site") && q.IsContext("node_name"),
		"a directive replaces its default":     !q.IsContext("app") && !q.MayHaveBar("wall_pct") && q.MayHaveBar("lost_s"),
		"what a header leaves out is default":  q.IsSubject("function") && q.IsProse("advice"),
		"units add to the default ones":        q.UnitOf("done") == "%" && q.UnitOf("wall_s") == "s",
		"a header's unit comes first":          q.UnitOf("odd_s") == "cycles",
		"a sentence is no directive":           q.Doc == "subject: the loops that we care about\nunit tests: none so far",
		"plain SQL has the defaults":           plain.IsContext("app") && plain.MayHaveBar("a/b_pct"),
		"a change is no share":                 !plain.MayHaveBar("delta_pct") && plain.UnitOf("delta_pct") == "%",
		"other columns have nothing":           !plain.IsSubject("line") && plain.UnitOf("line") == "",
		"an empty list turns the default off":  !noBar.MayHaveBar("wall_pct"),
		"the defaults are no macro or a query": queries.ForMacro("_defaults") == nil && !slices.Contains(queries.Names(), "_defaults"),
	} {
		if !holds {
			t.Errorf("not true: %s", claim)
		}
	}
}
