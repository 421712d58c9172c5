package script_test

import (
	"testing"

	"github.com/perfql/perfql/engine/internal/script"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/internal/fixture"
	"github.com/perfql/perfql/queries"
)

func TestNumbersAndCodesAsParameters(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	for _, c := range [][3]string{
		{"'00123x' LIKE $c || '%'", "00123", "true"},
		{"length(concat($c, ''))", "1.50", "4"},
		{"length($c::VARCHAR)", "1e3", "3"},
		{"length(coalesce($c, 'x'))", "007", "3"},
		{"$c + 1", "007", "8"},
		{"2 > $c", "1.5", "true"},
		{"typeof($c)", "12", "BIGINT"},
	} {
		db.kept("SELECT "+c[0], script.Params{"c": c[1]})
		db.want("FROM _", c[2])
	}
}

func TestPivotWithParametersAndFilters(t *testing.T) {
	t.Parallel()
	db := loaded(t, fixture.Tables("comd"), fixture.Tables("gromacs"))
	db.kept(`PIVOT (SELECT report, $kind AS kind, $n AS n FROM reports WHERE report <> $not) ON kind USING sum(n)`,
		script.Params{"kind": "it's); --", "n": "7", "not": "2024", "report": "gromacs", "top": "5"})
	db.want(`SELECT report, "it's); --" FROM _`, "gromacs|7")
	db.want(`CREATE TABLE t (a INT, x INT);
		INSERT INTO t PIVOT (SELECT 1 a, 'x' b, 2 c) ON b USING sum(c) RETURNING *`, "1|2")

	// One that fails half way leaves no transaction behind.
	_, err := db.try(plain("PIVOT (SELECT 1 a, 'x' b, 'z' c) ON b USING sum(c::INT)", nil))
	wantError(t, err, "Could not convert")
	db.want("BEGIN; COMMIT; SELECT 1", "1")
}

func TestValuesOfParameters(t *testing.T) {
	t.Parallel()
	db := open(t, store.Options{})
	values := script.Params{"a": "NULL", "B": "'NULL'", "c": "inf", "d": "1.5", "e": "'it''s'"}
	const query = "SELECT $a IS NULL, $b, $C, $d * 2, $e"
	const want = "true|NULL|inf|3.0|it's"
	db.wantOf(plain(query, values), want)
	// In a PIVOT they become constants.
	db.wantOf(plain(query+" FROM (PIVOT (SELECT 1 x) ON x)", values), want)
}

func TestFilters(t *testing.T) {
	t.Parallel()
	db := loaded(t, fixture.Tables("comd"), fixture.Tables("gromacs"))
	const query = "SELECT 1 AS other; SELECT report FROM runs ORDER BY 1"
	db.wantOf(plain(query, script.Params{"report": "gro*"}), "gromacs")
	db.wantOf(plain(query, script.Params{"TOP": "1"}), "comd")
	// Defaults filter a named query, and not plain SQL.
	defaults := script.Params{"top": "0"}
	db.wantOf(script.Script{Query: queries.Plain("", query), Defaults: defaults}, "comd", "gromacs")
	db.wantOf(script.Script{Query: queries.Canned("hotspots"), Defaults: defaults})
	// A parameter that the query uses is no filter.
	db.wantOf(plain("SELECT $top + range FROM range(2)", script.Params{"top": "1"}), "1", "2")

	db.rows("UPDATE runs SET app = upper(report)")
	db.wantOf(plain("SELECT app FROM runs", script.Params{"app": "COMD"}), "COMD")
}

func TestUnfitParameters(t *testing.T) {
	t.Parallel()
	db := loaded(t, fixture.Tables("comd"))
	for want, s := range map[string]script.Script{
		`did you mean "limit"?`:       plain("SELECT $limit", script.Params{"limt": "1"}),
		`"limit" has no value`:        plain("SELECT $limit", nil),
		"must be a whole number":      plain("SELECT 1", script.Params{"top": "-1"}),
		"no column report":            plain("SELECT 1", script.Params{"report": "comd"}),
		`no app "nothing"; there are`: plain("FROM runs", script.Params{"app": "nothing"}),
		`no report "nothing"`:         plain("FROM runs", script.Params{"report": "nothing"}),
		"must be a number":            {Query: queries.Canned("opportunities"), Params: script.Params{"min_pct": "x"}},
	} {
		_, err := db.try(s)
		wantError(t, err, want)
	}
}
